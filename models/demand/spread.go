package demand

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/landcast-maps/landcast/models"
)

// pace holds, for each interval, the logarithm of the share of the land that made some change in a year.
type pace []float64

func paceOf(intervals []Interval, count func(models.Table[float64]) (changed, of float64)) (p pace) {
	for _, interval := range intervals {
		changed, of := count(interval.Cells)
		p = append(p, math.Log((changed+1)/(of+1)/interval.Years))
	}
	return p
}

func anyChange(cells models.Table[float64]) (changed, of float64) {
	return cells.Changed(), cells.Total()
}

// misses sums the squared errors of foretelling each interval's pace from those before it.
func (p pace) misses(memory float64) (squares float64) {
	sum, weight := p[0], 1.0
	for _, next := range p[1:] {
		squares += (next - sum/weight) * (next - sum/weight)
		sum, weight = sum*memory+next, weight*memory+1
	}
	return squares
}

// spread is the size of such an error. A usual one counts as one more interval, so that two intervals
// that happen to agree do not promise certainty.
func (p pace) spread(memory, usual float64) float64 {
	return math.Sqrt((p.misses(memory) + usual*usual) / float64(len(p)))
}

// chooseMemory picks the weight of each interval relative to the next, by how well it would have foretold the
// past amounts of change: short for a region that is speeding up or slowing down, long for one that only wavers.
func chooseMemory(intervals []Interval) float64 {
	overall, memory := paceOf(intervals, anyChange), 0.4
	for _, candidate := range []float64{0.05, 0.7} {
		if overall.misses(candidate) < overall.misses(memory) {
			memory = candidate
		}
	}
	return memory
}

func spreadsOf(intervals []Interval, memory float64) (overall float64, each models.Table[float64]) {
	const (
		// Real regions show 0.1 to 0.4 for all change together, and more for a transition that is a small part of it.
		usualOverall, usualMinor = 0.25, 0.9
		// A transition that jumps more than this between intervals shows a change of mapping, not of the land.
		widest = 1
	)
	last := intervals[len(intervals)-1].Cells
	each = models.NewTable[float64](len(last) - 1)
	changed := last.Changed()
	for from, row := range each {
		for to := range row {
			if to == from {
				continue
			}
			own := paceOf(intervals, func(cells models.Table[float64]) (float64, float64) { return cells[from][to], cells.From(from) })
			usual := usualMinor + (usualOverall-usualMinor)*share(last[from][to], changed)
			row[to] = min(own.spread(memory, usual), widest)
		}
	}
	return paceOf(intervals, anyChange).spread(memory, usualOverall), each
}

// Factors gives each of so many runs a log-normal factor with a mean of 1 for each transition. One part of it is shared
// by all change, and rises from run to run. The rest is the pull of the new class less that of the old: a class that
// booms gains from all others and loses less to them, so the errors in its area add up and do not cancel.
func (t Trend) Factors(runs int) []models.Table[float64] {
	// Each part takes every one of the evenly spaced quantiles once, so that few runs span it well.
	deviate := func(rank int) float64 { return distuv.UnitNormal.Quantile((float64(rank) + 0.5) / float64(runs)) }
	pulls, random := make([][]int, len(t.spreads)), rand.New(rand.NewPCG(0, 0))
	for class := range pulls {
		pulls[class] = random.Perm(runs)
	}
	factors := make([]models.Table[float64], runs)
	for run := range factors {
		factors[run] = models.NewTable[float64](len(t.spreads) - 1)
		for from, row := range t.spreads {
			for to, spread := range row {
				spread = max(spread, t.Spread)
				own, pull := math.Sqrt(spread*spread-t.Spread*t.Spread), (deviate(pulls[to][run])-deviate(pulls[from][run]))/math.Sqrt2
				factors[run][from][to] = math.Exp(t.Spread*deviate(run) + own*pull - spread*spread/2)
			}
		}
	}
	return factors
}
