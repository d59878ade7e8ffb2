package sprawl

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// growth is the built land at the start of a step: what was observed, or several simulated runs.
type growth struct {
	scene      *features.Scene
	runs       []town
	builtInAny features.Subject
	simulated  bool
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

// simulate draws the land at the end of a step of so many years, from the chances so far.
func (g growth) simulate(f *forecast, years int) growth {
	grid, before := f.history.Grid, g.scene.Now
	if !g.simulated {
		before = Footprint(before, f.history.Legend)
		for cell, land := range before {
			before[cell] = [...]uint8{Open: hasData, Built: 2*hasData - 1}[land]
		}
	}
	next := growth{scene: &features.Scene{Grid: grid, Now: slices.Clone(before), Before: before}, simulated: true}
	lots := f.lottery(grid)
	for cell, chance := range f.sofar {
		if chance == 0 {
			continue
		}
		for run := range runCount {
			if lots.draw(cell, run)*certain < float64(chance) {
				next.scene.Now[cell] |= 1 << run
			}
		}
	}
	next.builtInAny.Is = withAny(hasData - 1)
	for run := range runCount {
		t := newTown(withAny(1<<run), withAny(hasData))
		t.years = float64(years)
		next.runs = append(next.runs, t)
	}
	return next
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
