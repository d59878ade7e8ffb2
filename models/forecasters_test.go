package models_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/baseline"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/hazard"
	"github.com/landcast-maps/landcast/models/landtest"
	"github.com/landcast-maps/landcast/models/markov"
	"github.com/landcast-maps/landcast/models/sprawl"
)

const landscapes uint64 = 4

func landscape(seed uint64, height int) models.History {
	random := rand.New(rand.NewPCG(seed, 5))
	return landtest.History(random, 60+random.IntN(240), height, 4+random.IntN(3))
}

// eachForecaster runs a test on every model that forecasts a map, fitted to each landscape.
func eachForecaster(t *testing.T, test func(t *testing.T, h models.History, model models.Forecaster, random *rand.Rand)) {
	for seed := range landscapes {
		h := landscape(seed, 60)
		trend := demand.FitTrend(h)
		automaton, err := markov.Fit(h, trend)
		require.NoError(t, err)
		trees, _, err := hazard.Fit(h, 0)
		require.NoError(t, err)
		outlook, err := trees.Outlook(h)
		require.NoError(t, err)
		for name, model := range map[string]models.Forecaster{
			"markov": automaton, "boosted": hazard.Forecaster{Outlook: outlook, Trend: trend, Local: seed%2 == 0},
			"random": baseline.Random(h, trend), "block": baseline.BlockMarkov(h, trend),
		} {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) { test(t, h, model, rand.New(rand.NewPCG(seed, 6))) })
		}
	}
}

func only(from, to int) models.Change {
	return models.Change{From: models.Classes(from), To: models.Classes(to)}
}

// everyRule has a rule of each kind.
func everyRule(h models.History, random *rand.Rand) models.Scenario {
	classes, start := len(h.Legend), h.Start().Cells
	// Class 1 could reach built land by way of any other.
	return models.Scenario{
		Name:      "all",
		Protected: landtest.Mask(random, h.Grid, 0.2),
		Forbidden: []models.Change{only(1, classes)},
		Rates:     []models.RateChange{{Change: only(2, 1), Times: 1.5 * random.Float64()}},
		Areas:     []models.AreaTarget{{Class: classes, Year: 2030, Hectares: 1.1 * float64(models.Count(start, classes)[classes])}},
		Incentives: []models.Incentive{
			{Zone: landtest.Mask(random, h.Grid, 0.1), To: models.Classes(3), Times: 0},
			{Zone: landtest.Mask(random, h.Grid, 0.3), To: h.Legend.All(), Times: 4},
		},
	}
}

// idle has rules that ask for nothing.
func idle(h models.History, random *rand.Rand) models.Scenario {
	return models.Scenario{
		Name: "idle", Protected: models.NewMask(make([]uint8, h.Grid.Len())),
		Rates:      []models.RateChange{{Change: only(1, 2), Times: 1}},
		Incentives: []models.Incentive{{Zone: landtest.Mask(random, h.Grid, 0.3), To: h.Legend.All(), Times: 1}},
	}
}

// requireRulesKept checks a forecast map against everyRule.
func requireRulesKept(t *testing.T, h models.History, scenario models.Scenario, cells []uint8) {
	t.Helper()
	classes, start := len(h.Legend), h.Start().Cells
	models.EachDifference(start, cells, func(cell int) {
		from, to := int(start[cell]), int(cells[cell])
		require.True(t, from != 0 && to != 0, "no data is touched")
		require.False(t, scenario.Protected.Has(cell), "protected land changes")
		require.False(t, from == 1 && to == classes, "a forbidden change occurs")
		require.False(t, to == 3 && scenario.Incentives[0].Zone.Has(cell), "a class enters a zone that is closed to it")
		require.NotEqual(t, classes, from, "built land reverts")
	})
}

