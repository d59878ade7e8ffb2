package hazard

import (
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// Local demand gives each place the amount of change that the square around it showed in the last interval.
// Handing out quotas square by square would leave seams. Instead each square finds the bar that just so many of its
// cells clear, and the bars are interpolated: a cell's score is its chance divided by the bar where it lies.

const (
	// localMetres is the side of that square, which is three tracts wide.
	localMetres = 12_000
	// barShift coarsens grades to eight in each doubling of the chance.
	barShift = 8
)

// tracts divides a grid into squares.
type tracts struct{ side, columns, rows int }

func (p tracts) of(w models.Window, spot models.Spot) int {
	x, y := spot.XY()
	return (w.Y+y)/p.side*p.columns + (w.X+x)/p.side
}

// around lists a tract and its neighbours.
func (p tracts) around(tract int) (near []int) {
	column, row := tract%p.columns, tract/p.columns
	for y := max(row-1, 0); y < min(row+2, p.rows); y++ {
		for x := max(column-1, 0); x < min(column+2, p.columns); x++ {
			near = append(near, y*p.columns+x)
		}
	}
	return near
}

// bar is one transition's bar, by tract.
type bar struct {
	tracts
	// lately counts the cells that made the transition in the last interval, and histograms the cells that could now.
	lately     []int
	histograms [][grades >> barShift]int32
	heights    []float32
}

// localBars holds the bars of the transitions that are frequent enough to have a local trend.
type localBars struct{ byTransition [][]*bar }

func (l *localBars) of(from, to int) *bar {
	if l == nil {
		return nil
	}
	return l.byTransition[from][to]
}

func (o *Outlook) localBars(quotas models.Table[int]) (*localBars, error) {
	grid := o.history.Grid
	side := max(int(localMetres/3/grid.CellHeight), 64)
	layout := tracts{side, (grid.Width + side - 1) / side, (grid.Height + side - 1) / side}
	l := &localBars{make([][]*bar, len(quotas))}
	for from, row := range quotas {
		l.byTransition[from] = make([]*bar, len(row))
		for to, quota := range row {
			if n := layout.columns * layout.rows; to != from && quota*50 > quotas.Changed() {
				l.byTransition[from][to] = &bar{tracts: layout, lately: make([]int, n), histograms: make([][grades >> barShift]int32, n)}
			}
		}
	}
	before, after := Spaced(o.history, o.model.Horizon).Previous().Cells(), o.history.Newest().Cells()
	models.EachDifference(before, after, func(cell int) {
		if b := l.byTransition[before[cell]][after[cell]]; b != nil {
			b.lately[cell/grid.Width/side*layout.columns+cell%grid.Width/side]++
		}
	})
	if err := l.tally(o); err != nil {
		return nil, err
	}
	for from, row := range l.byTransition {
		for to, b := range row {
			if b != nil {
				b.raise(quotas[from][to])
			}
		}
	}
	return l, nil
}

func (l *localBars) tally(o *Outlook) error {
	var mu sync.Mutex
	return o.history.Grid.EachWindow(func(w models.Window) error {
		parts, err := o.window(w)
		mu.Lock()
		defer mu.Unlock()
		for _, p := range parts {
			for k, to := range p.Outcomes {
				if b := l.of(p.from(), to); b != nil {
					for site, grade := range p.grades[k] {
						b.histograms[b.of(w, p.sites[site])][grade>>barShift] += int32(p.cellsPerSite())
					}
				}
			}
		}
		return err
	})
}

// raise sets each tract's bar so that the cells around it that clear it number its share of the quota.
func (b *bar) raise(quota int) {
	total := 1
	for _, cells := range b.lately {
		total += cells
	}
	for tract := range b.lately {
		near, wanted := b.around(tract), 0.0
		for _, other := range near {
			wanted += float64(b.lately[other]) * float64(quota) / float64(total)
		}
		level := int(gradeOf(1) >> barShift)
		for wanted > 0 && level > 0 {
			level--
			for _, other := range near {
				wanted -= float64(b.histograms[other][level])
			}
		}
		b.heights = append(b.heights, float32(level<<barShift))
	}
	b.lately, b.histograms = nil, nil
}

// at interpolates the bar between the centres of the tracts, in grades, and returns it as a chance.
func (b *bar) at(w models.Window, spot models.Spot) float32 {
	between := func(cell, count int) (low, high int, share float32) {
		position := min(max((float32(cell)+0.5)/float32(b.side)-0.5, 0), float32(count-1))
		return int(position), min(int(position)+1, count-1), position - float32(int(position))
	}
	x, y := spot.XY()
	west, east, u := between(w.X+x, b.columns)
	north, south, v := between(w.Y+y, b.rows)
	along := func(row int) float32 { return b.heights[row*b.columns+west]*(1-u) + b.heights[row*b.columns+east]*u }
	return grade(along(north)*(1-v) + along(south)*v).chance()
}
