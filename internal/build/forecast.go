package build

import (
	"fmt"
	"maps"
	"strings"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// scenarios lists the trend, and then every departure from it.
func (j *job) scenarios() []models.Scenario {
	return append([]models.Scenario{{}}, j.region.Scenarios...)
}

// under returns a layer's id under a scenario.
func under(id string, scenario models.Scenario) string {
	return strings.TrimSuffix(id+"."+scenario.Name, ".")
}

// forecast publishes a model's maps of every forecast year, under every scenario.
func (j *job) forecast(name string, model models.Forecaster) error {
	for _, scenario := range j.scenarios() {
		err := model.Forecast(j.spec.Forecast, scenario, func(f models.Forecast) error {
			j.writeForecast(name, scenario, f)
			return j.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) writeForecast(name string, scenario models.Scenario, f models.Forecast) {
	areas := j.areasOf(f.Cells)
	areas.Year, areas.Model, areas.Scenario = f.Year, name, scenario.Name
	transitions := j.transitionsOf(j.history.Start(), models.Map{Year: f.Year, Cells: f.Cells})
	transitions.Model, transitions.Scenario = name, scenario.Name
	j.metrics.Areas, j.metrics.Transitions = append(j.metrics.Areas, areas), append(j.metrics.Transitions, transitions)

	id := fmt.Sprintf("%s-%d", name, f.Year)
	if lacking := f.Shortfall.Changed(); lacking > 0 {
		j.note("%s: %d cells of the demand found no land that may change.", under(id, scenario), lacking)
	}
	asset := catalog.Asset{
		Title: fmt.Sprintf("%s forecast %d", metrics.Titles[name], f.Year), Topic: catalog.Forecast,
		Year: f.Year, Since: j.history.Origin(), Model: name, Scenario: scenario.Name, Verdict: j.metrics.Verdict(name),
	}
	j.writeClasses(under(id, scenario), asset, j.history.Legend, f.Cells)
	if f.Uncertainty != nil {
		asset.Title, asset.Kind, asset.Topic = asset.Title+": uncertainty", styles.Uncertainty, catalog.Trust
		writeNumbers(j, under(id+"-uncertainty", scenario), asset, f.Uncertainty, 1.0/models.MaxUncertainty, 0)
	}
}

// chooseForecast lists the better model's layers a second time, as the forecast to use.
func (j *job) chooseForecast() error {
	fitted := func(model string) bool {
		_, ok := j.item.Assets[fmt.Sprintf("%s-%d", model, j.spec.Forecast[0])]
		return ok
	}
	chosen := metrics.Boosted
	switch b := j.metrics.Backtest; {
	case !j.canForecast() || !fitted(metrics.Markov) && !fitted(metrics.Boosted):
		return nil
	case !fitted(metrics.Boosted), b != nil && b.Models[metrics.Markov].FigureOfMerit > b.Models[metrics.Boosted].FigureOfMerit:
		chosen = metrics.Markov
	}
	j.metrics.Chosen = chosen
	for id, asset := range maps.Clone(j.item.Assets) {
		if rest, ok := strings.CutPrefix(id, chosen+"-"); ok && asset.Kind != "" {
			asset.Title = strings.Replace(asset.Title, metrics.Titles[chosen]+" forecast", "Forecast", 1)
			j.list("forecast-"+rest, asset)
		}
	}
	return nil
}
