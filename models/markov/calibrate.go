package markov

import (
	"cmp"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// Neighbourhood is a distance-weighted window: a blend of three nested squares, so that near cells count most.
type Neighbourhood struct {
	Sides   [3]int     `json:"sides"`
	Weights [3]float32 `json:"weights"`
}

// candidates lists the neighbourhoods to try. The first wins ties, as where there was no change to learn from.
func candidates() []Neighbourhood {
	var all []Neighbourhood
	for _, sides := range [][3]int{{3, 7, 15}, {3, 5, 7}, {3, 7, 31}, {5, 15, 63}} {
		for _, fade := range []float32{1, 0.4, 2.5} {
			sum := 1 + fade + fade*fade
			all = append(all, Neighbourhood{sides, [3]float32{1 / sum, fade / sum, fade * fade / sum}})
		}
	}
	return all
}

var candidateSides = []int{3, 5, 7, 15, 31, 63}

// calibrate picks the neighbourhood that would have placed most of the last interval's change rightly.
func calibrate(h models.History) (Neighbourhood, error) {
	past, after := h.HoldOut()
	before, classes := past.Newest(), len(h.Legend)
	counts := models.CrossTabulate(before.Cells, after.Cells, classes)
	perClass := min(10_000, 1_000_000/(classes*classes))
	sample := features.Draw(before.Cells, after.Cells, features.Chances(counts, perClass, 4*perClass), 1)

	var shares []features.Feature
	for to := 1; to <= classes; to++ {
		for _, side := range candidateSides {
			shares = append(shares, features.Feature{Kind: features.Share, Subject: features.Subject{Is: models.Classes(to)}, Side: side})
		}
	}
	columns, err := features.SceneAt(past).Table(sample.Cells, shares)
	if err != nil {
		return Neighbourhood{}, err
	}
	rows := make([][]int, classes+1)
	for row, cell := range sample.Cells {
		rows[before.Cells[cell]] = append(rows[before.Cells[cell]], row)
	}

	all := candidates()
	hits := make([]float64, len(all))
	err = models.Parallel(len(all), func(c int) error {
		for from, row := range counts {
			for to, quota := range row {
				// Minor transitions cannot sway the choice, and there may be hundreds.
				if to == from || quota*500 <= counts.Changed() {
					continue
				}
				trials := make([]trial, len(rows[from]))
				for i, r := range rows[from] {
					cell := sample.Cells[r]
					trials[i] = trial{weight: sample.Weights[r], hit: int(after.Cells[cell]) == to}
					for ring, side := range all[c].Sides {
						trials[i].score += all[c].Weights[ring] * columns[(to-1)*len(candidateSides)+slices.Index(candidateSides, side)][r]
					}
				}
				hits[c] += hitsWithin(trials, float64(quota))
			}
		}
		return nil
	})
	return all[slices.Index(hits, slices.Max(hits))], err
}

// trial is a sampled cell, scored for one transition.
type trial struct {
	score, weight float32
	hit           bool
}

// hitsWithin estimates the hits among the quota's worth of best cells. Cells that score nothing are no better than chance.
func hitsWithin(trials []trial, quota float64) (hits float64) {
	trials = slices.DeleteFunc(trials, func(t trial) bool { return t.score == 0 })
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(b.score, a.score) })
	for _, t := range trials {
		taken := min(float64(t.weight), quota)
		if t.hit {
			hits += taken
		}
		if quota -= taken; quota == 0 {
			break
		}
	}
	return hits
}
