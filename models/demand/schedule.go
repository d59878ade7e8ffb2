package demand

import (
	"github.com/landcast-maps/landcast/models"
)

// Schedule returns the Quotas of years that ascend. A quota may fall from one year to the next, as when land passes
// through a class. Where that cannot be undone it is held, and the class's other sources give as much less.
func (p *Plan) Schedule(years []int) []models.Table[int] {
	schedule := make([]models.Table[int], len(years))
	for i, year := range years {
		schedule[i] = p.Quotas(float64(year))
		if i == 0 {
			continue
		}
		for to := range schedule[i] {
			p.hold(to, schedule[i-1], schedule[i])
		}
	}
	return schedule
}

func (p *Plan) hold(to int, earlier, quotas models.Table[int]) {
	move := func(from, cells int) {
		quotas[from][to] += cells
		quotas[from][from] -= cells
	}
	held, growth := 0, make([]float64, len(quotas))
	for from := range quotas {
		switch rise := quotas[from][to] - earlier[from][to]; {
		case from == to:
		case rise > 0:
			growth[from] = float64(rise)
		case rise < 0 && !p.undoable(from, to):
			move(from, -rise)
			held -= rise
		}
	}
	cut := limit(growth, float64(held))
	for from, cells := range Apportion(growth, int(cut)) {
		move(from, -cells)
	}
}

// undoable reports whether land that made a transition by one forecast year may go back, or on to another class,
// in a later one. It may not if it is built on, or if a forbidden change could then show between the two maps.
func (p *Plan) undoable(from, to int) bool {
	for next := range p.counts {
		if p.Scenario.Forbids(to, next) && !p.Scenario.Forbids(from, next) {
			return false
		}
	}
	return !p.Trend.permanent(to)
}
