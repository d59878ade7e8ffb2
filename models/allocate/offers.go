package allocate

import (
	"math"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// A key orders the offers for a transition: the score's bits above the cell's hash, which also breaks ties.
type key = uint64

// shortlist keeps the best offers for one transition, so that no more than twice its size is ever held or sorted.
type shortlist struct {
	keys []key
	size int
	// floor is the worst key that can still make the list. It is zero until an offer has been dropped.
	floor key
}

func (s *shortlist) add(keys []key) {
	if s.keys = append(s.keys, keys...); len(s.keys) > 2*s.size {
		s.trim()
	}
}

func (s *shortlist) trim() {
	if len(s.keys) > s.size {
		s.floor = nthLargest(s.keys, s.size)
		s.keys = slices.DeleteFunc(s.keys, func(k key) bool { return k < s.floor })
	}
}

// nthLargest finds a key by its rank from 1, fixing a byte at a time from a histogram of the keys still in question.
func nthLargest(keys []key, n int) key {
	var found key
	for shift := 56; shift >= 0; shift -= 8 {
		var histogram [256]int
		for _, k := range keys {
			if k>>shift>>8 == found>>shift>>8 {
				histogram[uint8(k>>shift)]++
			}
		}
		digit := 255
		for ; histogram[digit] < n; digit-- {
			n -= histogram[digit]
		}
		found |= key(digit) << shift
	}
	return found
}

// market gathers the offers of all windows.
type market struct {
	land    *Land
	mu      sync.Mutex
	lists   [][]shortlist
	targets [][]int
}

// Offers takes one window's scores.
type Offers struct {
	market *market
	lists  [][]shortlist
}

// Targets lists the classes that cells of a class are still wanted for.
func (o *Offers) Targets(from int) []int { return o.market.targets[from] }

// Floor is the score below which an offer for a transition is of no use.
func (o *Offers) Floor(from, to int) float32 {
	return math.Float32frombits(uint32(o.lists[from][to].floor >> 32))
}

// Offer scores a free cell for one of its Targets. The score must not be negative.
func (o *Offers) Offer(cell, to int, score float32) {
	land := o.market.land
	weight := land.Scenario.Weight(cell, to)
	list := &o.lists[land.Origin[cell]][to]
	if k := key(math.Float32bits(score*weight))<<32 | key(models.Hash(cell, land.Seed)); k >= list.floor && weight > 0 {
		list.keys = append(list.keys, k)
	}
}

// collect lets score make one window's offers, and then merges them into the shortlists.
func (m *market) collect(w models.Window, score Scorer) error {
	offers := &Offers{m, make([][]shortlist, len(m.lists))}
	m.mu.Lock()
	for from, targets := range m.targets {
		offers.lists[from] = make([]shortlist, len(m.lists))
		for _, to := range targets {
			offers.lists[from][to].floor = m.lists[from][to].floor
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
