package build

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// forecast publishes a model's maps of every forecast year, under every scenario.
func (j *job) forecast(name string, model models.Forecaster) error {
	return j.project(name, func(p *projection) error {
		return model.Forecast(j.spec.Forecast, p.scenario, func(f models.Forecast) error {
			j.measureForecast(p, f)
			j.writeForecast(p, f)
			return cmp.Or(j.compare(p, f.Year, f.Cells), j.ctx.Err())
		})
	})
}

func (j *job) measureForecast(p *projection, f models.Forecast) {
	areas := j.areasOf(f.Cells)
	areas.Year, areas.Model, areas.Scenario, areas.Ranges = f.Year, p.model, p.scenario.Name, j.rangesOf(f.Ensemble, j.history)
	transitions := j.transitionsOf(j.start.Year, f.Year, j.start.Cells, f.Cells)
	transitions.Model, transitions.Scenario = p.model, p.scenario.Name
	p.Areas, p.Transitions = append(p.Areas, areas), append(p.Transitions, transitions)
	if f.Ensemble != nil && p.trend == nil && p.Patches == nil {
		p.Patches = new(describePatches(j.history.Grid, j.start.Cells, f.Ensemble.Typical))
	}
}

func (j *job) writeForecast(p *projection, f models.Forecast) {
	id, asset := fmt.Sprintf("%s-%d", p.model, f.Year), j.forecastAsset(p, f.Year)
	if lacks := listTransitions(f.Shortfall, j.history.Legend); lacks != "" {
		p.noteShortfall(id, "some cells of the demand found no land that may change: %s.", lacks)
	}
	j.writeClasses(under(id, p.scenario), asset, j.history.Legend, f.Cells)
	asset.Title, asset.Kind, asset.Topic = asset.Title+": uncertainty", styles.Uncertainty, catalog.Trust
	writeNumbers(j, under(id+"-uncertainty", p.scenario), asset, f.Uncertainty, 1.0/models.MaxUncertainty, 0)
}

func listTransitions(table models.Table[int], legend models.Legend) string {
	var list []string
	table.EachChange(func(from, to, cells int) {
		list = append(list, fmt.Sprintf("%d from %s to %s", cells, legend.Class(from).Name, legend.Class(to).Name))
	})
	return strings.Join(list, ", ")
}

func (j *job) forecastAsset(p *projection, year int) catalog.Asset {
	asset := catalog.Asset{
		Title: titleUnder(fmt.Sprintf("%s forecast %d", metrics.Titles[p.model], year), p.scenario), Topic: catalog.Forecast,
		Year: year, Since: j.history.Origin(), Model: p.model, Scenario: p.scenario.Name, Verdict: j.metrics.Verdict(p.model),
	}
	if p.model == metrics.Markov {
		asset.Description = ignoredDrivers(p.scenario)
	}
	return asset
}

// deadHeat is the ratio within which two figures of merit count as equal, as another seed moves one by about that much.
// The trees take a tie, since their final fit has one more map to learn history from than their backtest had.
const deadHeat = 1.02

// chooseForecast lists the better model's layers a second time, as the forecast to use.
func (j *job) chooseForecast() error {
	fitted := func(model string) bool {
		_, ok := j.item.Assets[fmt.Sprintf("%s-%d", model, j.spec.Forecast[0])]
		return ok
	}
	chosen := metrics.Boosted
	switch b := j.metrics.Backtest; {
	case !j.canForecast || !fitted(metrics.Markov) && !fitted(metrics.Boosted):
		return nil
	case !fitted(metrics.Boosted), b != nil && b.Models[metrics.Markov].FigureOfMerit > deadHeat*b.Models[metrics.Boosted].FigureOfMerit:
		chosen = metrics.Markov
	}
	j.metrics.Chosen = chosen
	for id, asset := range maps.Clone(j.item.Assets) {
		if rest, ok := strings.CutPrefix(id, chosen+"-"); ok && asset.Kind != "" {
			asset.Title = strings.Replace(asset.Title, metrics.Titles[chosen]+" forecast", "Forecast", 1)
			asset.MadeWith = "" // a later build chooses again
			j.item.Assets["forecast-"+rest] = asset
		}
	}
	return nil
}
