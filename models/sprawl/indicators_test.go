package sprawl_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/sprawl"
)

// drawn reads footprints of one-hectare cells: # is built, + is built by the second, . is open and ? has no data.
func drawn(rows ...string) (grid models.Grid, before, after []uint8) {
	for _, mark := range strings.Join(rows, "") {
		before = append(before, map[rune]uint8{'#': sprawl.Built, '+': sprawl.Open, '.': sprawl.Open}[mark])
		after = append(after, map[rune]uint8{'#': sprawl.Built, '+': sprawl.Built, '.': sprawl.Open}[mark])
	}
	return models.SquareGrid(len(rows[0]), len(rows), 100), before, after
}

func TestPatchIndicators(t *testing.T) {
	grid, footprint, _ := drawn(
		"##...#",
		"##....",
		"..##.?",
		"......")
	zones := models.NewZones([]string{"west", "east", "empty"}, slices.Repeat([]uint16{1, 1, 1, 2, 2, 2}, 4))
	areas := sprawl.NewSurvey(grid, zones, footprint).Measure(footprint)
	// Built hectares, share, patches, patches per km², mean patch, edge density, largest patch share and mesh size.
	for area, want := range [][]float64{
		{7, 7.0 / 23, 2, 200.0 / 23, 3.5, 1200.0 / 23, 6.0 / 23, 37.0 / 23},
		{5, 5.0 / 12, 1, 100.0 / 12, 5, 700.0 / 12, 5.0 / 12, 25.0 / 12},
		{2, 2.0 / 11, 2, 200.0 / 11, 1, 500.0 / 11, 1.0 / 11, 2.0 / 11},
		{0, 0, 0, 0, 0, 0, 0, 0},
	} {
		a := areas[area]
		assert.InDeltaSlice(t, want, []float64{
			a.BuiltHectares, a.BuiltShare, float64(a.Patches), a.PatchesPerKm2, a.MeanPatchHectares, a.EdgeDensity, a.LargestPatchShare, a.MeshHectares,
		}, 1e-9, area)
	}
}

func TestEdgesOfOblongCells(t *testing.T) {
	grid, footprint, _ := drawn(".#.")
	grid.CellHeight = 250
	assert.InDelta(t, 500.0/3, sprawl.NewSurvey(grid, models.Zones{}, footprint).Measure(footprint)[0].EdgeDensity, 1e-9)
}

func TestDispersion(t *testing.T) {
	// Five cells in a row lie in three rings.
	for row, want := range map[string]float64{"..#..": 0, "#####": 1, "#.#.#": math.Ln2 / math.Log(3), ".....": 0} {
		grid, footprint, _ := drawn(row)
		assert.InDelta(t, want, sprawl.NewSurvey(grid, models.Zones{}, footprint).Measure(footprint)[0].Dispersion, 1e-9, row)
	}
}

func TestTypesOfGrowth(t *testing.T) {
	grid, before, after := drawn(
		"###.......###",
		"#+#++..+..#+.",
		"###.....+....")
	expansions, types := sprawl.Expansions(grid, before, after)
	var indices []float64
	for _, e := range expansions {
		indices = append(indices, e.Index)
	}
	assert.InDeltaSlice(t, []float64{100, 30, 0, 50}, indices, 1e-9)
	assert.Equal(t, []uint8{0, 1, 0, 2, 2, 0, 0, 3, 0, 0, 0, 2, 0}, types[13:26])

	areas := make([]sprawl.Indicators, 1)
	sprawl.NewSurvey(grid, models.Zones{}, after).AddGrowth(areas, expansions)
	g := areas[0].Growth
	assert.InDeltaSlice(t, []float64{1, 3, 2, 210.0 / 6}, []float64{g.InfillHectares, g.EdgeHectares, g.LeapfrogHectares, g.ExpansionIndex}, 1e-9)
}

func TestAGapThatTurnsOutBuiltIsNotGrowth(t *testing.T) {
	expansions, _ := sprawl.Expansions(models.SquareGrid(2, 1, 100), []uint8{0, sprawl.Built}, []uint8{sprawl.Built, sprawl.Built})
	assert.Empty(t, expansions)
}

func TestTexture(t *testing.T) {
	_, footprint, _ := drawn(
		"###...",
		"###...",
		"###..?")
	texture := sprawl.TextureOf(models.SquareGrid(6, 3, 500), footprint)
	assert.Equal(t, []uint8{200, 200, 133, 67, 0, 0}, texture.Density[6:12])
	assert.Equal(t, []uint8{0, 67, 100, 200, 255, 255}, texture.Fragmentation[6:12])
	assert.EqualValues(t, sprawl.NoTexture, texture.Density[17])
}

func TestPeople(t *testing.T) {
	grid, before, after := drawn("#+++.?")
	nan := float32(math.NaN())
	h := models.History{
		Grid: grid, Legend: models.Legend{{}, {Role: models.Built}},
		Drivers: []models.Driver{
			{Name: "people", Kind: models.Population, Year: 2000, Plane: models.Values{90, 10, 0, 0, nan, 500}},
			{Name: "people", Kind: models.Population, Year: 2010, Plane: models.Values{90, 50, 30, 30, nan, 500}},
		},
	}
	h.Add(2000, before)
	h.Add(2010, after)
	at := func(m models.Observed, earlier sprawl.Dated) sprawl.Dated {
		census, err := sprawl.CensusAt(h, m.Year)
		require.NoError(t, err)
		d := sprawl.Dated{Year: m.Year, Areas: sprawl.NewSurvey(grid, h.Zones, after).Measure(m.Cells()), Census: census}
		d.AddPeople(earlier)
		return d
	}
	// Built land grew fourfold while the people doubled.
	last := at(h.Maps[1], at(h.Maps[0], sprawl.Dated{})).Areas[0]
	assert.InDeltaSlice(t, []float64{5000, 2}, []float64{*last.PeoplePerBuiltKm2, *last.SDG1131}, 1e-9)

	h.Drivers = h.Drivers[1:]
	h.Drivers[0].Year = 0
	first := at(h.Maps[0], sprawl.Dated{})
	assert.Nil(t, first.Areas[0].PeoplePerBuiltKm2, "an undated population says nothing of the past")
	assert.Nil(t, at(h.Maps[1], first).Areas[0].SDG1131)
}
