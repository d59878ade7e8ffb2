package features_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// patchyScene has oblong cells that narrow northwards, a rare class, gaps in the west, and one window with a full halo.
func patchyScene(random *rand.Rand) *features.Scene {
	grid := models.SquareGrid(560, 550, 30)
	for y := range grid.CellWidths {
		grid.CellWidths[y] = 36 + float64(y)/100
	}
	scene := &features.Scene{Grid: grid, Now: make([]uint8, grid.Len()), Before: make([]uint8, grid.Len())}
	for i := range scene.Now {
		scene.Before[i] = uint8(1 + i%grid.Width/40%2)
		switch scene.Now[i] = scene.Before[i]; {
		case random.IntN(3000) == 0:
			scene.Now[i] = 3
		case i%grid.Width < 100 && random.IntN(5) == 0:
			scene.Now[i] = 0
		}
	}
	return scene
}

// bruteForce looks at every cell within reach.
func bruteForce(s *features.Scene, cell int, f features.Feature) float32 {
	g, reach := s.Grid, f.Side/2
	if f.Kind == features.Distance {
		reach = features.Reach
	}
	x0, y0 := cell%g.Width, cell/g.Width
	found, valid, nearest := 0.0, 0.0, float64(features.ReachMetres(g))
	for y := max(y0-reach, 0); y <= min(y0+reach, g.Height-1); y++ {
		for x := max(x0-reach, 0); x <= min(x0+reach, g.Width-1); x++ {
			now, before := int(s.Now[y*g.Width+x]), int(s.Before[y*g.Width+x])
			valid += float64(min(now, 1))
			if f.Subject.Is.Has(now) && (f.Subject.Was.Empty() || before != now && f.Subject.Was.Has(before)) {
				found++
				nearest = min(nearest, math.Hypot(float64(x-x0)*g.CellWidths[y0], float64(y-y0)*g.CellHeight))
			}
		}
	}
	if f.Kind == features.Distance {
		return float32(nearest)
	}
	return float32(found / max(valid, 1))
}

func TestSharesAndDistancesMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scene := patchyScene(random)
	cells := []int32{0, 255, 256, 559, 256*560 - 1, 256 * 560, 550*560 - 1}
	for range 600 {
		cells = append(cells, random.Int32N(550*560))
	}
	slices.Sort(cells)
	var wanted []features.Feature
	for _, subject := range []features.Subject{
		{Is: models.Classes(1)}, {Is: models.Classes(3)}, {Is: models.Classes(4)}, {Is: models.Classes(2, 3), Was: models.Classes(2)},
	} {
		wanted = append(wanted,
			features.Feature{Kind: features.Distance, Subject: subject},
			features.Feature{Kind: features.Share, Subject: subject, Side: 3},
			features.Feature{Kind: features.Share, Subject: subject, Side: features.MaxSide})
	}
	columns, err := scene.Table(cells, wanted)
	require.NoError(t, err)
	for i, feature := range wanted {
		for row, cell := range cells {
			want := bruteForce(scene, int(cell), feature)
			require.InDelta(t, want, columns[i][row], 1e-6*(1+float64(want)), "%+v at cell %d", feature, cell)
		}
	}
}

func distanceMap(grid models.Grid, marked []uint8) []float32 {
	metres, measure := make([]float32, grid.Len()), features.Distances(grid, marked)
	for y := range grid.Height {
		row := metres[y*grid.Width:][:grid.Width]
		measure(0, y, row[:3])
		measure(3, y, row[3:])
	}
	return metres
}

func TestDistanceMapMatchesBruteForce(t *testing.T) {
	grid := models.SquareGrid(90, 70, 20)
	grid.CellHeight = 35
	marked, marks := make([]uint8, grid.Len()), rand.New(rand.NewPCG(3, 4)).Perm(grid.Len())[:9]
	assert.True(t, math.IsInf(float64(distanceMap(grid, marked)[0]), 1))
	for _, mark := range marks {
		marked[mark] = 1
	}
	for cell, metres := range distanceMap(grid, marked) {
		nearest := math.Inf(1)
		for _, mark := range marks {
			nearest = min(nearest, math.Hypot(20*float64(cell%90-mark%90), 35*float64(cell/90-mark/90)))
		}
		require.InDelta(t, nearest, metres, 1e-3)
	}
}

func TestTerrainOfATiltedPlane(t *testing.T) {
	// The ground rises 0.6 a metre eastwards and 0.8 southwards, which is 45° in all.
	grid := models.SquareGrid(5, 5, 10)
	grid.CellHeight = 20
	elevation := make([]float32, grid.Len())
	for i := range elevation {
		elevation[i] = float32(6*(i%5) + 16*(i/5))
	}
	elevation[12] = float32(math.NaN())
	features.Terrain(grid, elevation, func(cell int, g features.Gradient) {
		if cell == 12 {
			assert.True(t, math.IsNaN(float64(g.Degrees())))
			return
		}
		assert.InDeltaSlice(t, []float32{45, -0.6, 0.8}, []float32{g.Degrees(), g.DownhillEast(), g.DownhillNorth()}, 1e-5)
	})
}

func TestSampleWeightsAddUpToThePopulation(t *testing.T) {
	before, after := slices.Repeat([]uint8{1}, 200_000), slices.Repeat([]uint8{1, 1, 1, 1, 1, 1, 1, 1, 2, 0}, 20_000)
	sample := features.Draw(before, after, features.Chances(models.CrossTabulate(before, after, 2), 5000, 5000), 1)
	var weights [3]float64
	for i, cell := range sample.Cells {
		weights[after[cell]] += float64(sample.Weights[i])
	}
	assert.InEpsilon(t, 10_000, len(sample.Cells), 0.04)
	assert.Zero(t, weights[0])
	assert.InEpsilonSlice(t, []float64{160_000, 20_000}, weights[1:], 0.05)
}
