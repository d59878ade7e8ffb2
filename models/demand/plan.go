package demand

import (
	"cmp"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Plan is the demand that one forecast must meet: a trend, applied to a starting map under a scenario.
type Plan struct {
	Grid     models.Grid
	Start    models.Map
	Scenario models.Scenario
	Trend    Trend
	counts   []int
}

// NewPlan applies a trend to the map at a history's origin.
func NewPlan(h models.History, trend Trend, scenario models.Scenario) (*Plan, error) {
	start := h.Start()
	return &Plan{h.Grid, start, scenario, trend, models.Count(start.Cells, len(h.Legend))}, nil
}

// Quotas returns how many cells of each class at the origin are of each class in a later year.
func (p *Plan) Quotas(year float64) models.Table[int] {
	expected := p.Trend.Expected(p.counts, year-float64(p.Start.Year))
	quotas := make(models.Table[int], len(expected))
	for from, row := range expected {
		quotas[from] = Apportion(row, p.counts[from])
	}
	return quotas
}

// Apportion rounds amounts that add up to total into whole numbers that do too, by largest remainder.
func Apportion(amounts []float64, total int) []int {
	whole, order := make([]int, len(amounts)), make([]int, len(amounts))
	for i, amount := range amounts {
		whole[i], order[i] = int(amount), i
		total -= whole[i]
	}
	remainder := func(i int) float64 { return amounts[i] - math.Floor(amounts[i]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainder(b), remainder(a)) })
	for _, i := range order[:min(max(total, 0), len(order))] {
		whole[i]++
	}
	return whole
}
