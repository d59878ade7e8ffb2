package allocate

import (
	"math"
	"math/rand/v2"

	"github.com/landcast-maps/landcast/models"
)

// drift is a smooth random field, which favours some parts of the region. Change moves about between
// intervals, and without it the ranges of zones are far too narrow.
type drift struct {
	width int
	waves [2]struct{ east, south, phase float64 }
}

func newDrift(grid models.Grid, random *rand.Rand) drift {
	d := drift{width: grid.Width}
	for i := range d.waves {
		// A wave has about one crest across the region.
		wave := &d.waves[i]
		wave.east, wave.south = 2*math.Pi*random.NormFloat64()/float64(grid.Width), 2*math.Pi*random.NormFloat64()/float64(grid.Height)
		wave.phase = 2 * math.Pi * random.Float64()
	}
	return d
}

// favour is at most 1.
func (d *drift) favour(cell int) float64 {
	const spread = 0.5 // of its logarithm
	x, y, height := float64(cell%d.width), float64(cell/d.width), 0.0
	for _, wave := range d.waves {
		height += math.Cos(wave.east*x+wave.south*y+wave.phase) - 1
	}
	return math.Exp(spread * height)
}
