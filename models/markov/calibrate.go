package markov

import (
	"cmp"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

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
// It also measures how closely that change kept to the top of its ranking, as allocate.Patching's Focus.
func calibrate(h models.History) (best Neighbourhood, focus float64, err error) {
	r, err := newReplay(h)
	if err != nil {
		return best, 0, err
	}
	all := candidates()
	hits := make([]float64, len(all))
	models.Each(len(all), func(i int) { hits[i] = r.hits(all[i], 1) })
	top := slices.Max(hits)
	best = all[slices.Index(hits, top)]
	// Past these bounds, patches would start only in the very best cells, or rather in worse ones than in better.
	const sharpest, flattest = 0.2, 1
	return best, min(max(math.Log((r.hits(best, seedDepth)+1)/(top+1))/math.Log(seedDepth), sharpest), flattest), nil
}

// replay is a sample of the last interval, with each class's shares around its cells at the start.
type replay struct {
	features.Sample
	after  []uint8
	counts models.Table[int]
	// rows lists the sample's rows by start class, and shares has a column for each class and candidate side.
	rows   [][]int
	shares [][]float32
}

func newReplay(h models.History) (r *replay, err error) {
	past, end := h.HoldOut()
	before, after, classes := past.Newest().Cells(), end.Cells(), len(h.Legend)
	r = &replay{after: after, counts: models.CrossTabulate(before, after, classes), rows: make([][]int, classes+1)}
	perClass := min(10_000, 1_000_000/(classes*classes))
	r.Sample = features.Draw(before, after, features.Chances(r.counts, perClass, 4*perClass), 1)
	for row, cell := range r.Cells {
		r.rows[before[cell]] = append(r.rows[before[cell]], row)
	}
	var shares []features.Feature
	for to := 1; to <= classes; to++ {
		for _, side := range candidateSides {
			shares = append(shares, features.Feature{Kind: features.Share, Subject: features.Subject{Is: models.Classes(to)}, Side: side})
		}
	}
	r.shares, err = features.SceneAt(past).Table(r.Cells, shares)
	return r, err
}

// hits estimates how many of the changed cells lay among the best for their transition, down to depth times its size.
func (r *replay) hits(n Neighbourhood, depth int) (hits float64) {
	changed := r.counts.Changed()
	r.counts.EachChange(func(from, to, cells int) {
		// Minor transitions cannot sway the choice, and there may be hundreds.
		if cells*500 > changed {
			hits += hitsWithin(r.trials(n, from, to), float64(depth*cells))
		}
	})
	return hits
}

// trial is a sampled cell, scored for one transition.
type trial struct {
	score, weight float32
	hit           bool
}

// trials scores a transition's cells. It leaves out remote ones, which are no better than chance.
func (r *replay) trials(n Neighbourhood, from, to int) (trials []trial) {
	var rings [len(n.Sides)][]float32
	for ring, side := range n.Sides {
		rings[ring] = r.shares[(to-1)*len(candidateSides)+slices.Index(candidateSides, side)]
	}
	for _, row := range r.rows[from] {
		if rings[middle][row] == 0 {
			continue
		}
		t := trial{weight: r.Weights[row], hit: int(r.after[r.Cells[row]]) == to}
		for ring, shares := range rings {
			t.score += n.Weights[ring] * shares[row]
		}
		trials = append(trials, t)
	}
	return trials
}

// hitsWithin estimates the hits among so many of the best cells.
func hitsWithin(trials []trial, cells float64) (hits float64) {
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(b.score, a.score) })
	for _, t := range trials {
		taken := min(float64(t.weight), cells)
		if t.hit {
			hits += taken
		}
		if cells -= taken; cells == 0 {
			break
		}
	}
	return hits
}
