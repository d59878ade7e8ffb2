package sprawl

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/gp"
	"github.com/landcast-maps/landcast/models/score"
)

// The values in an Outlook's planes.
const (
	NoChance = math.MaxUint16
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

// outlook describes a year of this step, by which so many more cells are built on.
func (f *forecast) outlook(year int, cells float64) Outlook {
	shift := f.Kind.shiftFor(&f.open, cells)
	// Demand sets the intercept, so the doubt about demand is doubt about the intercept.
	doubt := shift - f.Kind.shiftFor(&f.open, cells*math.Exp(-f.demandSpread))
	o := Outlook{Year: year, Chances: make([]uint16, len(f.start)), Uncertainty: make([]uint8, len(f.start))}

	// Each strip of rows has its own ledger. Their number is fixed, so that the sums do not depend on the cores.
	var ledgers [32]ledger
	height, chances := f.history.Grid.Height, f.Kind.chancesAt(shift)
	models.Each(len(ledgers), func(i int) {
		ledgers[i] = f.fill(o, i*height/len(ledgers), (i+1)*height/len(ledgers), chances, doubt)
	})
	for _, strip := range ledgers[1:] {
		for zone, a := range strip {
			ledgers[0][zone].add(a)
		}
	}
	var expected float64
	o.Budget, expected = ledgers[0].budget(f.demandSpread, f.PatchCells)
	o.Cells = int(math.Round(expected))
	supplies, wanted := f.quotas.supplies(f.quotas.plan, year)
	o.supplies, o.Shortfall = supplies, max(int(wanted-f.expected-math.Ceil(floats.Sum(f.open[1:]))), 0)
	return o
}

// fill writes the rows from north up to south into an outlook's planes, and returns their accounts.
func (f *forecast) fill(o Outlook, north, south int, chances *byLevel, doubt float64) ledger {
	grid, zones, buildable := f.history.Grid, &f.history.Zones, Buildable(f.history.Legend).Flags()
	accounts, field := make(ledger, 1+len(zones.Names)), make([]gp.Marginal, grid.Width)
	for y := north; y < south; y++ {
		f.field.row(0, y, field)
		for x := range grid.Width {
			cell := y*grid.Width + x
			if buildable[f.start[cell]] == 0 {
				o.Chances[cell], o.Uncertainty[cell] = NoChance, models.NoUncertainty
				continue
			}
			if f.levels[cell] == 0 {
				continue
			}
			sofar := float64(f.sofar[cell]) * (1.0 / certain)
			chance, local := sofar+(1-sofar)*chances[f.levels[cell]], 0.0
			if o.Chances[cell] = uint16(chance*score.Steps + 0.5); o.Chances[cell] > 0 {
				o.Uncertainty[cell] = uint8(spreadOf(chance, field[x].Variance+doubt*doubt)/UncertaintyStep + 0.5)
				local = spreadOf(chance, field[x].Variance)
			}
			hectares := grid.HectaresAt(x, y)
			accounts[zones.Of(cell)].add(account{chance, hectares * chance, hectares, hectares * local})
		}
	}
	return accounts
}

// Tally counts what became of the cells that were seen to be open at a history's origin, and seen again on a later map.
// It also returns the hectares that were built on, in the region and then in each zone.
func (o Outlook) Tally(h models.History, later models.Observed) (*score.Tally, []float64) {
	var tally score.Tally
	hectares := make([]float64, 1+len(h.Zones.Names))
	seen, then, built := h.Newest().Cells(), later.Cells(), h.Legend.WithRole(models.Built).Flags()
	for cell, chance := range o.Chances {
		if chance == NoChance || seen[cell] == 0 || then[cell] == 0 {
			continue
		}
		grew := built[then[cell]] != 0
		tally[chance].Add(grew, 1)
		if grew {
			for _, zone := range h.Zones.Holding(cell) {
				hectares[zone] += h.Grid.Hectares(cell)
			}
		}
	}
	return &tally, hectares
}
