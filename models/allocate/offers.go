package allocate

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/landcast-maps/landcast/models"
)

// market gathers one round of offers from all windows.
type market struct {
	land    *Land
	targets [][]int
	// weighted is false if the scenario gives every cell a weight of 1.
	weighted bool
	mayDefer bool
	deferred atomic.Bool

	mu    sync.Mutex
	lists [][]shortlist
}

func (l *Land) openMarket(sizes models.Table[int], mayDefer bool) *market {
	m := &market{
		land: l, targets: make([][]int, len(sizes)), lists: make([][]shortlist, len(sizes)),
		weighted: l.Scenario.Weighs(), mayDefer: mayDefer,
	}
	sizes.EachChange(func(from, to, size int) {
		if m.lists[from] == nil {
			m.lists[from] = make([]shortlist, len(sizes))
		}
		m.targets[from], m.lists[from][to].size = append(m.targets[from], to), size
	})
	return m
}

// gather leaves each list with its best offers, in ascending order, whichever order the windows came in.
func (m *market) gather(score Scorer) error {
	if err := m.land.Grid.EachWindow(func(w models.Window) error { return m.collect(w, score) }); err != nil {
		return err
	}
	models.Each(len(m.lists), func(from int) {
		for _, to := range m.targets[from] {
			m.lists[from][to].trim()
			slices.Sort(m.lists[from][to].keys)
		}
	})
	return nil
}

// collect lets score make one window's offers, and then merges them into the shortlists.
func (m *market) collect(w models.Window, score Scorer) error {
	offers := &Offers{m, make([][]shortlist, len(m.lists))}
	m.mu.Lock()
	for from, lists := range m.lists {
		offers.lists[from] = make([]shortlist, len(lists))
		for _, to := range m.targets[from] {
			offers.lists[from][to].floor = lists[to].floor
		}
	}
	m.mu.Unlock()
	if err := score(w, offers); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for from, targets := range m.targets {
		for _, to := range targets {
			m.lists[from][to].add(offers.lists[from][to].keys)
		}
	}
	return nil
}

// Offers takes one window's scores.
type Offers struct {
	market *market
	lists  [][]shortlist
}

// Targets lists the classes that cells of a class are still wanted for.
func (o *Offers) Targets(from int) []int { return o.market.targets[from] }

// Floor is the score below which an offer for a transition is of no use, whatever the scenario's weight on it.
func (o *Offers) Floor(from, to int) float32 {
	const rounding = 1 + 1e-6
	return math.Float32frombits(uint32(o.lists[from][to].floor>>32)) / (o.market.land.Scenario.MaxWeight(to) * rounding)
}

// Defer asks whether the scorer may leave out its worst cells for now. If so, it is asked again should they be needed.
func (o *Offers) Defer() bool {
	o.market.deferred.Store(o.market.mayDefer)
	return o.market.mayDefer
}

// Offer scores a cell for one of its Targets. The score must not be negative.
// A cell that is no longer free is passed over, or it would crowd the free ones out of every later round.
func (o *Offers) Offer(cell, to int, score float32) {
	land := o.market.land
	if o.market.weighted {
		weight := land.Scenario.Weight(cell, to)
		if weight == 0 {
			return
		}
		score *= weight
	}
	list := &o.lists[land.Origin[cell]][to]
	if k := keyOf(cell, to, score); k >= list.floor && land.Free(cell) {
		list.keys = append(list.keys, k)
	}
}

// OfferAll offers free cells of one class at one score. It is much quicker than an Offer for each where few will do.
func (o *Offers) OfferAll(w models.Window, spots []models.Spot, from, to int, score float32) {
	land, floor := o.market.land, o.lists[from][to].floor
	// With the largest weight, a key is as high as it can be.
	most := score * land.Scenario.MaxWeight(to)
	if math.Float32bits(most) < uint32(floor>>32) {
		return
	}
	for _, spot := range spots {
		if cell := w.Cell(spot); keyOf(cell, to, most) >= floor {
			o.Offer(cell, to, score)
		}
	}
}
