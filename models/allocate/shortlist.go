package allocate

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// A key orders the offers for a transition: the score's bits above the cell's hash, which also breaks ties.
type key = uint64

// keyOf hashes differently for each target, so that transitions whose scores tie do not all want the same cells.
func keyOf(cell, to int, score float32) key {
	return key(math.Float32bits(score))<<32 | key(models.Hash(cell, uint32(to)))
}

func cellOf(k key, to int) int { return models.Unhash(uint32(k), uint32(to)) }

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

// nthLargest finds a key by its rank from 1, by quickselect. It reorders the keys.
func nthLargest(keys []key, n int) key {
	for {
		last := len(keys) - 1
		// Keys may come in any order, so the pivot is taken from a scrambled place.
		at := int(models.Hash(last, 1)) % len(keys)
		keys[at], keys[last] = keys[last], keys[at]
		pivot, above := keys[last], 0
		for i, k := range keys[:last] {
			keys[i], keys[above] = keys[above], k
			if k > pivot {
				above++
			}
		}
		switch {
		case n <= above:
			keys = keys[:above]
		case n > above+1:
			keys, n = keys[above:last], n-above-1
		default:
			return pivot
		}
	}
}
