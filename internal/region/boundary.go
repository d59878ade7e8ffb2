package region

import (
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/landcast-maps/landcast/internal/raster"
)

// clip takes excluded land out of the maps altogether, and land beyond the boundary out of all but their context.
func (r *Region) clip() error {
	maps := r.History.Maps
	if r.Exclude != nil {
		excluded, err := r.mask(*r.Exclude)
		if err != nil {
			return r.problem("exclude", err)
		}
		for _, m := range maps {
			blank(m.Context, excluded, 1)
		}
	}
	if r.Boundary == nil {
		return nil
	}
	inside, err := r.mask(*r.Boundary)
	if err != nil {
		return r.problem("boundary", err)
	}
	for i, m := range maps {
		maps[i].Cells = slices.Clone(m.Context)
		blank(maps[i].Cells, inside, 0)
	}
	if slices.Max(r.History.Newest().Cells) == 0 {
		return r.problem("boundary", r.missesMaps(*r.Boundary))
	}
	return nil
}

func blank(cells, mask []uint8, where uint8) {
	for i, value := range mask {
		if value == where {
			cells[i] = 0
		}
	}
}

// boxGrid returns a box in degrees as a grid of one cell. A box whose east lies west of its west crosses longitude 180.
func boxGrid(box []float64) (raster.Grid, error) {
	if len(box) != 4 || box[1] >= box[3] || box[0] == box[2] || box[1] < -90 || box[3] > 90 || max(math.Abs(box[0]), math.Abs(box[2])) > 180 {
		return raster.Grid{}, fmt.Errorf("%v is not [west, south, east, north] in degrees", box)
	}
	width := box[2] - box[0]
	if width < 0 {
		width += 360
	}
	degrees, err := raster.ParseCRS(raster.LonLat)
	return raster.Grid{CRS: degrees, Transform: [6]float64{box[0], width, 0, box[3], 0, box[1] - box[3]}, Width: 1, Height: 1}, err
}

func boxMask(box []float64, grid raster.Grid) ([]uint8, error) {
	cell, err := boxGrid(box)
	if err != nil {
		return nil, err
	}
	shape := orb.Bound{Min: orb.Point{box[0], box[1]}, Max: orb.Point{box[0] + cell.Transform[1], box[3]}}
	text, err := geojson.NewGeometry(shape.ToPolygon()).MarshalJSON()
	if err != nil {
		return nil, err
	}
	// GDAL reads GeoJSON that stands in place of a file's name.
	return raster.Vector{Path: string(text)}.Mask(grid)
}
