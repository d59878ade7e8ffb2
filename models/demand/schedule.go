package demand

import (
	"github.com/landcast-maps/landcast/models"
)

// Schedule returns the Quotas of years that ascend. A quota may fall from one year to the next, as when land passes
// through a class. Where that cannot be undone it is held, and the class's other sources give as much less.
func (p *Plan) Schedule(years []int) []models.Table[int] {
	schedule, plan := make([]models.Table[int], len(years)), p
	for i, year := range years {
		schedule[i] = plan.Quotas(float64(year))
		for to := range plan.held {
			p.hold(to, schedule[i-1], schedule[i])
		}
		plan = p.after(schedule[i])
	}
	return schedule
}

// after returns the plan for the years that follow some quotas.
func (p *Plan) after(quotas models.Table[int]) *Plan {
	later := *p
	later.held = models.NewTable[int](len(quotas) - 1)
	for from, row := range quotas {
		for to, cells := range row {
			if to != from && !p.undoable(from, to) {
				later.held[from][to] = cells
			}
		}
	}
	return &later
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
