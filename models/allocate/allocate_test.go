package allocate_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/landtest"
	"github.com/landcast-maps/landcast/models/patches"
)

func landOf(width int, cells []uint8) *allocate.Land {
	return &allocate.Land{Grid: models.SquareGrid(width, len(cells)/width, 100), Origin: cells, Cover: slices.Clone(cells)}
}

func plain(width, height int) *allocate.Land {
	return landOf(width, slices.Repeat([]uint8{1}, width*height))
}

// scorerOf offers every free cell that reaches the floor.
func scorerOf(land *allocate.Land, score func(cell, to int) float32) allocate.Scorer {
	return func(w models.Window, offers *allocate.Offers) error {
		var free [256][]models.Spot
		land.FreeSpots(w, &free)
		for from, spots := range free {
			for _, spot := range spots {
				for _, to := range offers.Targets(from) {
					if s := score(w.Cell(spot), to); s >= offers.Floor(from, to) {
						offers.Offer(w.Cell(spot), to, s)
					}
				}
			}
		}
		return nil
	}
}

func alike(int, int) float32 { return 1 }

func TestPlaceMatchesSortingEveryPair(t *testing.T) {
	const width, cells = 700, 700 * 40
	random := rand.New(rand.NewPCG(1, 1))
	origin := make([]uint8, cells)
	for cell := range origin {
		origin[cell] = uint8(random.IntN(4))
	}
	land := landOf(width, origin)
	// Scores are odd, so that they all differ also when some are multiplied by four.
	order, zone := random.Perm(4*cells), landtest.Mask(random, land.Grid, 0.3)
	score := func(cell, to int) float32 { return float32(2*order[4*cell+to] + 1) }
	land.Scenario.Incentives = []models.Incentive{{Zone: zone, To: models.Classes(2), Times: 4}}
	quotas := func() models.Table[int] {
		return models.Table[int]{{0, 0, 0, 0}, {0, 0, 300, 900}, {0, 40, 0, 0}, {0, 1, 5000, 0}}
	}

	type pair struct{ cell, to int }
	var pairs []pair
	for i := range order {
		pairs = append(pairs, pair{i / 4, i % 4})
	}
	weighted := func(p pair) float32 {
		if p.to == 2 && zone.Has(p.cell) {
			return 4 * score(p.cell, p.to)
		}
		return score(p.cell, p.to)
	}
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(weighted(b), weighted(a)) })
	want, open := slices.Clone(origin), quotas()
	for _, p := range pairs {
		if from := origin[p.cell]; want[p.cell] == from && open[from][p.to] > 0 {
			want[p.cell] = uint8(p.to)
			open[from][p.to]--
		}
	}
	require.NoError(t, land.Place(quotas(), scorerOf(land, score)))
	assert.Equal(t, want, land.Cover)
}

func TestTiesDrawNoStripes(t *testing.T) {
	land := plain(400, 400)
	require.NoError(t, land.Place(models.Table[int]{{0, 0, 0}, {0, 0, 16_000}, {0, 0, 0}}, scorerOf(land, alike)))
	// A row expects 40 cells, with a binomial standard deviation of 6.
	for row := range slices.Chunk(land.Cover, 400) {
		require.InDelta(t, 40, models.Count(row, 2)[2], 4*6)
	}
}

func TestWhatFindsNoPlaceIsLeftInTheQuotas(t *testing.T) {
	land := landOf(6, []uint8{1, 1, 1, 1, 0, 2})
	land.Scenario.Protected = models.NewMask([]uint8{1, 0, 0, 1, 0, 0})
	quotas := models.Table[int]{{0, 0, 0}, {0, 0, 3}, {0, 0, 0}}
	require.NoError(t, land.Place(quotas, scorerOf(land, alike)))
	assert.Equal(t, []uint8{1, 2, 2, 1, 0, 2}, land.Cover)
	assert.Equal(t, 1, quotas[1][2])
}

func TestDeferredCellsAreAskedForOnlyWhenNeeded(t *testing.T) {
	for quota, wantRounds := range map[int]int{1: 1, 3: 2} {
		land, rounds := plain(4, 1), 0
		require.NoError(t, land.Place(models.Table[int]{{0, 0, 0}, {0, 0, quota}, {0, 0, 0}}, func(w models.Window, offers *allocate.Offers) error {
			if rounds++; offers.Defer() {
				offers.Offer(2, 2, 1)
			} else {
				offers.OfferAll(w, []models.Spot{0, 1, 3}, 1, 2, 0)
			}
			return nil
		}))
		assert.Equal(t, wantRounds, rounds)
		assert.EqualValues(t, 2, land.Cover[2])
		assert.Equal(t, quota, models.Count(land.Cover, 2)[2])
	}
}

func TestAScorersErrorIsReturned(t *testing.T) {
	failure := errors.New("unreadable driver")
	err := plain(4, 1).Place(models.Table[int]{{0, 0, 0}, {0, 0, 1}, {0, 0, 0}}, func(models.Window, *allocate.Offers) error { return failure })
	assert.ErrorIs(t, err, failure)
}

