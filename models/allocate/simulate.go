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
	land := &Land{Grid: plan.Grid, Origin: plan.Start.Cells, Cover: slices.Clone(plan.Start.Context), Scenario: plan.Scenario}
	now := float64(plan.Start.Year)
	var placed models.Table[int]
	for _, year := range years {
		goal := plan.Quotas(float64(year))
		if placed == nil {
			placed = models.NewTable[int](len(goal) - 1)
		}
		for steps := math.Ceil((float64(year) - now) / stepYears); steps > 0; steps-- {
			next := now + (float64(year)-now)/steps
			due := plan.Quotas(next)
			wanted := outstanding(placed, func(from, to int) int { return min(due[from][to], goal[from][to]) })
			open := outstanding(placed, func(from, to int) int { return placed[from][to] + wanted[from][to] })
			if err := land.Place(open, scorer(Step{land, now, next, wanted})); err != nil {
				return err
			}
			for from, row := range wanted {
				for to, cells := range row {
					placed[from][to] += cells - open[from][to]
				}
			}
			now = next
		}
		shortfall := outstanding(placed, func(from, to int) int { return goal[from][to] })
		if err := emit(models.Forecast{Year: year, Cells: land.Clipped(), Shortfall: shortfall}); err != nil {
			return err
		}
	}
	return nil
}

// outstanding returns the changes that are due and not yet placed. Change once placed stays.
func outstanding(placed models.Table[int], due func(from, to int) int) models.Table[int] {
	open := models.NewTable[int](len(placed) - 1)
	for from, row := range placed {
		for to, cells := range row {
			if to != from {
				open[from][to] = max(due(from, to)-cells, 0)
			}
		}
	}
	return open
}
