package build

import (
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models/markov"
)

func (j *job) markov() error {
	if j.trial != nil {
		blind, err := markov.Fit(j.trial.history, j.trial.trend)
		if err != nil {
			return err
		}
		if err := j.backtest(metrics.Markov, blind); err != nil {
			return err
		}
	}
	model, err := markov.Fit(j.history, j.trend)
	if err != nil {
		return err
	}
	return j.forecast(metrics.Markov, model)
}
