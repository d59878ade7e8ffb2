package sprawl

import (
	"math"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// growth is the built land at the start of a step: what was observed, or several simulated runs.
type growth struct {
	scene      *features.Scene
	runs       []town
	builtInAny features.Subject
}

// A simulated scene holds all its runs in one byte a cell: a bit for each run in which the cell is built, under hasData.
const (
	runCount = 4
	hasData  = 1 << runCount
)

func observedGrowth(h models.History, scene *features.Scene) growth {
	t := townOf(h)
	return growth{scene: scene, runs: []town{t}, builtInAny: t.built}
}

// simulatedGrowth describes two results of simulate that lie so many years apart.
func simulatedGrowth(grid models.Grid, before, now []uint8, years int) growth {
	g := growth{scene: &features.Scene{Grid: grid, Now: now, Before: before}, builtInAny: features.Subject{Is: withAny(hasData - 1)}}
	for run := range runCount {
		t := newTown(withAny(1<<run), withAny(hasData))
		t.years = float64(years)
		g.runs = append(g.runs, t)
	}
	return g
}

// simulate draws every run's land from the chances so far. A cell keeps its lots, so what is built stays so as chances rise.
func (f *forecast) simulate() []uint8 {
	grid := f.history.Grid
	land, lots := Footprint(f.scene.Now, f.history.Legend), f.lottery(grid)
	models.Each(grid.Height, func(y int) {
		for cell := y * grid.Width; cell < (y+1)*grid.Width; cell++ {
			land[cell] = [...]uint8{Open: hasData, Built: 2*hasData - 1}[land[cell]]
			for run := 0; run < runCount && f.sofar[cell] > 0; run++ {
				if lots.draw(cell, run)*certain < float64(f.sofar[cell]) {
					land[cell] |= 1 << run
				}
			}
		}
	})
	return land
}

// lottery gives cells their luck a square at a time, because land is built on in patches.
type lottery struct{ width, side int }

func (m *Model) lottery(grid models.Grid) lottery {
	return lottery{grid.Width, int(math.Round(math.Sqrt(m.PatchCells)))}
}

// draw returns a number between 0 and 1. Each run lays the squares differently.
func (l lottery) draw(cell, run int) float64 {
	square := (cell/l.width+run)/l.side*(l.width+run) + (cell%l.width+run)/l.side
	return (float64(models.Hash(square, uint32(run+1))) + 0.5) / (1 << 32)
}

// withAny returns the values of a simulated scene that have any of the bits.
func withAny(bits uint8) (set models.ClassSet) {
	for value := range 256 {
		if uint8(value)&bits != 0 {
			set.Add(value)
		}
	}
	return set
}
