package ingest

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/landcast-maps/landcast/internal/legends"
	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// readShapes gives the distance to a vector's shapes or, for a category, the value of their field.
func (r *Region) readShapes(name string, source regionfile.Source, kind string) ([]models.Driver, error) {
	driver, read := models.Driver{Name: name, Kind: models.Distance}, r.distanceTo
	switch {
	case kind == "category":
		driver.Kind, read = models.Category, r.categoriesOf
	case kind != "":
		return nil, fmt.Errorf("the kind %q needs a raster, and %s holds shapes", kind, source.Path)
	case source.Field != "":
		return nil, errors.New(`shapes give the distance to them, which takes no field. For the field's values, add kind = "category"`)
	}
	r.burning.Lock()
	defer r.burning.Unlock()
	rows, err := read(source)
	if err != nil {
		return nil, err
	}
	driver.Plane, err = r.spool(rows)
	return []models.Driver{driver}, err
}

func (r *Region) distanceTo(source regionfile.Source) (rowSource, error) {
	// A road just beyond the maps' edge is still near.
	const margin = 128
	wider := r.Raster.Part(r.Raster.Rect().Inset(-margin))
	marked, err := r.vector(source).Touches(wider)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(marked, 1) {
		return nil, r.missesMaps(source)
	}
	grid := r.History.Grid
	ground := models.Grid{Width: wider.Width, Height: wider.Height, CellHeight: grid.CellHeight}
	for y := range wider.Height {
		ground.CellWidths = append(ground.CellWidths, grid.CellWidths[min(max(y-margin, 0), grid.Height-1)])
	}
	measure := features.Distances(ground, marked)
	return func(y int, row []float32) { measure(margin, y+margin, row) }, nil
}

func (r *Region) categoriesOf(source regionfile.Source) (rowSource, error) {
	positions, labels, err := r.labels(source)
	codes := []float32{-1} // outside every shape
	for _, label := range labels {
		codes = append(codes, categoryCode(label))
	}
	return func(y int, row []float32) {
		for x, position := range positions[y*len(row):][:len(row)] {
			row[x] = codes[position]
		}
	}, err
}

// categoryCode numbers a label by itself alone, so that it has the same code in every file: a scenario's layer, another
// year's or another region's. A text's code is a hash, below -1 and exact in a float32.
func categoryCode(label string) float32 {
	key := legends.Key(label)
	if number, err := strconv.ParseFloat(key, 32); err == nil && math.Abs(number) < 1<<24 {
		return float32(number)
	}
	return -2 - float32(crc32.ChecksumIEEE([]byte(key))%(1<<24-2))
}

// labels is Vector.Labels for shapes that must cover some of the maps.
func (r *Region) labels(source regionfile.Source) ([]uint16, []string, error) {
	if !r.isVector(source) {
		return nil, nil, errors.New(`it takes a file of polygons, as in { path = "districts.shp", field = "NAME" }`)
	}
	cells, labels, err := r.vector(source).Labels(r.Raster, source.Field)
	if err == nil && isEmpty(cells) {
		err = r.missesMaps(source)
	}
	return cells, labels, err
}

// loadZones keeps the zones that hold some of the region.
func (r *Region) loadZones() error {
	if r.Zones == nil {
		return nil
	}
	cells, names, err := r.labels(*r.Zones)
	if err != nil || r.History.Maps == nil {
		return r.Problem("zones", err)
	}
	// The start holds every cell that any map has, if gaps are filled.
	mapped := r.History
	mapped.Fill = models.FillPrevious
	numbers := make([]uint16, len(names)+1)
	for cell, class := range mapped.Start().Cells {
		numbers[cells[cell]] |= uint16(class)
	}
	numbers[0] = 0
	var kept []string
	for i, name := range names {
		if numbers[i+1] != 0 {
			kept = append(kept, name)
			numbers[i+1] = uint16(len(kept))
		}
	}
	if kept == nil {
		return r.Problem("zones", r.missesMaps(*r.Zones))
	}
	for i, position := range cells {
		cells[i] = numbers[position]
	}
	r.History.Zones = models.NewZones(kept, cells)
	return nil
}
