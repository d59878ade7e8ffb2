package build

import (
	"errors"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/score"
	"github.com/landcast-maps/landcast/models/sprawl"
)

const (
	// maxFolds is how many of the latest intervals are scored.
	maxFolds = 4
	// conformalTarget is the share of cells whose prediction set should hold what happened.
	conformalTarget = 0.8
)

// sprawlTrial is one model's blind forecast of one map.
type sprawlTrial struct {
	budget sprawl.Budget
	tally  *score.Tally
	// built holds the hectares that were really built on, in the region and then in each zone.
	built []float64
}

// backtestSprawl scores the model and its comparators by rolling origin.
func (j *job) backtestSprawl(sampler *sprawl.Sampler, m *metrics.Sprawl) error {
	maps := j.history.Maps
	var earlier score.Tally
	for _, truth := range maps[max(2, len(maps)-maxFolds):] {
		past, _ := j.history.Until(truth.Year).Blind()
		if j.region.Imagery != nil {
			sampler = &sprawl.Sampler{} // later maps revise earlier ones, so no two folds share a sample
		}
		trials, err := trySprawl(sampler, past, truth)
		if errors.Is(err, sprawl.ErrLittleGrowth) {
			continue
		} else if err := errors.Join(err, j.ctx.Err()); err != nil {
			return err
		}
		own := trials[0]
		total := own.tally.Total()
		fold := metrics.Fold{
			From: past.Origin(), To: truth.Year, Locked: truth.Year == j.history.Origin(), Cells: int(total.Cells()), Changed: int(total.Changed),
			Models: map[string]score.Probability{}, Budget: own.budget.Region, BuiltHectares: own.built[0],
		}
		for i, name := range metrics.SprawlModels {
			fold.Models[name] = trials[i].tally.Scores()
		}
		if len(m.Folds) > 0 {
			fold.Conformal = new(own.tally.Conformal(&earlier, conformalTarget))
		}
		earlier.Add(own.tally)
		m.Folds = append(m.Folds, fold)
		countRange(&m.RegionRanges, own.budget.Region, own.built[0])
		for zone, r := range own.budget.ByZone {
			countRange(&m.ZoneRanges, r, own.built[zone+1])
		}
	}
	return nil
}

// trySprawl fits each of metrics.SprawlModels to the past, and forecasts the map that follows it.
func trySprawl(sampler *sprawl.Sampler, past models.History, truth models.Observed) ([]sprawlTrial, error) {
	study, err := sampler.Study(past)
	if err != nil {
		return nil, err
	}
	trials, fitted := make([]sprawlTrial, len(metrics.SprawlModels)), make([]*sprawl.Model, len(metrics.SprawlModels))
	err = models.Parallel(len(fitted), func(i int) (err error) {
		fitted[i], err = study.Fit(sprawl.Kind(metrics.SprawlModels[i]))
		return err
	})
	trend := demand.FitTrend(past)
	// Forecasts use every core and several bytes a cell, so they take turns.
	for i := 0; i < len(fitted) && err == nil; i++ {
		err = fitted[i].Forecast(past, trend, []int{truth.Year}, models.Scenario{}, func(o sprawl.Outlook) error {
			trials[i].budget = o.Budget
			trials[i].tally, trials[i].built = o.Tally(past, truth)
			return nil
		})
	}
	return trials, err
}

// countRange leaves out an area where nothing was built and next to nothing was expected, which no range could miss.
func countRange(c *metrics.Coverage, r sprawl.Range, built float64) {
	if built == 0 && r.Low == 0 {
		return
	}
	c.Ranges++
	if r.Holds(built) {
		c.Held++
	}
}
