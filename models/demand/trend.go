// Package demand says how much land changes: it carries the observed transitions forward to any year.
package demand

import (
	"math"

	"github.com/landcast-maps/landcast/models"
)

// Trend is the pace of change that a history suggests.
type Trend struct {
	// Rates hold for the first Span years. Lasting rates, which leave out flicker, hold after that,
	// so that map noise is not compounded.
	Rates, Lasting Rates
	Span           float64
	// BuiltPerYear is the number of cells that are built on in a year.
	BuiltPerYear float64
	// Spread is the standard deviation of the logarithm of the amount of change, from one interval to the next.
	Spread float64

	// spreads holds the Spread of each transition on its own.
	spreads      models.Table[float64]
	built, open  models.ClassSet
	builtReverts bool
}

// FitTrend learns the trend of a history of two maps or more.
func FitTrend(h models.History) Trend {
	observed, lasting := intervalsOf(h)
	t := Trend{Span: observed[len(observed)-1].Years, built: h.Legend.WithRole(models.Built), builtReverts: h.BuiltReverts}
	t.open = h.Legend.All().Without(t.built)
	memory := chooseMemory(observed)
	t.Spread, t.spreads = spreadsOf(observed, memory)
	t.Rates, t.Lasting = FitRates(t.weigh(observed, memory)), FitRates(t.weigh(lasting, memory))

	var cells, years float64
	for age := range observed {
		interval, weight := observed[len(observed)-1-age], math.Pow(memory, float64(age))
		cells += weight * interval.Cells.Between(t.open, t.built)
		years += weight * interval.Years
	}
	t.BuiltPerYear = cells / years
	return t
}

// permanent reports whether a class is built land that never reverts.
func (t Trend) permanent(class int) bool { return t.built.Has(class) && !t.builtReverts }

// weigh discounts older intervals, and counts built land that seemed to revert as having stayed.
func (t Trend) weigh(intervals []Interval, memory float64) []Interval {
	var weighted []Interval
	for i, interval := range intervals {
		weight := math.Pow(memory, float64(len(intervals)-1-i))
		cells := models.NewTable[float64](len(interval.Cells) - 1)
		for from, row := range interval.Cells {
			for to, n := range row {
				if t.permanent(from) && !t.built.Has(to) {
					to = from
				}
				cells[from][to] += n * weight
			}
		}
		weighted = append(weighted, Interval{interval.Years, cells})
	}
	return weighted
}

// Expected returns how many of the cells of each class at the origin are of each class so many years later.
func (t Trend) Expected(counts []int, years float64) models.Table[float64] {
	first, then := t.Rates.Over(min(years, t.Span)), t.Lasting.Over(max(years-t.Span, 0))
	cells := models.NewTable[float64](len(counts) - 1)
	for from, count := range counts {
		for via, p := range first[from] {
			for to, q := range then[via] {
				cells[from][to] += float64(count) * p * q
			}
		}
	}
	t.keepBuildingPace(cells, years)
	return cells
}

// keepBuildingPace scales new building to a steady area a year: towns do not slow down as open land runs out.
func (t Trend) keepBuildingPace(cells models.Table[float64], years float64) {
	expected := cells.Between(t.open, t.built)
	if expected == 0 {
		return
	}
	extra := t.BuiltPerYear*years/expected - 1
	for from, row := range cells {
		for to := range row {
			if t.built.Has(to) && !t.built.Has(from) {
				moved := min(row[to]*extra, row[from])
				row[to], row[from] = row[to]+moved, row[from]-moved
			}
		}
	}
}
