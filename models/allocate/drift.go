package allocate

import (
	"math"
	"math/rand/v2"

	"github.com/landcast-maps/landcast/models"
)

// drift is a smooth random field, which favours some parts of the region. Change moves about between
// intervals, and without it the ranges of zones are far too narrow.
type drift struct {
	// across and down turn a cell's column and row into those of favours.
	across, down float64
	width        int
	favours      [driftSide][driftSide]float64
}

const driftSide = 64

// newDrift adds up two plane waves, each with about one crest across the region.
func newDrift(grid models.Grid, random *rand.Rand) *drift {
	const spread = 0.5 // of the logarithm of the favour
	d := &drift{across: driftSide / float64(grid.Width), down: driftSide / float64(grid.Height), width: grid.Width}
	wave := func() func(x, y int) float64 {
		east, south, phase := random.NormFloat64()/driftSide, random.NormFloat64()/driftSide, random.Float64()
		return func(x, y int) float64 { return math.Cos(2 * math.Pi * (east*float64(x) + south*float64(y) + phase)) }
	}
	first, second := wave(), wave()
	for y := range d.favours {
		for x := range d.favours[y] {
			d.favours[y][x] = math.Exp(spread * (first(x, y) + second(x, y) - 2))
		}
	}
	return d
}

// favour is at most 1.
func (d *drift) favour(cell int) float64 {
	return d.favours[int(float64(cell/d.width)*d.down)][int(float64(cell%d.width)*d.across)]
}
