package sprawl

import (
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
)

// quotas is the demand for building land under a scenario, beside that of the trend.
type quotas struct {
	plan, usual *demand.Plan
	legend      models.Legend
}

func newQuotas(h models.History, trend demand.Trend, scenario models.Scenario) (*quotas, error) {
	plan, err := demand.NewPlan(h, trend, scenario)
	if err != nil || scenario.Name == "" {
		return &quotas{plan, plan, h.Legend}, err
	}
	usual, err := demand.NewPlan(h, trend, models.Scenario{})
	return &quotas{plan, usual, h.Legend}, err
}

// supply is how one class gives land for building.
type supply struct {
	cells float64
	// to is the built class that takes most of it, or 0 if every one is forbidden.
	to int
}

// supplies returns what each class gives by a year, and the total.
func (q *quotas) supplies(plan *demand.Plan, year int) (byClass []supply, total float64) {
	table, open, built := plan.Quotas(float64(year)), Buildable(q.legend), q.legend.WithRole(models.Built)
	byClass = make([]supply, len(table))
	for from, row := range table {
		for to, cells := range row {
			if s := &byClass[from]; open.Has(from) && built.Has(to) && !plan.Scenario.Forbids(from, to) {
				if s.to == 0 || cells > row[s.to] {
					s.to = to
				}
				s.cells, total = s.cells+float64(cells), total+float64(cells)
			}
		}
	}
	return byClass, total
}

// cells is how many cells are built on between the origin and a year.
func (q *quotas) cells(year int) float64 {
	_, total := q.supplies(q.plan, year)
	return total
}

// weigher returns what the scenario multiplies a cell's chance by, up to a year: its own weight for the place,
// times how much more of the building it puts on the cell's class than the trend does.
func (q *quotas) weigher(year int) func(cell int) float64 {
	if q.plan == q.usual {
		return func(int) float64 { return 1 }
	}
	planned, total := q.supplies(q.plan, year)
	usual, usualTotal := q.supplies(q.usual, year)
	byClass := make([]float64, len(planned))
	for class, s := range planned {
		if s.to != 0 {
			// One cell is added to each, so that a class that gives next to nothing either way is left alone.
			byClass[class] = (s.cells*(usualTotal+1)/(total+1) + 1) / (usual[class].cells + 1)
		}
	}
	return func(cell int) float64 {
		class := q.plan.Start.Cells[cell]
		return byClass[class] * float64(q.plan.Scenario.Weight(cell, planned[class].to))
	}
}
