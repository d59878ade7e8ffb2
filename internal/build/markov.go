package build

import (
	"fmt"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/markov"
)

func (j *job) markov() error {
	j.metrics.Ensemble = &metrics.Ensemble{Runs: markov.Runs, Spread: j.trend.Spread}
	if j.trial != nil {
		blind, err := markov.Fit(j.trial.history, j.trial.trend)
		if err != nil {
			return err
		}
		if err := j.backtest(metrics.Markov, &watched{blind, j.scoreRanges}); err != nil {
			return err
		}
	}
	model, err := markov.Fit(j.history, j.trend)
	if err != nil {
		return err
	}
	for _, scenario := range j.region.Scenarios {
		if ignored := ignoredDrivers(scenario); ignored != "" {
			j.note("%s", ignored)
		}
	}
	return j.forecast(metrics.Markov, &watched{model, j.comparePatches})
}

// ignoredDrivers warns of a scenario that replaces drivers, and is empty for any other.
func ignoredDrivers(scenario models.Scenario) string {
	if len(scenario.Drivers) == 0 {
		return ""
	}
	return fmt.Sprintf("CA-Markov uses no drivers, so it ignores those that the scenario %s replaces. The other models show their effect.", scenario.Name)
}

// watched shows the first map that a model emits to a function as well.
type watched struct {
	model models.Forecaster
	first func(models.Forecast)
}

func (w *watched) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	return w.model.Forecast(years, scenario, func(f models.Forecast) error {
		if w.first != nil {
			w.first(f)
			w.first = nil
		}
		return emit(f)
	})
}
