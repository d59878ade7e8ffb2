package sprawl

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/models/gp"
	"github.com/landcast-maps/landcast/models/score"
)

// The values in an Outlook's planes.
const (
	NoChance      = math.MaxUint16
	NoUncertainty = math.MaxUint8
	// UncertaintyStep is the standard deviation that 1 stands for.
	UncertaintyStep = 0.002
)

// Outlook is the forecast of one year. The receiver may keep its planes.
type Outlook struct {
	Year int
	// Chances holds each cell's chance of being built on by then, up to score.Steps. Uncertainty is its standard deviation.
	// Neither has a value on built land, on water or outside the region.
	Chances     []uint16
	Uncertainty []uint8
	// Cells is how many cells are expected to be built on, and Shortfall how many more demand asked for.
	Cells, Shortfall int
	Budget
	supplies []supply
}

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
		for ; len(years) > 0 && years[0] <= now+step; years = years[1:] {
			if err := emit(f.outlook(years[0], f.due(now, years[0]))); err != nil {
				return err
			}
		}
		if len(years) == 0 {
			return nil
		}
		f.advance(f.due(now, now+step))
		growth = growth.simulate(f, step)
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

// outlook describes a year of this step, by which so many more cells are built on.
func (f *forecast) outlook(year int, cells float64) Outlook {
	grid, buildable := f.history.Grid, Buildable(f.history.Legend).Flags()
	shift := f.Kind.shiftFor(&f.open, cells)
	chances := f.Kind.chancesAt(shift)
	// Demand sets the intercept, so the doubt about demand is doubt about the intercept.
	doubt := shift - f.Kind.shiftFor(&f.open, cells*math.Exp(-f.demandSpread))
	o := Outlook{Year: year, Chances: make([]uint16, grid.Len()), Uncertainty: make([]uint8, grid.Len())}
	ledger := newLedger(f.history.Zones)
	var buffer [models.SpanWidth]gp.Marginal
	grid.EachSpan(func(first, end int, hectares float64) {
		var field []gp.Marginal // most spans of a wild region never need it
		for cell := first; cell < end; cell++ {
			if buildable[f.start[cell]] == 0 {
				o.Chances[cell], o.Uncertainty[cell] = NoChance, NoUncertainty
				continue
			}
			if f.levels[cell] == 0 {
				continue
			}
			sofar := float64(f.sofar[cell]) * (1.0 / certain)
			chance, local := sofar+(1-sofar)*chances[f.levels[cell]], 0.0
			if o.Chances[cell] = uint16(chance*score.Steps + 0.5); o.Chances[cell] > 0 {
				if field == nil {
					field = buffer[:end-first]
					f.field.row(first%grid.Width, first/grid.Width, field)
				}
				variance := field[cell-first].Variance
				o.Uncertainty[cell] = uint8(spreadOf(chance, variance+doubt*doubt)/UncertaintyStep + 0.5)
				local = spreadOf(chance, variance)
			}
			ledger.add(cell, hectares, chance, local)
		}
	})
	var expected float64
	o.Budget, expected = ledger.budget(f.demandSpread, f.PatchCells)
	o.Cells = int(math.Round(expected))
	supplies, wanted := f.quotas.supplies(f.quotas.plan, year)
	o.supplies, o.Shortfall = supplies, max(int(wanted-f.expected-math.Ceil(floats.Sum(f.open[1:]))), 0)
	return o
}

// Tally counts what became of the cells that were seen to be open at a history's origin, and seen again on a later map.
// It also returns the hectares that were built on, in the region and then in each zone.
func (o Outlook) Tally(h models.History, later models.Map) (*score.Tally, []float64) {
	var tally score.Tally
	hectares := make([]float64, 1+len(h.Zones.Names))
	seen, built := h.Newest().Cells, h.Legend.WithRole(models.Built).Flags()
	for cell, chance := range o.Chances {
		if chance == NoChance || seen[cell] == 0 || later.Cells[cell] == 0 {
			continue
		}
		grew := built[later.Cells[cell]] != 0
		tally[chance].Add(grew, 1)
		if grew {
			for _, zone := range h.Zones.Holding(cell) {
				hectares[zone] += h.Grid.Hectares(cell)
			}
		}
	}
	return &tally, hectares
}
