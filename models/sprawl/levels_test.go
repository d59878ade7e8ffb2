package sprawl

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/landcast-maps/landcast/models/gp"
)

func TestChanceOfAnUncertainLatentValue(t *testing.T) {
	assert.InDelta(t, 0.354694, SpaceTime.chance(SpaceTime.rating(-0.5, 0.8)), 1e-6)
}

func TestWeightMultipliesTheOdds(t *testing.T) {
	for _, kind := range []Kind{SpaceTime, Logistic} {
		assert.InDelta(t, 0.75, kind.chancesAt(0)[kind.level(0, 3)], 1e-3)
		assert.Zero(t, kind.chancesAt(5)[kind.level(0, 0)])
	}
}

func TestTabulatedSpreads(t *testing.T) {
	for _, chance := range []float64{0.001, 0.1, 0.5, 0.97, 1} {
		for _, variance := range []float64{0, 0.01, 0.3, 4} {
			assert.InDelta(t, gp.Spread(min(chance, 1-1e-12), variance), spreadOf(chance, variance), UncertaintyStep)
		}
	}
}

func TestRanges(t *testing.T) {
	// With demand the only doubt, the ends lie 1.2816 of its spreads from the centre.
	region := account{cells: 1e9, hectares: 100, room: 1000, swing: 30}
	r := region.within(region, 0.25, 1)
	assert.InDeltaSlice(t, []float64{72.587, 100, 137.766}, []float64{r.Low, r.Central, r.High}, 1e-3)

	zone := account{cells: 0.5, hectares: 0.5, room: 1, swing: 0.1}
	assert.Equal(t, Range{0, 0.5, 1}, zone.within(region, 0.25, 1), "it may get nothing, and cannot get more than its open land")
}
