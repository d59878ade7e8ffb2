package region

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/landcast-maps/landcast/internal/raster"
)

// clip takes excluded land out of the maps altogether, and land beyond the boundary out of all but their context.
func (r *Region) clip() error {
	return errors.Join(r.problem("exclude", r.clipExcluded()), r.problem("boundary", r.clipToBoundary()))
}

func (r *Region) clipExcluded() error {
	if r.Exclude == nil {
		return nil
	}
	excluded, err := r.mask(*r.Exclude)
	if err != nil {
		return err
	}
	if !slices.Contains(excluded, 1) {
		return r.checkMeets(*r.Exclude)
	}
	for _, m := range r.History.Maps {
		if blank(m.Context, excluded, 1); slices.Max(m.Context) == 0 {
			return fmt.Errorf("it leaves nothing of the map of %d. Its shapes, or its cells other than 0, are what is left out", m.Year)
		}
	}
	return nil
}

func (r *Region) clipToBoundary() error {
	if r.Boundary == nil {
		return nil
	}
	inside, err := r.mask(*r.Boundary)
	if err != nil {
		return err
	}
	for i, m := range r.History.Maps {
		cells := slices.Clone(m.Context)
		if blank(cells, inside, 0); slices.Max(cells) == 0 {
			return fmt.Errorf("the map of %d is empty within it: %w", m.Year, r.missesMaps(*r.Boundary))
		}
		r.History.Maps[i].Cells = cells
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
