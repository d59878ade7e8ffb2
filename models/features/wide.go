package features

import (
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// Shares that reach past a view's halo come from summed-area tables of the whole scene, in blocks of cells.
const blockSide = 8

// wideShares interpolates between the shares around the four nearest blocks, so that no block's edge shows.
func (v *View) wideShares(subject Subject, side int, spots []models.Spot, out []float32) {
	const nodes = models.Side/blockSide + 2
	var shares [nodes][nodes]float32
	sums, valid, reach := v.scene.summedBlocks(subject), v.scene.summedBlocks(validCells), side/blockSide/2
	for j := range nodes {
		for i := range nodes {
			x, y := v.window.X/blockSide+i-1, v.window.Y/blockSide+j-1
			shares[j][i] = float32(sums.around(x, y, reach)) / float32(max(valid.around(x, y, reach), 1))
		}
	}
	for k, spot := range spots {
		x, y := spot.XY()
		x, y = x+blockSide/2, y+blockSide/2
		above, below, i := &shares[y/blockSide], &shares[y/blockSide+1], x/blockSide
		east, south := float32(x%blockSide)/blockSide, float32(y%blockSide)/blockSide
		upper, lower := above[i]+(above[i+1]-above[i])*east, below[i]+(below[i+1]-below[i])*east
		out[k] = upper + (lower-upper)*south
	}
}

// blockTable is a summed-area table that starts with an empty row and column.
type blockTable struct {
	columns, rows int
	sums          []uint32
}

func (t blockTable) around(x, y, reach int) uint32 {
	west, east := min(max(x-reach, 0), t.columns-1), min(x+reach+1, t.columns-1)
	north, south := min(max(y-reach, 0), t.rows-1)*t.columns, min(y+reach+1, t.rows-1)*t.columns
	return t.sums[south+east] - t.sums[south+west] - t.sums[north+east] + t.sums[north+west]
}

func (s *Scene) summedBlocks(subject Subject) blockTable {
	table, _ := s.blockSums.LoadOrStore(subject, sync.OnceValue(func() blockTable { return s.sumBlocks(subject) }))
	return table.(func() blockTable)()
}

func (s *Scene) sumBlocks(subject Subject) blockTable {
	width := s.Grid.Width
	t := blockTable{columns: (width+blockSide-1)/blockSide + 1, rows: (s.Grid.Height+blockSide-1)/blockSide + 1}
	t.sums = make([]uint32, t.columns*t.rows)
	is, was := subject.flags()
	for y := range s.Grid.Height {
		now, counts := s.Now[y*width:][:width], t.sums[(y/blockSide+1)*t.columns+1:]
		if subject.Was.Empty() {
			for x, class := range now {
				counts[x/blockSide] += uint32(is[class])
			}
		} else if s.Before != nil {
			for x, before := range s.Before[y*width:][:width] {
				if before != now[x] {
					counts[x/blockSide] += uint32(is[now[x]] & was[before])
				}
			}
		}
	}
	for at := t.columns + 1; at < len(t.sums); at++ {
		if at%t.columns != 0 {
			t.sums[at] += t.sums[at-1] + t.sums[at-t.columns] - t.sums[at-t.columns-1]
		}
	}
	return t
}
