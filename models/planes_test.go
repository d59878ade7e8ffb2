package models_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
)

// streaks returns values below 3, in runs of about the given length.
func streaks[T uint8 | uint16](random *rand.Rand, cells, length int) []T {
	plane := make([]T, cells)
	for i := 1; i < cells; i++ {
		if plane[i] = plane[i-1]; random.IntN(length) == 0 {
			plane[i] = T(random.IntN(3))
		}
	}
	return plane
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestAPackedPlaneIsSharedWhileHeldAndComesBackAfter(t *testing.T) {
	want := streaks[uint8](rand.New(rand.NewPCG(1, 1)), 3<<20+5, 50)
	packed := models.Pack(slices.Clone(want))
	held := packed()
	runtime.GC()
	assert.Same(t, &held[0], &packed()[0])
	runtime.GC()
	assert.True(t, slices.Equal(want, packed()))
}

func TestManyDatesTakeLittleMemory(t *testing.T) {
	const cells, dates = 1 << 20, 20
	random := rand.New(rand.NewPCG(1, 1))
	h, before := models.History{Inside: models.NewMask(streaks[uint8](random, cells, 1000))}, heapBytes()
	for year := range dates {
		h.Add(2000+year, streaks[uint8](random, cells, 100))
	}
	assert.Less(t, (heapBytes()-before)/cells, dates/4.0, "bytes a cell")
	assert.Len(t, h.Start().Cells, cells)
}

func TestShortcutsEqualALookAtEveryCell(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 200 {
		grid, length := models.SquareGrid(1+random.IntN(150), 1+random.IntN(4), 100), 1+trial%40
		a, b, numbers := streaks[uint8](random, grid.Len(), length), streaks[uint8](random, grid.Len(), length), streaks[uint16](random, grid.Len(), length)
		h := models.History{Inside: models.NewMask(b), Zones: models.NewZones([]string{"one", "two"}, numbers)}
		h.Add(2000, a)

		var differing, found []int
		var hectares, summed [3][3]float64
		counts, clipped := models.NewTable[int](2), slices.Clone(a)
		for cell := range a {
			require.Equal(t, int(numbers[cell]), h.Zones.Of(cell))
			require.Equal(t, b[cell] != 0, h.Inside.Has(cell))
			hectares[numbers[cell]][a[cell]]++
			clipped[cell] *= min(b[cell], 1)
			counts[a[cell]][b[cell]] += int(min(a[cell], b[cell], 1))
			if a[cell] != b[cell] {
				differing = append(differing, cell)
			}
		}
		models.EachDifference(a, b, func(cell int) { found = append(found, cell) })
		h.Zones.EachRun(grid, a, func(zone, first, end int, each float64) { summed[zone][a[first]] += each * float64(end-first) })
		require.Equal(t, differing, found)
		require.Equal(t, hectares, summed)
		require.Equal(t, counts, models.CrossTabulate(a, b, 2))
		require.Equal(t, clipped, h.Newest().Cells())
	}
}
