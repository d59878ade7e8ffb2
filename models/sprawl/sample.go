package sprawl

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/models/patches"
)

// period is a sample of the land that was open at the start of an interval, and what became of it.
type period struct {
	from, to int
	features.Sample
	built []bool
	// grown counts all the cells that were built on, and patches the patches that they make.
	grown, patches int
	// expected is how many cells demand would have asked for. It is 0 in the first interval, which has no past.
	expected float64
	columns  map[Input][]float32
}

// rings are the sides of the squares that sort open land by how near it is to built land. Each is sampled
// on its own, so that a small town's surroundings are not lost in a large region.
var rings = []int{3, 15, features.MaxSide}

// The cells that are sampled in a period: of those built on, and of those that stayed open in each ring.
const (
	grownSample = 6000
	ringSample  = 4000
)

// Buildable returns the classes that can be built on.
func Buildable(legend models.Legend) models.ClassSet {
	return legend.All().Without(legend.WithRole(models.Built, models.Water))
}

// samplePeriod samples the last interval of a history.
func samplePeriod(h models.History) (*period, error) {
	past, end := h.HoldOut()
	scene, town := features.SceneAt(past), townOf(past)
	strata, outcomes := stratify(past, scene), Footprint(end.Cells(), h.Legend)
	for cell, stratum := range strata {
		if stratum == 0 {
			outcomes[cell] = 0
		}
	}
	p := &period{from: past.Origin(), to: end.Year, columns: map[Input][]float32{}}
	counts := models.CrossTabulate(strata, outcomes, len(rings)+1)
	p.grown, p.patches = counts.To(Built), len(patches.Find(h.Grid, outcomes, models.Classes(Built)))
	if len(past.Maps) > 1 {
		p.expected = demand.FitTrend(past).BuiltPerYear * float64(p.to-p.from)
	}
	chances := models.NewTable[float64](len(rings) + 1)
	for stratum, row := range counts {
		chances[stratum][Built] = float64(grownSample) / float64(max(p.grown, 1))
		chances[stratum][Open] = float64(ringSample) / float64(max(row[Open], 1))
	}
	p.Sample = features.Draw(strata, outcomes, chances, uint32(end.Year))
	for _, cell := range p.Cells {
		p.built = append(p.built, outcomes[cell] == Built)
	}

	inputs := slices.Concat(siteInputs(past), townInputs())
	if scene.Before == nil {
		inputs = slices.DeleteFunc(inputs, Input.ofGrowth)
	}
	wanted := make([]features.Feature, len(inputs))
	for i, in := range inputs {
		wanted[i] = in.feature(town)
	}
	columns, err := scene.Table(p.Cells, wanted)
	for i, in := range inputs {
		in.transform(columns[i], town, h.Grid)
		p.columns[in] = columns[i]
	}
	return p, err
}

// stratify numbers each cell that was seen to be open at the origin by the first ring that holds built land, from 1.
func stratify(h models.History, scene *features.Scene) []uint8 {
	strata, cells := make([]uint8, h.Grid.Len()), h.Newest().Cells()
	open, built := Buildable(h.Legend).Flags(), townOf(h).built
	for cell, class := range cells {
		strata[cell] = open[class] * uint8(len(rings)+1)
	}
	_ = h.Grid.EachWindow(func(w models.Window) error { // nothing here fails
		view := scene.View(w)
		defer view.Close()
		if !view.Sees(built) {
			return nil
		}
		spots := spotsOf(w, cells, open, nil)
		shares := make([]float32, len(spots))
		for ring, side := range slices.Backward(rings) {
			view.Shares(built, side, spots, shares)
			for i, share := range shares {
				if share > 0 {
					strata[w.Cell(spots[i])] = uint8(ring + 1)
				}
			}
		}
		return nil
	})
	return strata
}

// spotsOf appends a window's spots whose class is flagged.
func spotsOf(w models.Window, cells []uint8, flags *[256]uint8, spots []models.Spot) []models.Spot {
	spots = slices.Grow(spots, w.Width*w.Height)
	for y := range w.Height {
		for x, class := range models.Row(cells, w, y) {
			if flags[class] != 0 {
				spots = append(spots, models.SpotAt(x, y))
			}
		}
	}
	return spots
}
