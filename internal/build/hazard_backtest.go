package build

import (
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/baseline"
	"github.com/landcast-maps/landcast/models/hazard"
	"github.com/landcast-maps/landcast/models/score"
	"github.com/landcast-maps/landcast/styles"
)

// The kinds of demand that a boosted forecast may use.
const (
	regionalDemand = "regional"
	localDemand    = "local"
)

// backtestHazards tests a fit that lacks the newest map: its forecast, with each kind of demand, and each group's ranking.
func (j *job) backtestHazards(file *hazardFile) (map[string]*metrics.RankTest, error) {
	if j.trial == nil {
		return nil, nil
	}
	blind, err := j.blindOutlook(j.trial.history)
	if err != nil {
		return nil, err
	}
	if err := j.chooseDemand(file, blind); err != nil {
		return nil, err
	}
	// A horizon longer than the last interval is tested from further back.
	rival, spaced := j.trial.blockMarkov, hazard.Spaced(j.history, j.spec.Horizon)
	if past, _ := spaced.Blind(); past.Origin() != j.trial.history.Origin() {
		if len(past.Maps) < 2 {
			return nil, nil
		}
		if blind, err = j.blindOutlook(past); err != nil {
			return nil, err
		}
		rival = baseline.BlockMarkov(past, j.trial.trend)
	}
	trial, err := blind.Test(j.trial.truth)
	if err != nil {
		return nil, err
	}
	tests := map[string]*metrics.RankTest{}
	for _, group := range j.hazardGroups {
		if test := rankTest(trial, group); test != nil {
			test.BlockMarkovAUC, tests[group.Name] = trial.RankingBy(group, rival.Score).AUC(), test
		}
	}
	return tests, j.ctx.Err()
}

func (j *job) blindOutlook(past models.History) (*hazard.Outlook, error) {
	model, _, err := hazard.Fit(past, j.spec.Horizon)
	if err != nil {
		return nil, err
	}
	return model.Outlook(past)
}

// chooseDemand backtests the forecast with regional and with local demand, and keeps the better for the years ahead.
// The published backtest is always the regional one: picking it by the held-out map would flatter it.
func (j *job) chooseDemand(file *hazardFile, blind *hazard.Outlook) error {
	regional, err := j.trial.run(hazard.Forecaster{Outlook: blind, Trend: j.trial.trend})
	if err != nil {
		return err
	}
	file.Backtest = j.writeBacktest(metrics.Boosted, regional)
	local, err := j.trial.run(hazard.Forecaster{Outlook: blind, Trend: j.trial.trend, Local: true})
	file.Results.DemandTrials = map[string]float64{regionalDemand: file.Backtest.FigureOfMerit, localDemand: local.scores.FigureOfMerit}
	if local.scores.FigureOfMerit > file.Backtest.FigureOfMerit {
		file.Results.Demand = localDemand
	}
	return err
}

// rankTest scores a group's ranking, or returns nil if too few cells changed to tell anything.
func rankTest(trial *hazard.Trial, group hazard.Group) *metrics.RankTest {
	const fewest = 30
	ranking := trial.Ranking(group)
	total := ranking.Total()
	if total.Changed < fewest {
		return nil
	}
	test := &metrics.RankTest{
		From: trial.From, To: trial.To, Cells: total.Cells(), Changed: total.Changed,
		AUC: ranking.AUC(), AveragePrecision: ranking.AveragePrecision(), TOC: ranking.TOC(),
	}
	var above score.Tie
	for _, level := range styles.Levels {
		top := ranking.Top(1 - level.Cut/100)
		within := score.Tie{Changed: top.Changed - above.Changed, Stayed: top.Stayed - above.Stayed}
		test.Levels = append(test.Levels, metrics.LevelRecord{Name: level.Name, Caught: within.Changed / total.Changed, Changed: within.Rate()})
		above = top
	}
	return test
}
