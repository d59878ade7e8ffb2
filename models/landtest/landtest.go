// Package landtest makes random landscapes for the tests of models.
package landtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/models"
)

// History returns maps of 2000, 2010 and 2020 in cells of one hectare. The land is a patchwork with holes, in which
// classes spread over their neighbours. The last class is built land, and the west edge lies outside the region.
func History(random *rand.Rand, width, height, classes int) models.History {
	h := models.History{Grid: models.SquareGrid(width, height, 100), Fill: models.FillPrevious}
	for class := 1; class <= classes; class++ {
		h.Legend = append(h.Legend, models.Class{Name: fmt.Sprint("c", class), Code: class})
	}
	h.Legend[classes-1].Role = models.Built
	cells := slices.Repeat([]uint8{1}, h.Grid.Len())
	for patch := range classes + h.Grid.Len()/400 {
		square(h.Grid, random.IntN(len(cells)), 4+random.IntN(12), func(cell int) { cells[cell] = uint8((patch + 1) % (classes + 1)) })
	}
	inside := slices.Repeat([]uint8{1}, len(cells))
	for y := range height {
		clear(inside[y*width:][:3])
	}
	h.Inside = models.NewMask(inside)
	for year := 2000; year <= 2020; year += 10 {
		before := slices.Clone(cells)
		h.Add(year, before)
		for range len(cells) / 60 {
			source := random.IntN(len(cells))
			square(h.Grid, source, 1+random.IntN(3), func(cell int) {
				if was := before[cell]; was != 0 && int(was) != classes && before[source] != 0 {
					cells[cell] = before[source]
				}
			})
		}
	}
	return h
}

// Mask returns random squares that cover no more than about a share of a grid.
func Mask(random *rand.Rand, grid models.Grid, share float64) models.Mask {
	const reach = 3
	mask := make([]uint8, grid.Len())
	for range int(share * float64(len(mask)) / (2*reach + 1) / (2*reach + 1)) {
		square(grid, random.IntN(len(mask)), reach, func(cell int) { mask[cell] = 1 })
	}
	return models.NewMask(mask)
}

func square(grid models.Grid, centre, reach int, visit func(cell int)) {
	x0, y0 := centre%grid.Width, centre/grid.Width
	for y := max(y0-reach, 0); y <= min(y0+reach, grid.Height-1); y++ {
		for x := max(x0-reach, 0); x <= min(x0+reach, grid.Width-1); x++ {
			visit(y*grid.Width + x)
		}
	}
}

// Forecasts collects what a model emits.
func Forecasts(t testing.TB, model models.Forecaster, scenario models.Scenario, years ...int) (all []models.Forecast) {
	t.Helper()
	require.NoError(t, model.Forecast(years, scenario, func(f models.Forecast) error {
		all = append(all, f)
		return nil
	}))
	require.Len(t, all, len(years))
	return all
}

// Maps unpacks a history's maps, so that they can be compared.
func Maps(h models.History) (maps []models.Map) {
	for _, m := range h.Maps {
		maps = append(maps, models.Map{Year: m.Year, Cells: m.Cells(), Context: m.Context()})
	}
	return maps
}
