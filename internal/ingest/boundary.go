package ingest

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
)

// loadBounds reads what the maps are clipped by: excluded land is left out of them altogether, and land beyond the
// boundary out of all but their context.
func (r *Region) loadBounds() error {
	var excludeErr, boundaryErr error
	if r.Exclude != nil {
		var cells []uint8
		if cells, excludeErr = r.mask(*r.Exclude); slices.Contains(cells, 1) {
			r.excluded = models.NewMask(cells)
		} else if excludeErr == nil {
			excludeErr = r.checkMeets(*r.Exclude)
		}
	}
	if r.Boundary != nil {
		var cells []uint8
		if cells, boundaryErr = r.mask(*r.Boundary); boundaryErr == nil {
			r.History.Inside = models.NewMask(cells)
		}
	}
	return errors.Join(r.Problem("exclude", excludeErr), r.Problem("boundary", boundaryErr))
}

// addMap takes the excluded land out of a map, in place, and adds it to the history.
func (r *Region) addMap(year int, cells []uint8, revisions ...models.Revision) {
	if r.excluded != nil {
		for cell := range cells {
			if r.excluded.Has(cell) {
				cells[cell] = 0
			}
		}
	}
	r.History.Add(year, cells, revisions...)
}

// checkClipped refuses bounds that leave nothing of a map.
func (r *Region) checkClipped() error {
	for _, m := range r.History.Maps {
		if r.excluded != nil && isEmpty(m.Context()) {
			return r.Problem("exclude", fmt.Errorf("it leaves nothing of the map of %d. Its shapes, or its cells other than 0, are what is left out", m.Year))
		}
		if r.History.Inside != nil && isEmpty(m.Cells()) {
			return r.Problem("boundary", fmt.Errorf("the map of %d is empty within it: %w", m.Year, r.missesMaps(*r.Boundary)))
		}
	}
	return nil
}

func isEmpty[T uint8 | uint16](cells []T) bool {
	return !slices.ContainsFunc(cells, func(value T) bool { return value != 0 })
}

// boxGrid returns a box in degrees as a grid of one cell. A box whose east lies west of its west crosses longitude 180.
func boxGrid(box []float64) (raster.Grid, error) {
	if len(box) != 4 || box[1] >= box[3] || box[0] == box[2] || box[1] < -90 || box[3] > 90 || max(math.Abs(box[0]), math.Abs(box[2])) > 180 || slices.ContainsFunc(box, math.IsNaN) {
		return raster.Grid{}, fmt.Errorf("%v is not [west, south, east, north] in degrees, with longitude before latitude", box)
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
