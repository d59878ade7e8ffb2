package build

import (
	"fmt"
	"strings"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
)

// How a scenario's map can differ from the trend's in one cell.
const (
	spared uint8 = iota + 1
	taken
	redirected
)

var differenceLegend = models.Legend{
	{Name: "saved", Title: "Saved: changes only under the trend", Code: int(spared), Color: "#0072b2"},
	{Name: "displaced-or-lost", Title: "Displaced or lost: changes only under the scenario", Code: int(taken), Color: "#d55e00"},
	{Name: "other-class", Title: "Changes under both, to different classes", Code: int(redirected), Color: "#f0e442"},
}

// openScenarios refuses an impossible scenario, before any model has run.
func (j *job) openScenarios() error {
	for _, scenario := range j.region.Scenarios {
		j.metrics.Scenarios = append(j.metrics.Scenarios, metrics.Scenario{Name: scenario.Name, Title: scenario.Title})
	}
	return j.region.CheckScenarios(j.trend)
}

// writeDifference publishes where, and by how much, a model's forecast under a scenario departs from its trend.
func (j *job) writeDifference(p *projection, year int, trend, forecast []uint8) {
	cells, effect := compareWithTrend(j.history, trend, forecast)
	effect.Model, effect.Year = p.model, year
	p.Effects = append(p.Effects, effect)

	asset := j.forecastAsset(p, year)
	asset.Title += ": difference from the trend"
	asset.Description = strings.TrimSpace("Where the scenario's forecast differs from the trend's. " + asset.Description)
	j.writeClasses(under(fmt.Sprintf("%s-%d-difference", p.model, year), p.scenario), asset, differenceLegend, cells)
}

// compareWithTrend returns the difference of two forecasts of one year, as a map and in hectares.
func compareWithTrend(h models.History, trend, scenario []uint8) ([]uint8, metrics.Effect) {
	start, cells := h.Start().Cells, make([]uint8, len(trend))
	// The first row of balances is the whole region's, and the rest are the zones'.
	balances := make([][]metrics.Balance, len(h.Zones.Names)+1)
	for zone := range balances {
		balances[zone] = make([]metrics.Balance, len(h.Legend))
	}
	models.EachDifference(trend, scenario, func(cell int) {
		was, hectares := start[cell], h.Grid.Hectares(cell)
		switch was {
		case scenario[cell]:
			cells[cell] = spared
		case trend[cell]:
			cells[cell] = taken
		default:
			cells[cell] = redirected
		}
		for _, zone := range h.Zones.Holding(cell) {
			classes := balances[zone]
			classes[scenario[cell]-1].Net += hectares
			classes[trend[cell]-1].Net -= hectares
			switch cells[cell] {
			case spared:
				classes[was-1].Saved += hectares
			case taken:
				classes[was-1].Lost += hectares
			}
		}
	})
	splitDisplaced(balances)
	return cells, metrics.Effect{Classes: balances[0], ByZone: balances[1:]}
}

// splitDisplaced counts a class's losses as displaced as far as the whole region saved as much of it.
// No one can say which of two lost cells took a saved cell's change, so every zone is split in the same proportion.
func splitDisplaced(balances [][]metrics.Balance) {
	for class, whole := range balances[0] {
		if whole.Lost == 0 {
			continue
		}
		for _, classes := range balances {
			b := &classes[class]
			b.Displaced = b.Lost * min(whole.Saved/whole.Lost, 1)
			b.Lost -= b.Displaced
		}
	}
}

// writeScenarioTable publishes the hectares that each scenario saves, displaces and loses.
func (j *job) writeScenarioTable() error {
	m := j.metrics
	if len(m.Scenarios) == 0 {
		return nil
	}
	rows := [][]any{{"scenario", "source", "year", "zone", "class", "saved_hectares", "displaced_hectares", "lost_hectares", "net_hectares"}}
	zones := append([]string{""}, m.Zones...)
	for _, scenario := range m.Scenarios {
		for _, e := range scenario.Effects {
			for zone, classes := range append([][]metrics.Balance{e.Classes}, e.ByZone...) {
				for i, b := range classes {
					rows = append(rows, []any{scenario.Name, e.Model, e.Year, zones[zone], m.Classes[i].Name, b.Saved, b.Displaced, b.Lost, b.Net})
				}
			}
		}
	}
	return j.writeCSV("scenarios", "Hectares saved, displaced and lost by each scenario", rows)
}
