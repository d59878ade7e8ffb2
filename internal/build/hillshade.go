package build

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/styles"
)

func (j *job) writeHillshade() error {
	drivers := j.history.CurrentDrivers()
	dem := slices.IndexFunc(drivers, func(d models.Driver) bool { return d.Kind == models.Elevation })
	if dem < 0 {
		return nil
	}
	grid, land := j.history.Grid, j.start.Cells
	elevation := make([]float32, grid.Len())
	err := grid.EachWindow(func(w models.Window) error {
		var values [models.Side * models.Side]float32
		err := drivers[dem].Read(w, &values)
		for y := range w.Height {
			copy(models.Row(elevation, w, y), values[y*models.Side:])
		}
		return err
	})
	if err != nil {
		return err
	}
	const brightest = 254
	cells, stretch := slices.Repeat([]uint8{noData[uint8]()}, grid.Len()), exaggeration(grid, elevation)
	features.Terrain(grid, elevation, func(cell int, g features.Gradient) {
		if land[cell] != 0 && !math.IsNaN(g.East) {
			cells[cell] = uint8(brightest*light(stretch*g.East, stretch*g.North) + 0.5)
		}
	})
	writeNumbers(j, "hillshade", catalog.Asset{
		Title: "Relief", Description: "The ground as lit from the north-west. Gentle terrain is drawn steeper than it is.",
		Kind: styles.Index, Topic: catalog.Context, Range: [2]float64{0, 1}, Ramp: "gray",
	}, cells, 1.0/brightest, 0)
	return nil
}

// exaggeration is the factor, from 1 to 8, that brings the terrain's typical gradient up to one that can be seen.
func exaggeration(grid models.Grid, elevation []float32) float64 {
	const visible = 0.2
	var squares, cells float64
	features.Terrain(grid, elevation, func(_ int, g features.Gradient) {
		if square := g.East*g.East + g.North*g.North; square > 0 {
			squares, cells = squares+square, cells+1
		}
	})
	return min(max(visible/math.Sqrt(squares/max(cells, 1)), 1), 8)
}

// light is the cosine between the ground's normal and a sun 45° high in the north-west, or 0 in shadow.
func light(east, north float64) float64 {
	return max((east/2-north/2+math.Sqrt2/2)/math.Sqrt(1+east*east+north*north), 0)
}
