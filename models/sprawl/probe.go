package sprawl

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Most of a wild region lies far from any town. A window there is first rated at every probeStride-th cell. In a square
// of probeSquare cells a side where none has a chance above negligible, which is published as 0, they speak for their neighbours.
const (
	probeStride = 19
	probeSquare = 32
	negligible  = 2e-5
)

// probe returns the rating of each of r.spots, in a window with no town in sight.
func (r *rater) probe(s setting) ([]float64, error) {
	var probes []models.Spot
	for i := 0; i < len(r.spots); i += probeStride {
		probes = append(probes, r.spots[i])
	}
	rough, err := r.rate(s, probes)
	if err != nil {
		return nil, err
	}
	rough = slices.Clone(rough)
	r.findBusy(s.Kind, rough)
	exact, err := r.rate(s, r.busy)
	if err != nil {
		return nil, err
	}
	// The exact ratings lie at the front of the same buffer, so it is filled from the back.
	ratings, next := r.ratings[:len(r.spots)], len(exact)-1
	for i, spot := range slices.Backward(r.spots) {
		if next >= 0 && r.busy[next] == spot {
			ratings[i], next = exact[next], next-1
		} else {
			ratings[i] = rough[i/probeStride]
		}
	}
	return ratings, nil
}

// findBusy lists the spots of each square in which a probe with more than a negligible chance would speak for some.
func (r *rater) findBusy(kind Kind, probes []float64) {
	var squares [models.Side / probeSquare][models.Side / probeSquare]bool
	busy := func(spot models.Spot) *bool {
		x, y := spot.XY()
		return &squares[y/probeSquare][x/probeSquare]
	}
	for i, z := range probes {
		if kind.chance(z) > negligible {
			for _, spot := range r.spots[i*probeStride : min((i+1)*probeStride, len(r.spots))] {
				*busy(spot) = true
			}
		}
	}
	r.busy = r.busy[:0]
	for _, spot := range r.spots {
		if *busy(spot) {
			r.busy = append(r.busy, spot)
		}
	}
}
