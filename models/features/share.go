package features

import "github.com/landcast-maps/landcast/models"

// Shares puts the subject's share of the valid cells in a square around each spot into out.
func (v *View) Shares(subject Subject, side int, spots []models.Spot, out []float32) {
	out = out[:len(spots)]
	if side > MaxSide {
		v.wideShares(subject, side, spots, out)
		return
	}
	if !v.Sees(subject) {
		clear(out)
		return
	}
	members := v.boxes(subject, side)
	if v.whole {
		area := float32(side * side)
		for i, spot := range spots {
			out[i] = float32(members.count(spot)) / area
		}
		return
	}
	valid := v.boxes(validCells, side)
	for i, spot := range spots {
		out[i] = float32(members.count(spot)) / float32(max(valid.count(spot), 1))
	}
}

// corner is a summed-area table, shifted so that a spot's own position holds the sum at one corner of its box.
type corner = [models.Side * stride]uint16

type boxes struct{ northWest, northEast, southWest, southEast *corner }

func (v *View) boxes(subject Subject, side int) boxes {
	sums, near, far := v.derive(Share, subject, v.sum), margin-side/2-1, margin+side/2
	at := func(x, y int) *corner { return (*corner)(sums[y*stride+x:]) }
	return boxes{at(near, near), at(far, near), at(near, far), at(far, far)}
}

// count is the number of cells in a spot's box. The table may wrap around, as no box holds 65,536 cells.
func (b boxes) count(spot models.Spot) uint16 {
	at := uint(spot) + uint(spot/models.Side)*(stride-models.Side)
	return b.southEast[at] - b.southWest[at] - b.northEast[at] + b.northWest[at]
}

// sum fills a subject's summed-area table.
func (v *View) sum(sums *plane[uint16], subject Subject) {
	is, was := subject.flags()
	clear(sums[:stride])
	for y := 1; y < margin+v.window.Height+Reach; y++ {
		now, earlier := (*[stride]uint8)(v.now[y*stride:]), (*[stride]uint8)(v.was[y*stride:])
		above, row := (*[stride]uint16)(sums[(y-1)*stride:]), (*[stride]uint16)(sums[y*stride:])
		if !v.rows[y].mayHold(subject) {
			*row = *above
			continue
		}
		var run uint16
		for x := range row {
			run += uint16(is[now[x]] & was[earlier[x]])
			row[x] = above[x] + run
		}
	}
}
