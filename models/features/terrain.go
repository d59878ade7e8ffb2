package features

import (
	"math"

	"github.com/landcast-maps/landcast/models"
)

// Gradient is the rise of the ground per metre. It is NaN where the elevation is unknown.
type Gradient struct{ East, North float64 }

func (g Gradient) steepness() float64 { return math.Sqrt(g.East*g.East + g.North*g.North) }

// Degrees is the slope.
func (g Gradient) Degrees() float32 { return float32(math.Atan(g.steepness()) * 180 / math.Pi) }

// DownhillEast is the eastward part of the unit vector that points downhill, or 0 on flat ground.
func (g Gradient) DownhillEast() float32 { return float32(-g.East / max(g.steepness(), 1e-12)) }

// DownhillNorth is the northward part of that vector.
func (g Gradient) DownhillNorth() float32 { return float32(-g.North / max(g.steepness(), 1e-12)) }

// Terrain visits each cell's gradient, by central differences, or one-sided ones beside an edge or a gap.
func Terrain(grid models.Grid, elevation []float32, visit func(cell int, g Gradient)) {
	unknown := func(v float32) bool { return math.IsNaN(float64(v)) }
	rise := func(cell, step int, hasBack, hasAhead bool) float64 {
		back, ahead, span := elevation[cell], elevation[cell], 0
		if hasBack && !unknown(elevation[cell-step]) {
			back, span = elevation[cell-step], span+1
		}
		if hasAhead && !unknown(elevation[cell+step]) {
			ahead, span = elevation[cell+step], span+1
		}
		return float64(ahead-back) / float64(max(span, 1))
	}
	for y := range grid.Height {
		for x := range grid.Width {
			cell := y*grid.Width + x
			if unknown(elevation[cell]) {
				visit(cell, Gradient{math.NaN(), math.NaN()})
				continue
			}
			visit(cell, Gradient{
				East:  rise(cell, 1, x > 0, x < grid.Width-1) / grid.CellWidths[y],
				North: -rise(cell, grid.Width, y > 0, y < grid.Height-1) / grid.CellHeight,
			})
		}
	}
}
