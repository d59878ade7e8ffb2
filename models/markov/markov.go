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

// Calibration is what the automaton and its ensemble learn from the last interval.
type Calibration struct {
	Neighbourhood Neighbourhood `json:"neighbourhood"`
	// Focus and PatchSizes are those of allocate.Patching.
	Focus      float64        `json:"focus"`
	PatchSizes allocate.Lists `json:"patch_sizes"`
}

// Model is a CA-Markov model of one history.
type Model struct {
	History models.History
	Trend   demand.Trend
	Calibration
}

// Fit calibrates a model on a history of two maps or more.
func Fit(h models.History, trend demand.Trend) (*Model, error) {
	neighbourhood, focus, err := calibrate(h)
	return &Model{h, trend, Calibration{neighbourhood, focus, patchSizes(h)}}, err
}

// Forecast implements models.Forecaster.
func (m *Model) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	plan, err := demand.NewPlan(m.History, m.Trend, scenario)
	if err != nil {
		return err
	}
	e, err := m.newEnsemble(plan, years)
	if err != nil {
		return err
	}
	scorer := func(step allocate.Step) allocate.Scorer { return m.Neighbourhood.scorer(step.Land) }
	return allocate.Simulate(plan, years, stepYears, scorer, func(forecast models.Forecast) error {
		e.assess(&forecast)
		return emit(forecast)
	})
}
