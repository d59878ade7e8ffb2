package build

import (
	"bytes"
	"errors"
	"math"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
)

// writeContext publishes what the page shows beside the models' layers.
func (j *job) writeContext() error {
	if len(j.history.Maps) == 0 {
		return nil
	}
	return errors.Join(j.writeExtent(), j.writeHillshade(), j.writeZones())
}

// writeExtent publishes the box in degrees of the mapped land, which may be a small part of the grid's.
func (j *job) writeExtent() error {
	grid, land := j.region.Raster, j.start.Cells
	var xs, ys []float64
	for row := range grid.Height {
		cells := land[row*grid.Width:][:grid.Width]
		first, end := len(cells)-len(bytes.TrimLeft(cells, "\x00")), len(bytes.TrimRight(cells, "\x00"))
		if first < end {
			west, north := grid.XY(float64(first), float64(row))
			east, south := grid.XY(float64(end), float64(row+1))
			xs, ys = append(xs, west, east), append(ys, north, south)
		}
	}
	if err := raster.Reproject(grid.CRS.WKT, raster.LonLat, xs, ys); err != nil {
		return err
	}
	unwrap := j.unwrapper()
	var ends orb.MultiPoint
	for i, lon := range xs {
		if !math.IsNaN(lon) {
			ends = append(ends, unwrap(orb.Point{lon, ys[i]}))
		}
	}
	box := ends.Bound()
	return j.writeJSON("extent", "West, south, east and north of the mapped land", []float64{box.Left(), box.Bottom(), box.Right(), box.Top()})
}

// unwrapper moves points to the region's own turn of the globe, so that a region across longitude 180 is drawn in one piece.
func (j *job) unwrapper() orb.Projection {
	middle := j.item.Bound(catalog.Asset{}).Center().Lon()
	return func(p orb.Point) orb.Point { return orb.Point{middle + math.Remainder(p.Lon()-middle, 360), p.Lat()} }
}
