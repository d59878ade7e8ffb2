package build

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/score"
	"github.com/landcast-maps/landcast/models/sprawl"
	"github.com/landcast-maps/landcast/styles"
)

// sprawlFit is all of the sprawl stage that no scenario affects.
type sprawlFit struct {
	// Model is nil if there was too little growth to fit it.
	Model   *sprawl.Model  `json:"model"`
	Metrics metrics.Sprawl `json:"metrics"`
}

// sprawl describes the built land at every date, backtests the sprawl model, and forecasts with it.
func (j *job) sprawl() error {
	h := j.history
	if h.Legend.WithRole(models.Built).Empty() {
		j.note(`There is no sprawl forecast: no class has role = "built".`)
		return nil
	}
	survey := sprawl.NewSurvey(h.Grid, h.Zones, sprawl.Footprint(h.Start().Cells, h.Legend))
	fit, err := once(j, "sprawl-model", "The fitted sprawl model", j.id.fit, func() (sprawlFit, error) { return j.fitSprawl(survey) })
	if err != nil {
		return err
	}
	j.metrics.Sprawl = &fit.Metrics
	if fit.Model == nil {
		j.note("There is no sprawl forecast: it takes %d cells that were seen to be built on, and others that stayed open.", sprawl.MinGrowth)
	} else if err := j.project(metrics.SprawlModel, func(p *projection) error { return j.forecastSprawl(p, fit.Model, survey) }); err != nil {
		return err
	}
	return j.writeSprawlTables()
}

func (j *job) fitSprawl(survey *sprawl.Survey) (fit sprawlFit, err error) {
	if fit.Metrics.Indicators, err = j.observeBuiltLand(survey); err != nil {
		return fit, err
	}
	var sampler sprawl.Sampler
	study, err := sampler.Study(j.history)
	if errors.Is(err, sprawl.ErrLittleGrowth) {
		return fit, nil
	} else if err != nil {
		return fit, err
	}
	if !j.NoBacktest {
		if err := j.backtestSprawl(&sampler, &fit.Metrics); err != nil {
			return fit, err
		}
	}
	fit.Metrics.Verdict = fit.Metrics.Judge()
	fit.Model, err = study.Fit(sprawl.SpaceTime)
	return fit, err
}

// forecastSprawl publishes each year's chances, and describes a picture of how they may come true.
func (j *job) forecastSprawl(p *projection, model *sprawl.Model, survey *sprawl.Survey) error {
	// The pictures wait until the forecast has let go of its planes.
	var pictures []models.Packed
	picture := model.Picture(j.history)
	err := model.Forecast(j.history, j.trend, j.spec.Forecast, p.scenario, func(o sprawl.Outlook) error {
		j.writeOutlook(p, o)
		next, err := picture.Next(o)
		pictures = append(pictures, next)
		return cmp.Or(err, j.ctx.Err())
	})
	if err != nil {
		return err
	}
	before := j.builtLand(j.start.Year, j.start.Context)
	for i, year := range j.spec.Forecast {
		if err := j.compare(p, year, pictures[i]()); err != nil {
			return err
		}
		after := j.builtLand(year, pictures[i]())
		j.describeForecast(p, survey, before, after)
		before = after
	}
	return nil
}

func (j *job) writeOutlook(p *projection, o sprawl.Outlook) {
	id, scenario := fmt.Sprint("sprawl-", o.Year), p.scenario
	p.Budgets = append(p.Budgets, metrics.Budget{Year: o.Year, Scenario: scenario.Name, Budget: o.Budget})
	if o.Shortfall > 0 {
		p.noteShortfall(id, "%d cells of the demand found no land that may be built on.", o.Shortfall)
	}
	asset := j.forecastAsset(p, o.Year)
	asset.Title, asset.Kind = titleUnder(fmt.Sprint("Chance of being built on by ", o.Year), scenario), styles.Probability
	asset.Description = "The chance that open land is built on. There is no data on water, or where land is built on already."
	writeNumbers(j, under(id, scenario), asset, o.Chances, 1.0/score.Steps, 0)

	asset.Title, asset.Kind, asset.Topic, asset.Range = asset.Title+": uncertainty", styles.Uncertainty, catalog.Trust, [2]float64{0, 0.15}
	asset.Description = "The standard deviation of that chance: 0.05 means give or take 5 percentage points."
	writeNumbers(j, under(id+"-uncertainty", scenario), asset, o.Uncertainty, sprawl.UncertaintyStep, 0)
}
