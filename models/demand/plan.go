package demand

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models"
)

// Plan is the demand that one forecast must meet: a trend, applied to a starting map under a scenario.
type Plan struct {
	Grid     models.Grid
	Legend   models.Legend
	Start    models.Map
	Scenario models.Scenario
	Trend    Trend

	counts []int
	// hectares holds each class's area at the start, and cellHectares that of the average cell.
	hectares     []float64
	cellHectares float64
	// room counts the cells that may make each transition and, on the diagonal, those that may change at all.
	room models.Table[int]
	// factors, if set, multiply each transition's amount.
	factors models.Table[float64]
	// held, if set, counts the changes of an earlier forecast year that cannot be undone.
	held models.Table[int]
}

// NewPlan applies a trend to the map at a history's origin.
func NewPlan(h models.History, trend Trend, scenario models.Scenario) (*Plan, error) {
	p := &Plan{Grid: h.Grid, Start: h.Start(), Scenario: scenario, Trend: trend, Legend: h.Legend}
	p.counts, p.hectares = models.Count(p.Start.Cells, len(h.Legend)), h.Grid.ClassHectares(p.Start.Cells, len(h.Legend))
	p.cellHectares = floats.Sum(p.hectares) / float64(max(models.Table[int]{p.counts}.Total(), 1))
	p.measureRoom()
	return p, p.checkPermanentAreas()
}

// Varied returns the plan with each transition's amount multiplied by a factor. Area targets still hold.
func (p *Plan) Varied(factors models.Table[float64]) *Plan {
	varied := *p
	varied.factors = factors
	return &varied
}

// Quotas returns how many cells of each class at the origin are of each class in a later year.
// A forbidden transition gets none, and no class loses more cells than it has.
func (p *Plan) Quotas(year float64) models.Table[int] {
	changes := p.changes(year)
	quotas := make(models.Table[int], len(changes))
	for from, row := range changes {
		count := float64(p.counts[from])
		row[from] = count - limit(row, count)
		quotas[from] = Apportion(row, p.counts[from])
	}
	return quotas
}

// changes returns the cells that the scenario asks to make each transition by a year. The diagonal is zero.
func (p *Plan) changes(year float64) models.Table[float64] {
	changes := p.policy(year)
	p.meetAreas(changes, p.netGains(year))
	return changes
}

// policy is changes, before area targets. Rates and bans apply to where a cell ends up, and not to each step
// of its way there, so that no forbidden change comes about by way of a third class.
func (p *Plan) policy(year float64) models.Table[float64] {
	years := year - float64(p.Start.Year)
	var cells models.Table[float64]
	if matrix := p.Scenario.Matrix; matrix != nil {
		cells = project(p.counts, *matrix, years)
	} else {
		cells = p.Trend.Expected(p.counts, years)
	}
	for from, row := range cells {
		for to := range row {
			for _, rate := range p.Scenario.Rates {
				if rate.Holds(from, to) {
					row[to] *= rate.Times
				}
			}
			if p.factors != nil {
				row[to] *= p.factors[from][to]
			}
			if to == from || p.Scenario.Forbids(from, to) {
				row[to] = 0
			}
		}
	}
	return cells
}

// project applies a matrix once for each whole period, and in proportion for the rest. Unlike fitted rates,
// this gives back the very figures that the user wrote, also where they have no logarithm.
func project(counts []int, matrix models.Matrix, years float64) models.Table[float64] {
	cells := models.NewTable[float64](len(counts) - 1)
	for from, count := range counts {
		cells[from][from] = float64(count)
		for periods := years / matrix.Years; periods > 0; periods-- {
			for via, n := range slices.Clone(cells[from]) {
				moving := n * min(periods, 1)
				cells[from][via] -= moving
				floats.AddScaled(cells[from], moving, matrix.Chances[via])
			}
		}
	}
	return cells
}

// limit scales amounts down so that they add up to no more than most, and returns their sum.
func limit(amounts []float64, most float64) float64 {
	sum := floats.Sum(amounts)
	if sum > most {
		floats.Scale(most/sum, amounts)
	}
	return min(sum, most)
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
