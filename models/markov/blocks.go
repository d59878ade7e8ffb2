package markov

import (
	"math/bits"

	"github.com/landcast-maps/landcast/models"
)

// blockSide divides models.Side, so that no block straddles two windows.
const blockSide = 8

// blocks is a coarse map of which classes lie where.
type blocks struct {
	columns, rows int
	holds         []models.ClassSet
}

// block is a square of cells, at column x and row y of a window.
type block struct {
	x, y int
	// near also holds the classes of the eight blocks around it.
	holds, near models.ClassSet
}

func survey(grid models.Grid, cells []uint8) *blocks {
	b := &blocks{columns: blocksFor(grid.Width), rows: blocksFor(grid.Height)}
	b.holds = make([]models.ClassSet, b.columns*b.rows)
	for y := range grid.Height {
		row, holds := cells[y*grid.Width:][:grid.Width], b.holds[y/blockSide*b.columns:]
		for x := 0; x < len(row); x += blockSide {
			part, set := row[x:min(x+blockSide, len(row))], &holds[x/blockSide]
			if len(part) == blockSide && [blockSide - 1]uint8(part) == [blockSide - 1]uint8(part[1:]) {
				part = part[:1]
			}
			for _, class := range part {
				set.Add(int(class))
			}
		}
	}
	return b
}

func blocksFor(cells int) int { return (cells + blockSide - 1) / blockSide }

// each visits a window's blocks.
func (b *blocks) each(w models.Window, visit func(block)) {
	for y := 0; y < w.Height; y += blockSide {
		for x := 0; x < w.Width; x += blockSide {
			column, row := (w.X+x)/blockSide, (w.Y+y)/blockSide
			visit(block{x, y, b.holds[row*b.columns+column], b.around(column, row)})
		}
	}
}

func (b *blocks) around(column, row int) (near models.ClassSet) {
	for r := max(row-1, 0); r < min(row+2, b.rows); r++ {
		for _, holds := range b.holds[r*b.columns:][max(column-1, 0):min(column+2, b.columns)] {
			near = models.ClassSet{near[0] | holds[0], near[1] | holds[1], near[2] | holds[2], near[3] | holds[3]}
		}
	}
	return near
}

// eachClass yields the classes that the block holds.
func (b block) eachClass(yield func(int) bool) {
	for i, word := range b.holds {
		for ; word != 0; word &= word - 1 {
			if !yield(64*i + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
