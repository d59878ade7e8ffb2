package markov_test

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/landtest"
	"github.com/landcast-maps/landcast/models/markov"
)

func fit(t testing.TB, h models.History) *markov.Model {
	model, err := markov.Fit(h, demand.FitTrend(h))
	require.NoError(t, err)
	return model
}

func patchwork(width, height int) models.History {
	return landtest.History(rand.New(rand.NewPCG(3, 3)), width, height, 4)
}

// bruteScore looks at every cell of each square.
func bruteScore(h models.History, n markov.Neighbourhood, cell int, to uint8) (score float64) {
	grid, cells := h.Grid, h.Newest().Context()
	for ring, side := range n.Sides {
		found, valid := 0.0, 0.0
		for y := max(cell/grid.Width-side/2, 0); y <= min(cell/grid.Width+side/2, grid.Height-1); y++ {
			for x := max(cell%grid.Width-side/2, 0); x <= min(cell%grid.Width+side/2, grid.Width-1); x++ {
				valid += float64(min(cells[y*grid.Width+x], 1))
				if cells[y*grid.Width+x] == to {
					found++
				}
			}
		}
		if ring == 1 && found == 0 {
			return 0
		}
		score += float64(n.Weights[ring]) * found / valid
	}
	return score
}

func TestOneStepTakesTheCellsThatScoreBest(t *testing.T) {
	h := patchwork(299, 43)
	model, start := fit(t, h), h.Start().Cells
	model.Neighbourhood = markov.Neighbourhood{Sides: [3]int{5, 15, 31}, Weights: [3]float32{0.2, 0.3, 0.5}}
	// The larger share takes remote cells too.
	for _, share := range []float64{0.1, 0.9} {
		matrix := &models.Matrix{Years: 1, Chances: models.Table[float64]{{0, 0, 0, 0, 0}, {0, 1 - share, share, 0, 0}, {0, 0, 1, 0, 0}, {0, 0, 0, 1, 0}, {0, 0, 0, 0, 1}}}
		f := landtest.Forecasts(t, model, models.Scenario{Matrix: matrix}, 2021)[0]
		var scores [3][]float64
		for cell, class := range start {
			if class == 1 {
				scores[f.Cells[cell]] = append(scores[f.Cells[cell]], bruteScore(h, model.Neighbourhood, cell, 2))
			}
		}
		assert.InDelta(t, share*float64(models.Count(start, 4)[1]), len(scores[2]), 1)
		assert.GreaterOrEqual(t, slices.Min(scores[2])+1e-6, slices.Max(scores[1]))
	}
}

// front has class 2 advance eastwards by ten columns a decade.
func front() models.History {
	h := models.History{Grid: models.SquareGrid(300, 40, 100), Legend: models.Legend{{}, {Role: models.Built}}}
	for decade := range 2 {
		row := append(slices.Repeat([]uint8{2}, 240+10*decade), slices.Repeat([]uint8{1}, 60-10*decade)...)
		cells := slices.Repeat(row, 40)
		h.Add(2000+10*decade, cells)
	}
	return h
}

func TestAFrontKeepsAdvancing(t *testing.T) {
	h := front()
	f := landtest.Forecasts(t, fit(t, h), models.Scenario{}, 2020)[0]
	assert.Equal(t, slices.Repeat(append(slices.Repeat([]uint8{2}, 260), slices.Repeat([]uint8{1}, 40)...), 40), f.Cells)
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	h := patchwork(530, 270)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := landtest.Forecasts(t, fit(t, h), models.Scenario{}, 2024)
	runtime.GOMAXPROCS(7)
	assert.Equal(t, alone, landtest.Forecasts(t, fit(t, h), models.Scenario{}, 2024))
}

func TestUncertainCellsChangeMoreOften(t *testing.T) {
	blind, truth := patchwork(300, 200).HoldOut()
	start, later := blind.Start().Cells, truth.Cells()
	f := landtest.Forecasts(t, fit(t, blind), models.Scenario{}, truth.Year)[0]
	var staying []int
	for cell, class := range start {
		require.Equal(t, class == 0, f.Uncertainty[cell] > models.MaxUncertainty)
		if class != 0 && f.Cells[cell] == class {
			staying = append(staying, cell)
		}
	}
	slices.SortStableFunc(staying, func(a, b int) int { return cmp.Compare(f.Uncertainty[b], f.Uncertainty[a]) })
	rate := func(cells []int) float64 {
		changed := slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return later[cell] == start[cell] })
		return float64(len(changed)) / float64(len(cells))
	}
	assert.Greater(t, rate(staying[:len(staying)/10]), 3*rate(staying[len(staying)/10:]))
}

func TestRunsVaryDemandAsThePastDid(t *testing.T) {
	// With one interval the spread is 0.25, so the 10th and 90th percentiles are 400·exp(∓1.2816·0.25 − 0.25²/2).
	h := front()
	gains := func(scenario models.Scenario) (built []float64) {
		for _, run := range landtest.Forecasts(t, fit(t, h), scenario, 2020)[0].Ensemble.Gains {
			built = append(built, run[0][2])
		}
		return slices.Sorted(slices.Values(built))
	}
	trend := gains(models.Scenario{})
	assert.InDeltaSlice(t, []float64{281.4, 534.1}, []float64{trend[2], trend[22]}, 1)
	assert.Equal(t, []float64{700}, slices.Compact(gains(models.Scenario{Areas: []models.AreaTarget{{Class: 2, Year: 2020, Hectares: 10_700}}})))
}
