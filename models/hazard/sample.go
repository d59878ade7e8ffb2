package hazard

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// Spaced thins a history to the maps that lie about horizon years apart, counting back from its origin.
func Spaced(h models.History, horizon int) models.History {
	kept := []models.Observed{h.Newest()}
	for i := len(h.Maps) - 2; i >= 0; i-- {
		due := kept[len(kept)-1].Year - horizon
		late := h.Maps[i].Year - due
		if i > 0 && late <= due-h.Maps[i-1].Year || i == 0 && (2*late <= horizon || len(kept) == 1) {
			kept = append(kept, h.Maps[i])
		}
	}
	slices.Reverse(kept)
	h.Maps = kept
	return h
}

// lastInterval is the years between the two newest maps, or 0 if there is only one.
func lastInterval(h models.History) int { return h.Origin() - h.Maps[max(len(h.Maps)-2, 0)].Year }

// period is an interval to learn from or to test on.
type period struct {
	// known is the history up to the interval's start.
	known models.History
	after models.Observed
	// counts leaves out built land that seemed to revert, unless the region allows that.
	counts models.Table[int]
}

func newPeriod(known models.History, after models.Observed) period {
	p := period{known, after, models.CrossTabulate(known.Newest().Cells(), after.Cells(), len(known.Legend))}
	built := known.Legend.WithRole(models.Built)
	for _, from := range built.Numbers() {
		for to := range p.counts {
			if !built.Has(to) && !known.BuiltReverts {
				p.counts[from][to] = 0
			}
		}
	}
	return p
}

// trainingPeriods returns the latest intervals that all have the features of the last: history, and its dated drivers.
func trainingPeriods(h models.History) (periods []period) {
	const most = 2
	for len(h.Maps) > 1 && len(periods) < most {
		known, after := h.HoldOut()
		if len(periods) > 0 && (len(known.Maps) == 1 || len(known.CurrentDrivers()) < len(periods[0].known.CurrentDrivers())) {
			break
		}
		periods, h = slices.Insert(periods, 0, newPeriod(known, after)), known
	}
	return periods
}

// observation is a sampled cell and its fate. Its weight is the inverse of its chance of being drawn.
type observation struct {
	cell     int32
	weight   float32
	from, to uint8
}

// draw samples about so many of the cells of the given classes. Change is rare, so it gets a third of the sample.
// Most of the rest goes to stable cells near an edge, which are the hard ones to tell from it.
func (p period) draw(classes models.ClassSet, size float64, seed uint32) []observation {
	before, after, interior := p.known.Newest().Cells(), p.after.Cells(), len(p.counts)
	strata := markInterior(p.known.Grid, p.known.Newest().Context(), after, uint8(interior))
	counts, chance := models.CrossTabulate(before, strata, interior), models.NewTable[float64](interior)
	claim := func(class int) float64 { return math.Sqrt(float64(p.counts.Lost(class) + 1)) }
	claims := 0.0
	for _, from := range classes.Numbers() {
		claims += claim(from)
	}
	for _, from := range classes.Numbers() {
		rows, roots := size*claim(from)/claims, 0.0
		for to, cells := range p.counts[from] {
			if to != from {
				roots += math.Sqrt(float64(cells))
			}
		}
		for to, cells := range p.counts[from] {
			if cells > 0 && to != from {
				chance[from][to] = rows / 3 / roots / math.Sqrt(float64(cells))
			}
		}
		stable := rows - min(rows/3, float64(p.counts.Lost(from)))
		edge := min(stable*2/3, float64(counts[from][from]))
		chance[from][interior] = (stable - edge) / float64(max(counts[from][interior], 1))
		chance[from][from] = max(edge, stable-float64(counts[from][interior])) / float64(max(counts[from][from], 1))
	}
	sample := features.Draw(before, strata, chance, seed)
	observations := make([]observation, len(sample.Cells))
	for i, cell := range sample.Cells {
		observations[i] = observation{cell, sample.Weights[i], before[cell], after[cell]}
	}
	return observations
}

// markInterior returns a copy of after in which the cells that stayed, and had only their own class
// for two cells in each direction, hold the mark.
func markInterior(grid models.Grid, before, after []uint8, mark uint8) []uint8 {
	strata, w := slices.Clone(after), grid.Width
	for i := 2 * w; i < len(before)-2*w; i++ {
		c := before[i]
		if c != 0 && (after[i]^c)|(before[i-1]^c)|(before[i+1]^c)|(before[i-2]^c)|(before[i+2]^c)|(before[i-w]^c)|(before[i+w]^c)|(before[i-2*w]^c)|(before[i+2*w]^c) == 0 {
			strata[i] = mark
		}
	}
	return strata
}

func cellsOf(observations []observation) []int32 {
	cells := make([]int32, len(observations))
	for i, o := range observations {
		cells[i] = o.cell
	}
	return cells
}
