package allocate

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
)

// Step is one stretch of a simulation.
type Step struct {
	*Land
	// From and To are years.
	From, To float64
	// Quotas are the cells to change in this step.
	Quotas models.Table[int]
}

// Simulate steps from a plan's start to each of the years, at most stepYears at a time, and emits their maps.
// Before each step it calls scorer, so that scores follow the land as it changes.
func Simulate(plan *demand.Plan, years []int, stepYears float64, scorer func(Step) Scorer, emit func(models.Forecast) error) error {
	now := float64(plan.Start.Year)
	land := &Land{
		Grid: plan.Grid, Origin: plan.Start.Cells, Cover: slices.Clone(plan.Start.Context), Scenario: plan.Scenario,
		placed: NewLists(len(plan.Legend)),
	}
	for i, goal := range plan.Schedule(years) {
		year := years[i]
		land.undoSurplus(goal)
		for steps := math.Ceil((float64(year) - now) / stepYears); steps > 0; steps-- {
			next := now + (float64(year)-now)/steps
			due := goal
			if steps > 1 {
				due = plan.Quotas(next)
				due.EachChange(func(from, to, cells int) { due[from][to] = min(cells, goal[from][to]) })
			}
			if err := land.Place(land.outstanding(due), scorer(Step{land, now, next, land.outstanding(due)})); err != nil {
				return err
			}
			now = next
		}
		if err := emit(models.Forecast{Year: year, Cells: land.Clipped(), Shortfall: land.outstanding(goal)}); err != nil {
			return err
		}
	}
	return nil
}

// undoSurplus frees the cells that were placed last, where a quota has fallen below them.
func (l *Land) undoSurplus(goal models.Table[int]) {
	for from, row := range l.placed {
		for to, cells := range row {
			keep := min(len(cells), max(goal[from][to], 0))
			for _, cell := range cells[keep:] {
				l.Cover[cell] = uint8(from)
			}
			row[to] = cells[:keep]
		}
	}
}

// outstanding returns the changes that are due and not yet placed.
func (l *Land) outstanding(due models.Table[int]) models.Table[int] {
	open := models.NewTable[int](len(due) - 1)
	due.EachChange(func(from, to, cells int) { open[from][to] = max(cells-len(l.placed[from][to]), 0) })
	return open
}
