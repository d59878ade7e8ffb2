package build

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/markov"
)

// rangesOf returns the 10 to 90 % range of each area over the runs of an ensemble that set out from a history.
func (j *job) rangesOf(ensemble *models.Ensemble, h models.History) *metrics.Ranges {
	if ensemble == nil {
		return nil
	}
	var ranges [][]metrics.Range
	gains := make([]float64, len(ensemble.Gains))
	for zone, start := range wholeAndZones(j.areasOf(h.Start().Cells)) {
		ranges = append(ranges, make([]metrics.Range, len(start)))
		for i, hectares := range start {
			for run := range gains {
				gains[run] = ensemble.Gains[run][zone][i+1]
			}
			slices.Sort(gains)
			for end, p := range []float64{0.1, 0.9} {
				ranges[zone][i][end] = max(hectares+stat.Quantile(p, stat.Empirical, gains, nil), 0)
			}
		}
	}
	return &metrics.Ranges{Hectares: ranges[0], ByZone: ranges[1:]}
}

func wholeAndZones(areas metrics.Areas) [][]float64 {
	return append([][]float64{areas.Hectares}, areas.ByZone...)
}

// scoreRanges counts the ranges of a blind forecast that held the true area.
func (j *job) scoreRanges(ensemble *models.Ensemble) (classes, zones *metrics.Coverage) {
	h := j.trial.history
	// A cell that either map lacks is taken to have stayed.
	truth, was, is := slices.Clone(h.Start().Cells), h.Newest().Cells(), j.trial.truth.Cells()
	models.EachDifference(was, is, func(cell int) {
		if was[cell] != 0 && is[cell] != 0 {
			truth[cell] = is[cell]
		}
	})
	ranges, before, after := j.rangesOf(ensemble, h), j.areasOf(h.Start().Cells), j.areasOf(truth)
	return coverage(ranges.Hectares, before.Hectares, after.Hectares),
		coverage(slices.Concat(ranges.ByZone...), slices.Concat(before.ByZone...), slices.Concat(after.ByZone...))
}

// coverage returns nil if no area changed or was forecast to.
func coverage(ranges []metrics.Range, before, after []float64) *metrics.Coverage {
	const rounding = 1e-4
	var c metrics.Coverage
	for i, r := range ranges {
		if max(math.Abs(r[0]-before[i]), math.Abs(r[1]-before[i]), math.Abs(after[i]-before[i])) < rounding {
			continue
		}
		c.Ranges++
		if r[0]-rounding <= after[i] && after[i] <= r[1]+rounding {
			c.Held++
		}
	}
	if c.Ranges == 0 {
		return nil
	}
	return &c
}

func describePatches(grid models.Grid, before, after []uint8) metrics.Patches {
	var hectares []float64
	for _, patch := range markov.ChangedPatches(grid, before, after) {
		hectares = append(hectares, float64(patch.Cells())*grid.Hectares(int(patch[0].First)))
	}
	if hectares == nil {
		return metrics.Patches{}
	}
	slices.Sort(hectares)
	return metrics.Patches{
		Count: len(hectares), MeanHectares: stat.Mean(hectares, nil),
		TypicalHectares: stat.Quantile(0.5, stat.Empirical, hectares, hectares), LargestHectares: floats.Max(hectares),
	}
}
