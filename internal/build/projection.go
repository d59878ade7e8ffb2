package build

import (
	"crypto/subtle"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
)

// projection is the figures of one model's forecasts under one scenario. It is stored, so that a later build
// runs only the scenarios that are new or have changed.
type projection struct {
	Areas       []metrics.Areas       `json:"areas,omitempty"`
	Transitions []metrics.Transitions `json:"transitions,omitempty"`
	Patches     *metrics.Patches      `json:"patches,omitempty"`
	Budgets     []metrics.Budget      `json:"budgets,omitempty"`
	Indicators  []metrics.Indicators  `json:"indicators,omitempty"`
	Effects     []metrics.Effect      `json:"effects,omitempty"`
	Notes       []string              `json:"notes,omitempty"`
	// Changes holds the trend's maps by year, for scenarios to be compared with: each XOR the starting map, compressed.
	Changes map[int][]byte `json:"changes,omitempty"`

	model    string
	scenario models.Scenario
	// trend is the same model's projection of the trend, or nil if this is that.
	trend *projection
}

// project has a model forecast the trend and then every scenario, unless the published build holds that forecast.
func (j *job) project(model string, forecast func(*projection) error) error {
	var trend *projection
	for i, scenario := range append([]models.Scenario{{}}, j.region.Scenarios...) {
		title := titleUnder(metrics.Titles[model]+": working figures of the forecast", scenario)
		p, err := once(j, under("figures-"+model, scenario), title, j.id.forecasts[scenario.Name], func() (*projection, error) {
			p := &projection{Changes: map[int][]byte{}, model: model, scenario: scenario, trend: trend}
			return p, forecast(p)
		})
		if err != nil {
			return err
		}
		if j.record(p); i == 0 {
			trend = p
		} else {
			j.metrics.Scenarios[i-1].Effects = append(j.metrics.Scenarios[i-1].Effects, p.Effects...)
		}
	}
	return nil
}

func (j *job) record(p *projection) {
	m := j.metrics
	m.Areas, m.Transitions, m.Notes = append(m.Areas, p.Areas...), append(m.Transitions, p.Transitions...), append(m.Notes, p.Notes...)
	if p.Patches != nil {
		m.Ensemble.SimulatedPatches = *p.Patches
	}
	if p.Budgets != nil {
		m.Sprawl.Budgets, m.Sprawl.Indicators = append(m.Sprawl.Budgets, p.Budgets...), append(m.Sprawl.Indicators, p.Indicators...)
	}
}

// compare keeps a map of the trend, and publishes how a scenario's differs from it.
func (j *job) compare(p *projection, year int, cells []uint8) error {
	plane := make([]uint8, len(cells))
	if p.trend == nil {
		subtle.XORBytes(plane, cells, j.start.Cells)
		p.Changes[year] = slices.Clone(s2.EncodeSnappy(nil, plane))
		return nil
	}
	if _, err := s2.Decode(plane, p.trend.Changes[year]); err != nil {
		return err
	}
	subtle.XORBytes(plane, plane, j.start.Cells)
	j.writeDifference(p, year, plane, cells)
	return nil
}

// noteShortfall records demand that found no place in a layer.
func (p *projection) noteShortfall(id, format string, args ...any) {
	p.Notes = append(p.Notes, under(id, p.scenario)+": "+fmt.Sprintf(format, args...))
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