func TestForecastsKeepEveryRuleOfAScenario(t *testing.T) {
	eachForecaster(t, func(t *testing.T, h models.History, model models.Forecaster, random *rand.Rand) {
		classes, start := len(h.Legend), h.Start().Cells
		scenario := everyRule(h, random)
		years := []int{2023, 2030, 2041}
		plan, err := demand.NewPlan(h, demand.FitTrend(h), scenario)
		require.NoError(t, err)
		require.NoError(t, plan.Check(years))
		for i, f := range landtest.Forecasts(t, model, scenario, years...) {
			assert.Equal(t, plan.Schedule(years)[i], models.CrossTabulate(start, f.Cells, classes), "quotas of %d", f.Year)
			assert.Zero(t, f.Shortfall.Changed())
			maps := [][]uint8{f.Cells}
			if f.Ensemble != nil {
				maps = append(maps, f.Ensemble.Typical)
			}
			for _, cells := range maps {
				requireRulesKept(t, h, scenario, cells)
			}
		}
	})
}

func TestEmptyScenarioEqualsTheTrend(t *testing.T) {
	eachForecaster(t, func(t *testing.T, h models.History, model models.Forecaster, random *rand.Rand) {
		trend := landtest.Forecasts(t, model, models.Scenario{}, 2030)
		assert.Equal(t, trend, landtest.Forecasts(t, model, models.Scenario{Name: "empty"}, 2030))
		assert.Equal(t, trend, landtest.Forecasts(t, model, idle(h, random), 2030))
	})
}

func TestIncentivesMoveChangeWithoutAddingAny(t *testing.T) {
	eachForecaster(t, func(t *testing.T, h models.History, model models.Forecaster, random *rand.Rand) {
		zone := landtest.Mask(random, h.Grid, 0.3)
		changes := func(times float32) (inside, all int) {
			scenario := models.Scenario{Incentives: []models.Incentive{{Zone: zone, To: h.Legend.All(), Times: times}}}
			models.EachDifference(h.Start().Cells, landtest.Forecasts(t, model, scenario, 2025)[0].Cells, func(cell int) {
				if all++; zone.Has(cell) {
					inside++
				}
			})
			return inside, all
		}
		usual, all := changes(1)
		drawn, allDrawn := changes(3)
		deterred, allDeterred := changes(0.3)
		assert.Greater(t, drawn, usual)
		assert.Less(t, deterred, usual)
		assert.Equal(t, []int{all, all}, []int{allDrawn, allDeterred})
	})
}

func TestSprawlKeepsTheRulesOfAScenario(t *testing.T) {
	for seed := range landscapes {
		h, random := landscape(seed, 200), rand.New(rand.NewPCG(seed, 6))
		study, err := new(sprawl.Sampler).Study(h)
		require.NoError(t, err)
		model, err := study.Fit(sprawl.SpaceTime)
		require.NoError(t, err)
		under := func(scenario models.Scenario) (outlooks []sprawl.Outlook) {
			require.NoError(t, model.Forecast(h, demand.FitTrend(h), []int{2023, 2030, 2041}, scenario, func(o sprawl.Outlook) error {
				outlooks = append(outlooks, o)
				return nil
			}))
			return outlooks
		}
		trend := under(models.Scenario{})
		assert.True(t, assert.ObjectsAreEqual(trend, under(models.Scenario{Name: "empty"})), "an empty scenario is the trend")
		assert.True(t, assert.ObjectsAreEqual(trend, under(idle(h, random))), "an idle scenario is the trend")

		scenario, picture, start, built := everyRule(h, random), model.Picture(h), h.Start().Cells, len(h.Legend)
		plan, err := demand.NewPlan(h, demand.FitTrend(h), scenario)
		require.NoError(t, err)
		for _, o := range under(scenario) {
			for cell, class := range start {
				if class == 0 || int(class) == built {
					require.EqualValues(t, sprawl.NoChance, o.Chances[cell])
				} else if class == 1 || scenario.Protected.Has(cell) {
					require.Zero(t, o.Chances[cell], "closed land has a chance")
				}
			}
			next, err := picture.Next(o)
			require.NoError(t, err)
			cells := next()
			requireRulesKept(t, h, scenario, cells)
			assert.InDelta(t, plan.Quotas(float64(o.Year)).To(built), models.Count(cells, built)[built], 1, "built land in %d", o.Year)
		}
	}
}
