package raster

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/airbusgeo/godal"
	"github.com/paulmach/orb"
)

// IsVector reports whether a file holds shapes rather than cells.
func IsVector(path string) bool {
	dataset, err := open(path, godal.VectorOnly(), vectorDrivers)
	if err == nil {
		release(dataset)
	}
	return err == nil
}

// Vector selects shapes from a file.
type Vector struct {
	Path string
	// Layer may be empty if the file has only one. Where is an SQL condition on the attributes, or empty.
	Layer, Where string
}

// CRS returns the layer's own coordinate system.
func (v Vector) CRS() (crs CRS, err error) {
	err = v.withLayer(func(_ *godal.Dataset, layer godal.Layer) error {
		crs, err = describeCRS(layer.SpatialRef())
		return err
	})
	return crs, err
}

// Bound returns the box that holds the shapes in a CRS.
func (v Vector) Bound(crs CRS) (box orb.Bound, err error) {
	err = v.withShapes(crs, func(layer godal.Layer) error {
		b, err := layer.Bounds(quiet)
		box = orb.Bound{Min: orb.Point{b[0], b[1]}, Max: orb.Point{b[2], b[3]}}
		return err
	})
	return box, err
}

// Mask returns 1 for each cell whose centre lies in a polygon, or that a line or point falls on.
func (v Vector) Mask(grid Grid) ([]uint8, error) {
	cells := make([]uint8, grid.Width*grid.Height)
	return cells, v.burn(grid, godal.Byte, cells, func(*godal.Feature) (int, error) { return 1, nil })
}

// Labels lists the distinct values of a field, and gives each cell the position of its shape's value, from 1.
func (v Vector) Labels(grid Grid, field string) (cells []uint16, labels []string, err error) {
	cells, positions := make([]uint16, grid.Width*grid.Height), map[string]int{"": 0}
	err = v.burn(grid, godal.UInt16, cells, func(feature *godal.Feature) (int, error) {
		label, err := fieldText(feature, field)
		if _, known := positions[label]; !known {
			labels = append(labels, label)
			if positions[label] = len(labels); len(labels) > 1<<16-1 {
				err = fmt.Errorf("the field %q has over 65,535 different values", field)
			}
		}
		return positions[label], err
	})
	return cells, labels, err
}

func fieldText(feature *godal.Feature, name string) (string, error) {
	fields := feature.Fields()
	field, ok := fields[name]
	switch {
	case !ok:
		return "", fmt.Errorf("there is no field %q. Set field to one of: %s", name, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	case !field.IsSet():
		return "", nil
	case field.Type() == godal.FTReal:
		return strconv.FormatFloat(field.Float(), 'f', -1, 64), nil
	}
	return strings.TrimSpace(field.String()), nil
}

func (v Vector) burn(grid Grid, kind godal.DataType, cells any, value func(*godal.Feature) (int, error)) error {
	canvas, err := grid.canvas(kind)
	if err != nil {
		return err
	}
	defer release(canvas)
	return v.withShapes(grid.CRS, func(layer godal.Layer) error {
		for feature := layer.NextFeature(); feature != nil; feature = layer.NextFeature() {
			number, err := value(feature)
			if shape := feature.Geometry(); err == nil && number > 0 && *shape != (godal.Geometry{}) {
				err = canvas.RasterizeGeometry(shape, godal.Values(float64(number)), quiet)
			}
			feature.Close()
			if err != nil {
				return err
			}
		}
		return canvas.Read(0, 0, cells, grid.Width, grid.Height, quiet)
	})
}

// withShapes passes on a copy of the selected shapes, flat and in the given CRS.
func (v Vector) withShapes(crs CRS, use func(godal.Layer) error) error {
	return v.withLayer(func(dataset *godal.Dataset, layer godal.Layer) error {
		switches := []string{"-t_srs", crs.WKT, "-dim", "XY", "-nlt", "CONVERT_TO_LINEAR"}
		if layer.SpatialRef().Geographic() {
			// A long straight edge in degrees is a curve in most other systems.
			switches = append(switches, "-segmentize", "0.01")
		}
		if v.Where != "" {
			switches = append(switches, "-where", v.Where)
		}
		shapes, err := dataset.VectorTranslate("", append(switches, layer.Name()), godal.Memory, quiet)
		if err != nil {
			return err
		}
		defer release(shapes)
		copied := shapes.Layers()[0]
		if count, err := copied.FeatureCount(quiet); err != nil || count == 0 {
			return fmt.Errorf("no shape is selected in the layer %q", layer.Name())
		}
		copied.ResetReading()
		return use(copied)
	})
}

func (v Vector) withLayer(use func(*godal.Dataset, godal.Layer) error) error {
	dataset, err := open(v.Path, godal.VectorOnly(), vectorDrivers)
	if err != nil {
		return err
	}
	defer release(dataset)
	var names []string
	layers := dataset.Layers()
	for _, layer := range layers {
		if names = append(names, layer.Name()); layer.Name() != v.Layer && (v.Layer != "" || len(layers) > 1) {
			continue
		}
		if *layer.SpatialRef() == (godal.SpatialRef{}) {
			return fmt.Errorf("%s has no CRS. Give it one, for example with ogr2ogr -a_srs EPSG:32618", v.Path)
		}
		if err := use(dataset, layer); err != nil {
			return fmt.Errorf("%s: %w", v.Path, err)
		}
		return nil
	}
	return fmt.Errorf("%s: set layer to one of: %s", v.Path, strings.Join(names, ", "))
}
