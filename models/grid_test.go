package models_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
)

func TestWindowsHoldEveryCellOnce(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {256, 256}, {257, 3}, {600, 300}} {
		grid := models.SquareGrid(size[0], size[1], 30)
		visits, misplaced := make([]int, grid.Len()), 0
		for _, w := range grid.Windows() {
			for i := range w.Width * w.Height {
				spot := models.SpotAt(i%w.Width, i/w.Width)
				visits[w.Cell(spot)]++
				if window, found := grid.Locate(w.Cell(spot)); window != w.Index || found != spot {
					misplaced++
				}
			}
		}
		assert.Equal(t, []int{1}, slices.Compact(visits), size)
		assert.Zero(t, misplaced, size)
	}
}

func TestCrossTablesLeaveOutCellsThatEitherMapLacks(t *testing.T) {
	before, after := []uint8{1, 1, 1, 2, 2, 0, 2, 1}, []uint8{1, 1, 2, 2, 1, 1, 0, 2}
	table := models.CrossTabulate(before, after, 2)
	assert.Equal(t, models.Table[int]{{0, 0, 0}, {0, 2, 2}, {0, 1, 1}}, table)
	assert.Equal(t, 3, table.Changed())
	assert.Equal(t, 6, table.Total())

	grid := models.SquareGrid(4, 2, 100)
	grid.SpanHectares = []float64{1, 10}
	assert.Equal(t, models.Table[float64]{{0, 0, 0}, {0, 2, 11}, {0, 10, 1}}, grid.CrossHectares(before, after, 2))
}

func TestUnhashUndoesHash(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		cell, seed := random.IntN(1<<31), random.Uint32()
		require.Equal(t, cell, models.Unhash(models.Hash(cell, seed), seed))
	}
}

func TestHashDrawsNoStripes(t *testing.T) {
	// A tenth of 1,024 cells is 102, with a binomial standard deviation of 9.6.
	const side = 1024
	var rows, columns [side]int
	for cell := range side * side {
		if models.Hash(cell, 7) < 1<<32/10 {
			rows[cell/side]++
			columns[cell%side]++
		}
	}
	for _, count := range append(rows[:], columns[:]...) {
		require.InDelta(t, 102.4, count, 4.5*9.6)
	}
}
