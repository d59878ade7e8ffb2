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
	// near holds every class that is within reach of any of its cells, and perhaps some more.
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
func (b *blocks) each(w models.Window, reach int, visit func(block)) {
	around, first := blocksFor(reach), w.X/blockSide
	west, east := max(first-around, 0), min(first+blocksFor(w.Width)+around, b.columns)
	strips := make([]models.ClassSet, east-west)
	for y := 0; y < w.Height; y += blockSide {
		row := (w.Y + y) / blockSide
		clear(strips)
		for r := max(row-around, 0); r < min(row+around+1, b.rows); r++ {
			for i := range strips {
				join(&strips[i], &b.holds[r*b.columns+west+i])
			}
		}
		for x := 0; x < w.Width; x += blockSide {
			column := first + x/blockSide
			here := block{x: x, y: y, holds: b.holds[row*b.columns+column]}
			for c := max(column-around, west); c < min(column+around+1, east); c++ {
				join(&here.near, &strips[c-west])
			}
			visit(here)
		}
	}
}

func join(set, other *models.ClassSet) {
	for i := range set {
		set[i] |= other[i]
	}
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
