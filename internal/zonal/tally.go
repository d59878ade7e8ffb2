package zonal

import (
	"context"
	"image"
	"math"
	"sort"
	"sync"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
)

// Tally is what an area holds of a raster. Cells with no data are left out of it.
type Tally struct {
	// Hectares is indexed by bin.
	Hectares [256]float64
	// Weighted is the sum of each cell's value times its hectares.
	Weighted float64
}

type block = [models.Side * models.Side]float64

var blocks = sync.Pool{New: func() any { return new(block) }}

// Tally sorts the area's cells into bins by value, on the raster's full grid.
func (a Area) Tally(ctx context.Context, source *raster.Pyramid, bin func(value float64) uint8) (*Tally, error) {
	ground, err := source.Grid.Ground()
	if err != nil {
		return nil, err
	}
	// Each window has its own tally, so that the sums do not depend on which finishes first.
	tallies := make([]*Tally, len(ground.Windows()))
	err = ground.EachWindow(func(w models.Window) error {
		if ctx.Err() != nil || !a.meets(w) {
			return ctx.Err()
		}
		values := blocks.Get().(*block)
		defer blocks.Put(values)
		if err := source.Read(0, image.Rect(w.X, w.Y, w.X+w.Width, w.Y+w.Height), values[:]); err != nil {
			return err
		}
		tallies[w.Index] = a.tallyWindow(ground, w, values, bin)
		return nil
	})
	total := &Tally{}
	for _, tally := range tallies {
		if tally != nil {
			total.Weighted += tally.Weighted
			for i, hectares := range tally.Hectares {
				total.Hectares[i] += hectares
			}
		}
	}
	return total, err
}

// runsIn returns the runs of a window's row y that reach into the window.
func (a Area) runsIn(w models.Window, y int) []run {
	runs := a[w.Y+y]
	runs = runs[sort.Search(len(runs), func(i int) bool { return runs[i].end > w.X }):]
	return runs[:sort.Search(len(runs), func(i int) bool { return runs[i].first >= w.X+w.Width })]
}

func (a Area) meets(w models.Window) bool {
	for y := range w.Height {
		if len(a.runsIn(w, y)) > 0 {
			return true
		}
	}
	return false
}

func (a Area) tallyWindow(ground models.Grid, w models.Window, values *block, bin func(float64) uint8) *Tally {
	tally := &Tally{}
	for y := range w.Height {
		for _, r := range a.runsIn(w, y) {
			for x, end := max(r.first-w.X, 0), min(r.end-w.X, w.Width); x < end; {
				stop := min(end, (x/models.SpanWidth+1)*models.SpanWidth)
				tally.add(values[y*w.Width:][x:stop], ground.Hectares(w.Cell(models.SpotAt(x, y))), bin)
				x = stop
			}
		}
	}
	return tally
}

// add counts cells of one size, a stretch of equal values at a time. NaN and the infinities are no data.
func (t *Tally) add(values []float64, cellHectares float64, bin func(float64) uint8) {
	for first := 0; first < len(values); {
		value, end := values[first], first+1
		for end < len(values) && math.Float64bits(values[end]) == math.Float64bits(value) {
			end++
		}
		if hectares := float64(end-first) * cellHectares; math.Abs(value) <= math.MaxFloat64 {
			t.Hectares[bin(value)] += hectares
			t.Weighted += value * hectares
		}
		first = end
	}
}
