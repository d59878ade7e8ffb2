package build

import (
	"fmt"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/markov"
	"github.com/landcast-maps/landcast/models/score"
)

// markovFile is the fitted model, and how it did in the backtest.
type markovFile struct {
	markov.Calibration
	Backtest *score.Map       `json:"backtest,omitempty"`
	Ensemble metrics.Ensemble `json:"ensemble"`
}

func (j *job) markov() error {
	file, err := once(j, "markov-model", "The fitted CA-Markov model", j.id.fit, j.fitMarkov)
	if err != nil {
		return err
	}
	if j.metrics.Ensemble = &file.Ensemble; file.Backtest != nil {
		j.metrics.Backtest.Models[metrics.Markov] = *file.Backtest
	}
	for _, scenario := range j.region.Scenarios {
		if ignored := ignoredDrivers(scenario); ignored != "" {
			j.note("%s", ignored)
		}
	}
	model := &markov.Model{History: j.history, Trend: j.trend, Calibration: file.Calibration}
	return j.forecast(metrics.Markov, model)
}

func (j *job) fitMarkov() (*markovFile, error) {
	h := j.history
	model, err := markov.Fit(h, j.trend)
	if err != nil {
		return nil, err
	}
	file := &markovFile{Calibration: model.Calibration, Ensemble: metrics.Ensemble{
		Runs: markov.Runs, Spread: j.trend.Spread, ObservedPatches: describePatches(h.Grid, h.Previous().Cells(), h.Newest().Cells()),
	}}
	if j.trial == nil {
		return file, nil
	}
	blind, err := markov.Fit(j.trial.history, j.trial.trend)
	if err != nil {
		return nil, err
	}
	result, err := j.trial.run(blind)
	if err != nil {
		return nil, err
	}
	file.Backtest = j.writeBacktest(metrics.Markov, result)
	file.Ensemble.ClassCoverage, file.Ensemble.ZoneCoverage = j.scoreRanges(result.ensemble)
	return file, nil
}

// ignoredDrivers warns of a scenario that replaces drivers, and is empty for any other.
func ignoredDrivers(scenario models.Scenario) string {
	if len(scenario.Drivers) == 0 {
		return ""
	}
	return fmt.Sprintf("CA-Markov uses no drivers, so it ignores those that the scenario %s replaces. The other models show their effect.", scenario.Name)
}
