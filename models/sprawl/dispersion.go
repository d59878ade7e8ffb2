package sprawl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/landcast-maps/landcast/models/gp"
)

const ringCount = 10

// byRing holds hectares, from the innermost ring out.
type byRing [ringCount]float64

// target is the rings of one area. They are equally wide, and reach from the centre of its built land to its furthest cell.
type target struct {
	centre gp.Point
	radius float64
	land   byRing
}

func (t target) metresTo(p gp.Point) float64 {
	dx, dy := p.X-t.centre.X, p.Y-t.centre.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// aim lays out the rings of the region and of each zone. An area with no built land has them around its middle.
func (s *Survey) aim(footprint []uint8) []target {
	targets := make([]target, 1+len(s.zones.Names))
	weights := make([]float64, len(targets))
	ends := func(st stretch) (west, east gp.Point) {
		return pointAt(s.grid, st.x, st.y), pointAt(s.grid, st.x+st.cells-1, st.y)
	}
	s.eachStretch(footprint, func(area int, st stretch) {
		weight := st.hectares
		if !st.built {
			weight *= 1e-12
		}
		weights[area] += weight
		west, east := ends(st)
		centre, pull := &targets[area].centre, weight/weights[area]
		centre.X, centre.Y = centre.X+pull*((west.X+east.X)/2-centre.X), centre.Y+pull*(west.Y-centre.Y)
	})
	s.eachStretch(footprint, func(area int, st stretch) {
		west, east := ends(st)
		t := &targets[area]
		t.radius = max(t.radius, t.metresTo(west), t.metresTo(east), s.grid.CellHeight)
	})
	s.eachStretch(footprint, func(area int, st stretch) { s.spread(&targets[area].land, targets[area], st) })
	return targets
}

// spread adds a stretch's hectares to the rings that its cells lie in.
func (s *Survey) spread(rings *byRing, t target, st stretch) {
	each, scale := st.hectares/float64(st.cells), ringCount/max(t.radius, 1e-9)
	at, step := pointAt(s.grid, st.x, st.y), s.grid.CellWidth()
	for range st.cells {
		rings[min(int(t.metresTo(at)*scale), ringCount-1)] += each
		at.X += step
	}
}

// dispersion is the entropy of the rings' built densities, over the most that it could be.
func (t target) dispersion(built byRing) float64 {
	var densities []float64
	for ring, land := range t.land {
		if land > 0 {
			densities = append(densities, built[ring]/land)
		}
	}
	if len(densities) < 2 || slices.Max(densities) == 0 {
		return 0
	}
	floats.Scale(1/floats.Sum(densities), densities)
	return stat.Entropy(densities) / math.Log(float64(len(densities)))
}
