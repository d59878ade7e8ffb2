package build

import (
	"fmt"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/baseline"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/score"
)

// trial is the setting of the backtest: a history that lacks the newest map, and that map.
type trial struct {
	history     models.History
	trend       demand.Trend
	truth       models.Observed
	blockMarkov *baseline.Rule
}

// outcomeLegend follows the numbers of score.Outcome.
var outcomeLegend = models.Legend{
	{Name: "hit", Title: "Hit: changed as forecast", Code: 1, Color: "#0072b2"},
	{Name: "miss", Title: "Miss: changed, not forecast", Code: 2, Color: "#e69f00"},
	{Name: "wrong-hit", Title: "Wrong hit: changed to another class", Code: 3, Color: "#56b4e9"},
	{Name: "false-alarm", Title: "False alarm: forecast, did not change", Code: 4, Color: "#cc79a7"},
}

// openTrial sets up the backtest, if there is to be one, and scores the naive rules.
func (j *job) openTrial() error {
	if j.NoBacktest || !j.canForecast {
		return nil
	}
	if len(j.history.Maps) < 3 {
		j.note("The forecasts are not backtested in time, which takes three maps.")
		return nil
	}
	t := &trial{}
	t.history, t.truth = j.history.Blind()
	t.trend = demand.FitTrend(t.history)
	t.blockMarkov = baseline.BlockMarkov(t.history, t.trend)
	j.trial = t
	j.metrics.Backtest = &metrics.Backtest{From: t.history.Origin(), To: t.truth.Year, Models: map[string]score.Map{}, Baselines: map[string]score.Map{}}
	for name, rule := range map[string]models.Forecaster{
		metrics.NoChange: baseline.NoChange{History: t.history}, metrics.Random: baseline.Random(t.history, t.trend), metrics.BlockMarkov: t.blockMarkov,
	} {
		result, err := t.run(rule)
		if err != nil {
			return err
		}
		j.metrics.Backtest.Baselines[name] = result.scores
	}
	return nil
}

// trialResult is how one model did.
type trialResult struct {
	scores   score.Map
	outcomes []score.Outcome
	ensemble *models.Ensemble
}

// run forecasts the map that was held out, with a model that was fitted to the trial's history.
func (t *trial) run(model models.Forecaster) (result trialResult, err error) {
	err = model.Forecast([]int{t.truth.Year}, models.Scenario{}, func(forecast models.Forecast) error {
		truth := t.truth.Cells()
		outcomes := score.Outcomes(t.history.Newest().Cells(), truth, forecast.Cells)
		result = trialResult{score.Compare(outcomes, truth, forecast.Cells, len(t.history.Legend)), outcomes, forecast.Ensemble}
		return nil
	})
	return result, err
}

// writeBacktest publishes where a model was right and wrong, and returns its scores.
func (j *job) writeBacktest(name string, result trialResult) *score.Map {
	j.metrics.Backtest.Models[name] = result.scores
	for i, outcome := range result.outcomes {
		if outcome == score.Stayed {
			result.outcomes[i] = 0
		}
	}
	from, to := j.metrics.Backtest.From, j.metrics.Backtest.To
	j.writeClasses("backtest-"+name, catalog.Asset{
		Title:       metrics.Titles[name] + ": hits and misses",
		Description: fmt.Sprintf("A forecast of %d, made from the maps up to %d, beside what happened.", to, from),
		Topic:       catalog.Trust, Since: from, Year: to, Model: name, Verdict: j.metrics.Verdict(name),
	}, outcomeLegend, result.outcomes)
	return new(result.scores)
}
