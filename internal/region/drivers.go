package region

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// driverKinds says what each kind in a region file holds, and how it is resampled.
var driverKinds = map[string]struct {
	kind   models.DriverKind
	values raster.Values
}{
	"":           {models.Quantity, raster.Numbers},
	"dem":        {models.Elevation, raster.Numbers},
	"category":   {models.Category, raster.Codes},
	"population": {models.Population, raster.Counts},
}

func (r *Region) loadDrivers() error {
	names := inOrder(r.Spec, "drivers", r.Drivers)
	loaded := make([][]models.Driver, len(names))
	err := models.Parallel(len(names), func(i int) (err error) {
		loaded[i], err = r.loadDriver(names[i], r.Drivers[names[i]])
		return r.problem("drivers."+names[i], err)
	})
	r.History.Drivers = slices.Concat(loaded...)
	return err
}

// loadDriver returns all the planes that one entry of [drivers] gives.
func (r *Region) loadDriver(name string, spec DriverSpec) (drivers []models.Driver, err error) {
	if _, ok := driverKinds[spec.Kind]; !ok {
		return nil, fmt.Errorf(`the kind %q is not "dem", "category" or "population"`, spec.Kind)
	}
	if (spec.Path == "") == (len(spec.Years) == 0) {
		return nil, errors.New("give either path or years")
	}
	year := 0
	keep := func(suffix string, kind models.DriverKind, cells []float32) error {
		plane, err := r.spool(cells)
		drivers = append(drivers, models.Driver{Name: name + suffix, Kind: kind, Year: year, Plane: plane})
		return err
	}
	if spec.Path != "" {
		err = r.readDriver(spec.Source, spec.Kind, keep)
		return drivers, err
	}
	for _, key := range inOrder(r.Spec, "drivers."+name+".years", spec.Years) {
		if year, err = parseYear(key); err != nil {
			return nil, err
		}
		if err := r.readDriver(spec.Years[key], spec.Kind, keep); err != nil {
			return nil, err
		}
	}
	return drivers, nil
}

// keepPlane takes one plane of a driver, whose name gains the suffix. It is done with cells when it returns.
type keepPlane func(suffix string, kind models.DriverKind, cells []float32) error

func (r *Region) readDriver(source Source, kind string, keep keepPlane) error {
	if r.isVector(source) {
		return r.readShapes(source, kind, keep)
	}
	bands, err := r.bands(source)
	if err != nil {
		return err
	}
	for _, band := range bands {
		cells, err := band.Numbers(r.Raster, driverKinds[kind].values)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(cells, func(v float32) bool { return !math.IsNaN(float64(v)) }) {
			return r.missesMaps(source)
		}
		suffix := ""
		if len(bands) > 1 {
			suffix = fmt.Sprintf(" band %d", band.Number)
		}
		if err := keep(suffix, driverKinds[kind].kind, cells); err != nil {
			return err
		}
		if kind == "dem" {
			if err := keepTerrain(r.History.Grid, cells, suffix, keep); err != nil {
				return err
			}
		}
	}
	return nil
}

// readShapes gives the distance to a vector's shapes or, for a category, the value of their field.
func (r *Region) readShapes(source Source, kind string, keep keepPlane) error {
	if kind == "category" {
		labels, _, err := r.vector(source).Labels(r.Raster, source.Field)
		if err != nil {
			return err
		}
		cells := make([]float32, len(labels))
		for i, label := range labels {
			cells[i] = float32(label)
		}
		return keep("", models.Category, cells)
	}
	// A road just beyond the maps' edge is still near.
	const margin = 128
	wider := r.Raster.Part(r.Raster.Rect().Inset(-margin))
	marked, err := r.vector(source).Mask(wider)
	if err != nil {
		return err
	}
	if slices.Max(marked) == 0 {
		return r.missesMaps(source)
	}
	grid := r.History.Grid
	ground := models.Grid{Width: wider.Width, Height: wider.Height, CellHeight: grid.CellHeight}
	for y := range wider.Height {
		ground.CellWidths = append(ground.CellWidths, grid.CellWidths[min(max(y-margin, 0), grid.Height-1)])
	}
	metres := features.DistanceMap(ground, marked)
	for y := range grid.Height {
		copy(metres[y*grid.Width:][:grid.Width], metres[(y+margin)*wider.Width+margin:])
	}
	return keep("", models.Distance, metres[:grid.Len()])
}

func keepTerrain(grid models.Grid, elevation []float32, suffix string, keep keepPlane) error {
	cells := make([]float32, len(elevation))
	for _, part := range []struct {
		name string
		kind models.DriverKind
		of   func(features.Gradient) float32
	}{
		{" slope", models.Slope, features.Gradient.Degrees},
		{" aspect east", models.Aspect, features.Gradient.DownhillEast},
		{" aspect north", models.Aspect, features.Gradient.DownhillNorth},
	} {
		features.Terrain(grid, elevation, func(cell int, g features.Gradient) { cells[cell] = part.of(g) })
		if err := keep(suffix+part.name, part.kind, cells); err != nil {
			return err
		}
	}
	return nil
}
