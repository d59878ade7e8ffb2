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
	sums, reach := v.summed(subject), side/2
	if v.whole {
		area := float32(side * side)
		for i, spot := range spots {
			out[i] = float32(boxSum(sums, offset(spot), reach)) / area
		}
		return
	}
	valid := v.summed(validCells)
	for i, spot := range spots {
		at := offset(spot)
		out[i] = float32(boxSum(sums, at, reach)) / float32(max(boxSum(valid, at, reach), 1))
	}
}

// boxSum counts the cells within reach of a position. The table may wrap around, as no box holds 65,536 cells.
func boxSum(sums *plane[uint16], at, reach int) uint16 {
	above, below := at-(reach+1)*stride, at+reach*stride
	return sums[below+reach] - sums[below-reach-1] - sums[above+reach] + sums[above-reach-1]
}

// summed returns the subject's summed-area table.
func (v *View) summed(subject Subject) *plane[uint16] {
	return v.derive(Share, subject, v.sum)
}

func (v *View) sum(sums *plane[uint16], is, was *[256]uint8) {
	clear(sums[:stride])
	for y := 1; y < margin+v.window.Height+Reach; y++ {
		now, earlier := (*[stride]uint8)(v.now[y*stride:]), (*[stride]uint8)(v.was[y*stride:])
		above, row := (*[stride]uint16)(sums[(y-1)*stride:]), (*[stride]uint16)(sums[y*stride:])
		var run uint16
		for x := range row {
			run += uint16(is[now[x]] & was[earlier[x]])
			row[x] = above[x] + run
		}
	}
}
