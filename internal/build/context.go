package build

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/project"
	"github.com/paulmach/orb/simplify"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/models/hazard"
	"github.com/landcast-maps/landcast/styles"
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

// writeZones publishes the zones' outlines. A feature's id is its position in the metrics' zones.
func (j *job) writeZones() error {
	if j.history.Zones.Names == nil {
		return nil
	}
	outlines, err := j.region.ZoneOutlines()
	if err != nil {
		return err
	}
	cellDegrees := j.history.Grid.CellHeight / (orb.EarthRadius * math.Pi / 180)
	collection := geojson.NewFeatureCollection()
	for i, name := range j.history.Zones.Names {
		outline := orb.Round(simplify.DouglasPeucker(cellDegrees/4).MultiPolygon(project.MultiPolygon(outlines[i], j.unwrapper())), 1e5)
		collection.Append(&geojson.Feature{ID: i, Type: "Feature", Geometry: outline, Properties: geojson.Properties{"name": name}})
	}
	text, err := collection.MarshalJSON()
	if err != nil {
		return err
	}
	return j.writeFile("zones", "zones.geojson", "application/geo+json", "Outlines of the zones", text)
}

// writeRanksByZone publishes, for each zone, a hazard's hectares in each whole percentile. Any cut-offs can be summed from those.
func (j *job) writeRanksByZone(id, title string, ranks []uint8) error {
	zones := j.history.Zones
	if zones.Names == nil {
		return nil
	}
	byZone := make([][101]float64, len(zones.Names))
	zones.EachRun(j.history.Grid, ranks, func(zone, first, end int, hectares float64) {
		if zone != 0 && ranks[first] != hazard.Unranked {
			byZone[zone-1][ranks[first]/hazard.StepsPerPercentile] += hectares * float64(end-first)
		}
	})
	for zone := range byZone {
		for percentile, hectares := range byZone[zone] {
			byZone[zone][percentile] = math.Round(hectares*1e4) / 1e4
		}
	}
	return j.writeJSON("zones-"+id, title+": hectares by zone and percentile", byZone)
}
