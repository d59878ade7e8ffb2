// Package markov is the CA-Markov model: a Markov chain says how much land changes, and a cellular automaton
// puts the change beside land of the class that it becomes. It uses no drivers.
package markov

import (
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
)

// stepYears is how often neighbourhoods are brought up to date.
const stepYears = 2

// Model is a CA-Markov model of one history.
type Model struct {
	history       models.History
	Trend         demand.Trend
	Neighbourhood Neighbourhood
	// patching lacks its seeds, which depend on the scenario.
	patching allocate.Patching
}

// Fit calibrates the automaton and its ensemble on the last interval of a history of two maps or more.
func Fit(h models.History, trend demand.Trend) (*Model, error) {
	neighbourhood, focus, err := calibrate(h)
	return &Model{h, trend, neighbourhood, allocate.Patching{Sizes: patchSizes(h), Depth: seedDepth, Focus: focus}}, err
}

// Forecast implements models.Forecaster.
func (m *Model) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	plan, err := demand.NewPlan(m.history, m.Trend, scenario)
	if err != nil {
		return err
	}
	e, err := m.newEnsemble(plan, years[len(years)-1])
	if err != nil {
		return err
	}
	scorer := func(step allocate.Step) allocate.Scorer { return m.Neighbourhood.scorer(step.Land) }
	return allocate.Simulate(plan, years, stepYears, scorer, func(forecast models.Forecast) error {
		e.assess(&forecast)
		return emit(forecast)
	})
}
