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

// titleUnder returns a layer's title under a scenario.
func titleUnder(title string, scenario models.Scenario) string {
	if scenario.Name == "" {
		return title
	}
	return title + ", " + scenario.Title
}

// forecast publishes a model's maps of every forecast year, under every scenario.
func (j *job) forecast(name string, model models.Forecaster) error {
	compare := j.comparer(name)
	for _, scenario := range j.scenarios() {
		err := model.Forecast(j.spec.Forecast, scenario, func(f models.Forecast) error {
			j.writeForecast(name, scenario, f)
			compare(scenario, f.Year, f.Cells)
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
	areas.Ranges = j.rangesOf(f.Ensemble, j.history)
	transitions := j.transitionsOf(j.history.Origin(), f.Year, j.start.Cells, f.Cells)
	transitions.Model, transitions.Scenario = name, scenario.Name
	j.metrics.Areas, j.metrics.Transitions = append(j.metrics.Areas, areas), append(j.metrics.Transitions, transitions)

	id := fmt.Sprintf("%s-%d", name, f.Year)
	j.noteShortfall(under(id, scenario), f.Shortfall)
	asset := j.forecastAsset(name, scenario, f.Year)
	j.writeClasses(under(id, scenario), asset, j.history.Legend, f.Cells)
	if f.Uncertainty != nil {
		asset.Title, asset.Kind, asset.Topic = asset.Title+": uncertainty", styles.Uncertainty, catalog.Trust
		writeNumbers(j, under(id+"-uncertainty", scenario), asset, f.Uncertainty, 1.0/models.MaxUncertainty, 0)
	}
}

func (j *job) noteShortfall(id string, shortfall models.Table[int]) {
	var lacks []string
	for from, row := range shortfall {
		for to, cells := range row {
			if legend := j.history.Legend; cells > 0 {
				lacks = append(lacks, fmt.Sprintf("%d from %s to %s", cells, legend.Class(from).Name, legend.Class(to).Name))
			}
		}
	}
	if lacks != nil {
		j.note("%s: some cells of the demand found no land that may change: %s.", id, strings.Join(lacks, ", "))
	}
}

func (j *job) forecastAsset(name string, scenario models.Scenario, year int) catalog.Asset {
	asset := catalog.Asset{
		Title: titleUnder(fmt.Sprintf("%s forecast %d", metrics.Titles[name], year), scenario), Topic: catalog.Forecast,
		Year: year, Since: j.history.Origin(), Model: name, Scenario: scenario.Name, Verdict: j.metrics.Verdict(name),
	}
	if name == metrics.Markov {
		asset.Description = ignoredDrivers(scenario)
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
	case !j.canForecast() || !fitted(metrics.Markov) && !fitted(metrics.Boosted):
		return nil
	case !fitted(metrics.Boosted), b != nil && b.Models[metrics.Markov].FigureOfMerit > deadHeat*b.Models[metrics.Boosted].FigureOfMerit:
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
