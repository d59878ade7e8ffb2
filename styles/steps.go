package styles

import (
	"math"
	"sort"
)

// steps is a step function from values to bins, which classes, levels and ramps all are.
// bins[i] holds the values from edges[i] up to the next edge. The first edge is minus infinity.
type steps struct {
	edges []float64
	bins  []uint8
}

// rise sends the values from an edge upwards to a bin. Edges must come in rising order.
func (s *steps) rise(edge float64, bin int) {
	s.edges, s.bins = append(s.edges, edge), append(s.bins, uint8(bin))
}

// Bin returns a value's index in the palette. Bin 0 is transparent, and holds NaN.
func (s *steps) Bin(value float64) uint8 {
	var bin [1]uint8
	s.Sort([]float64{value}, bin[:])
	return bin[0]
}

// Sort fills bins with those of as many values. It searches only where a value leaves its neighbour's step.
func (s *steps) Sort(values []float64, bins []uint8) {
	low, high, bin := math.NaN(), math.NaN(), uint8(0)
	for i, value := range values[:len(bins)] {
		switch {
		case value >= low && value < high:
			bins[i] = bin
		case math.IsNaN(value):
			bins[i] = 0
		default:
			low, high, bin = s.find(value)
			bins[i] = bin
		}
	}
}

// find returns the step that holds a value.
func (s *steps) find(value float64) (low, high float64, bin uint8) {
	next := sort.Search(len(s.edges), func(i int) bool { return s.edges[i] > value })
	if high = math.Inf(1); next < len(s.edges) {
		high = s.edges[next]
	}
	return s.edges[next-1], high, s.bins[next-1]
}
