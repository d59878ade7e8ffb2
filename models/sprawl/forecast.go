package sprawl

import (
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/models/score"
)

// minStepYears keeps yearly maps from making a long forecast take dozens of steps.
const minStepYears = 4

// certain is a cumulative chance of 1, in units finer than those that are published.
const certain = 6 * score.Steps

// forecast is a forecast under way. It moves in steps of the length that the model was fitted to.
type forecast struct {
	*Model
	history models.History
	quotas  *quotas
	scene   *features.Scene
	start   []uint8
	// demandSpread is that of all change, unless demand has missed building by more.
	demandSpread float64
	// sofar holds each cell's chance of being built on before this step, and expected their sum in cells.
	sofar    []uint16
	expected float64
	// levels, field and open describe this step. open counts the cells that are expected to be still open.
	levels []uint16
	field  lattice
	open   byLevel
}

// Forecast emits an outlook for each of the years, which ascend and lie after the history's origin.
// A year's outlook does not depend on which other years are asked for.
func (m *Model) Forecast(h models.History, trend demand.Trend, years []int, scenario models.Scenario, emit func(Outlook) error) error {
	quotas, err := newQuotas(h, trend, scenario)
	if err != nil {
		return err
	}
	f := &forecast{
		Model: m, history: h, quotas: quotas, scene: features.SceneAt(h), start: quotas.plan.Start.Cells,
		demandSpread: max(trend.Spread, m.DemandMiss), sofar: make([]uint16, h.Grid.Len()), levels: make([]uint16, h.Grid.Len()),
	}
	f.scene.Drivers = scenario.Replace(f.scene.Drivers)
	growth, step := observedGrowth(h, f.scene), max(m.Years, minStepYears)
	for now := h.Origin(); ; now += step {
		if err := f.rank(growth, now, now+step); err != nil {
			return err
		}
		f.scene.Before = nil // later steps look at simulated growth
		for ; len(years) > 0 && years[0] <= now+step; years = years[1:] {
			if err := emit(f.outlook(years[0], f.due(now, years[0]))); err != nil {
				return err
			}
		}
		if len(years) == 0 {
			return nil
		}
		before := f.simulate()
		f.advance(f.due(now, now+step))
		growth = simulatedGrowth(h.Grid, before, f.simulate(), step)
	}
}

// due is how many cells are to be built on from the start of a step to a year in it. Land once built on stays so.
func (f *forecast) due(start, year int) (cells float64) {
	for y := start + 1; y <= year; y++ {
		cells = max(cells, f.quotas.cells(y)-f.expected)
	}
	return cells
}

// advance ends a step in which so many cells are built on.
func (f *forecast) advance(cells float64) {
	chances, sum := f.Kind.chancesAt(f.Kind.shiftFor(&f.open, cells)), 0
	for cell, level := range f.levels {
		f.sofar[cell] += uint16(float64(certain-f.sofar[cell])*chances[level] + 0.5)
		sum += int(f.sofar[cell])
	}
	f.expected = float64(sum) / certain
}