func TestRankListsTheBestFirst(t *testing.T) {
	land := plain(600, 2)
	ranked, err := land.Rank(nil, models.Table[int]{{0, 0, 0}, {0, 0, 3}, {0, 0, 0}}, scorerOf(land, func(cell, _ int) float32 { return float32(cell * 7 % 1200) }))
	require.NoError(t, err)
	assert.Equal(t, []int32{857, 514, 171}, ranked[1][2]) // 7 times these leave 1199, 1198 and 1197
}

func TestTakenCellsDoNotCrowdOutFreeOnes(t *testing.T) {
	land := plain(4, 1)
	land.Cover[3] = 2
	ranked, err := land.Rank(nil, models.Table[int]{{0, 0, 0}, {0, 0, 1}, {0, 0, 0}}, func(_ models.Window, offers *allocate.Offers) error {
		for cell := range 4 {
			offers.Offer(cell, 2, float32(cell))
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []int32{2}, ranked[1][2])
}

// In this chain half of class 1 becomes 2 in a decade, and half of 2 becomes 3. So 2 swells, and both then vanish.
func simulateChain(t *testing.T, scenario models.Scenario, years ...int) (maps [][]uint8) {
	land := plain(32, 32)
	h := models.History{Grid: land.Grid, Legend: make(models.Legend, 3)}
	h.Add(2000, land.Origin)
	scenario.Matrix = &models.Matrix{Years: 10, Chances: models.Table[float64]{{0, 0, 0, 0}, {0, .5, .5, 0}, {0, 0, .5, .5}, {0, 0, 0, 1}}}
	plan, err := demand.NewPlan(h, demand.Trend{}, scenario)
	require.NoError(t, err)
	scorer := func(step allocate.Step) allocate.Scorer { return scorerOf(step.Land, alike) }
	require.NoError(t, allocate.Simulate(plan, years, 3, scorer, func(f models.Forecast) error {
		assert.Zero(t, f.Shortfall.Changed())
		maps = append(maps, f.Cells)
		return nil
	}))
	return maps
}

func TestQuotasThatFallAndClassesThatVanishAreMet(t *testing.T) {
	var counts [][]int
	for _, cells := range simulateChain(t, models.Scenario{}, 2010, 2020, 2040, 2200) {
		counts = append(counts, models.Count(cells, 3)[1:])
	}
	// After n decades, 1024/2ⁿ cells are of class 1 and n times as many of class 2.
	assert.Equal(t, [][]int{{512, 512, 0}, {256, 512, 256}, {64, 256, 704}, {0, 0, 1024}}, counts)
}

func TestNoForbiddenChangeShowsBetweenTwoForecastYears(t *testing.T) {
	maps := simulateChain(t, models.Scenario{Forbidden: []models.Change{{From: models.Classes(2), To: models.Classes(1)}}}, 2010, 2020)
	assert.Zero(t, models.CrossTabulate(maps[0], maps[1], 3)[2][1])
}

func TestGrowMeetsQuotasInPatchesOfTheGivenSizes(t *testing.T) {
	land, random := plain(300, 300), rand.New(rand.NewPCG(2, 2))
	land.Scenario.Protected = landtest.Mask(random, land.Grid, 0.1)
	seeds, err := land.Rank(nil, models.Table[int]{{0, 0, 0}, {0, 0, 20_000}, {0, 0, 0}}, scorerOf(land, alike))
	require.NoError(t, err)
	patching := allocate.Patching{Seeds: seeds, Sizes: allocate.NewLists(2), Depth: 16, Focus: 1}
	patching.Sizes[1][2] = []int32{2, 2, 26}
	quotas := models.Table[int]{{0, 0, 0}, {0, 0, 2000}, {0, 0, 0}}
	land.Grow(quotas, patching, random)

	assert.Zero(t, quotas[1][2])
	assert.Equal(t, 2000, models.Count(land.Cover, 2)[2])
	for cell, class := range land.Cover {
		require.False(t, class == 2 && land.Scenario.Protected.Has(cell))
	}
	bySize := map[int]int{}
	found := patches.Find(land.Grid, land.Cover, models.Classes(2))
	for _, patch := range found {
		bySize[patch.Cells()]++
	}
	assert.InDelta(t, 2.0/3, float64(bySize[2])/float64(len(found)), 0.12)
	assert.Greater(t, bySize[2]+bySize[26], len(found)*85/100, "few patches merge")
}

func TestGrowMeetsAQuotaThatOutnumbersItsSeeds(t *testing.T) {
	land, patching := plain(100, 100), allocate.Patching{Seeds: allocate.NewLists(2), Sizes: allocate.NewLists(2), Depth: 16, Focus: 0.3}
	patching.Seeds[1][2] = []int32{1010, 1090, 9010, 9090, 5050}
	land.Grow(models.Table[int]{{0, 0, 0}, {0, 0, 400}, {0, 0, 0}}, patching, rand.New(rand.NewPCG(3, 3)))
	assert.Equal(t, 400, models.Count(land.Cover, 2)[2])
}
