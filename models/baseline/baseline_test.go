package baseline_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/baseline"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/landtest"
)

// clearedInTheWest has two blocks of 32 by 32 cells. A quarter of the western one was cleared.
func clearedInTheWest() models.History {
	before := slices.Repeat([]uint8{1}, 64*32)
	after := slices.Clone(before)
	for cell := range after {
		if cell%64 < 8 {
			after[cell] = 2
		}
	}
	h := models.History{Grid: models.SquareGrid(64, 32, 30), Legend: make(models.Legend, 2)}
	h.Add(2000, before)
	h.Add(2010, after)
	return h
}

func changesByBlock(t *testing.T, h models.History, rule models.Forecaster) (changes [2]int) {
	models.EachDifference(h.Newest().Cells(), landtest.Forecasts(t, rule, models.Scenario{}, 2020)[0].Cells, func(cell int) {
		changes[cell%64/32]++
	})
	return changes
}

func TestRulesPlaceTheSameDemandDifferently(t *testing.T) {
	// An eighth of the 1,792 cells that are left is 224, and three sevenths of those cells lie in the west.
	h := clearedInTheWest()
	trend := demand.FitTrend(h)
	assert.Equal(t, [2]int{0, 0}, changesByBlock(t, h, baseline.NoChange{History: h}))
	assert.Equal(t, [2]int{224, 0}, changesByBlock(t, h, baseline.BlockMarkov(h, trend)))
	random := changesByBlock(t, h, baseline.Random(h, trend))
	assert.Equal(t, 224, random[0]+random[1])
	assert.InDelta(t, 96, random[0], 21) // three standard deviations
}

func TestBlockRatesAreShrunkTowardsTheRegions(t *testing.T) {
	h := clearedInTheWest()
	rule := baseline.BlockMarkov(h, demand.FitTrend(h))
	assert.InDelta(t, (256+20.0/8)/(1024+20), rule.Score(31, 1, 2), 1e-6)
	assert.InDelta(t, (20.0/8)/(1024+20), rule.Score(32, 1, 2), 1e-6)
	assert.Zero(t, rule.Score(0, 2, 1))
}
