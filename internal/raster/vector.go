package raster

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/airbusgeo/godal"
	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/internal/text"
)

// IsVector reports whether a file holds shapes rather than cells.
func IsVector(path string) bool {
	// Opening some of these would parse them whole.
	if slices.Contains([]string{".geojson", ".kml", ".kmz", ".shp"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	// GDAL would open a folder as all its shapefiles.
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return false
	}
	dataset, err := open(path, godal.VectorOnly(), vectorDrivers)
	if err != nil {
		return false
	}
	defer release(dataset)
	return len(dataset.Layers()) > 0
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
		crs, err = crsOf(layer)
		return err
	})
	return crs, err
}

func crsOf(layer godal.Layer) (CRS, error) {
	if system := layer.SpatialRef(); *system != (godal.SpatialRef{}) && onEarth(system) {
		return describeCRS(system)
	}
	return CRS{}, errors.New("it has no CRS. Keep a shapefile's .prj beside it, or give it one, for example with ogr2ogr -a_srs EPSG:32618")
}

// Bound returns the box that holds the shapes in a CRS. In degrees, it reaches past 180 if that makes it narrower.
func (v Vector) Bound(crs CRS) (orb.Bound, error) {
	var corners, shifted orb.MultiPoint
	err := v.withShapes(crs, nil, func(layer godal.Layer) error {
		err := eachFeature(layer, func(feature *godal.Feature) error {
			if shape := shapeOf(feature); shape != nil {
				b, err := shape.Bounds(quiet)
				turn := 360 * math.Floor(b[0]/360)
				corners = append(corners, orb.Point{b[0], b[1]}, orb.Point{b[2], b[3]})
				shifted = append(shifted, orb.Point{b[0] - turn, b[1]}, orb.Point{b[2] - turn, b[3]})
				return err
			}
			return nil
		})
		if err == nil && corners == nil {
			err = errors.New("it holds no shape that makes sense in its CRS")
		}
		return err
	}, "-explodecollections")
	box, other := corners.Bound(), shifted.Bound()
	if width := box.Right() - box.Left(); crs.Geographic && width > 180 && other.Right()-other.Left() < 180 {
		return other, err
	}
	return box, err
}

// withShapes passes on a copy of the selected shapes, flat and in the given CRS. With a grid, only those near it.
func (v Vector) withShapes(crs CRS, near *Grid, use func(godal.Layer) error, switches ...string) error {
	return v.withLayer(func(dataset *godal.Dataset, layer godal.Layer) error {
		own, err := crsOf(layer)
		if err != nil {
			return err
		}
		if v.Where != "" {
			if err := v.checkWhere(dataset, layer); err != nil {
				return err
			}
			switches = append(switches, "-where", v.Where)
		}
		// Shapes on the far side of the Earth may have no place in the CRS.
		switches = append(switches, "-t_srs", crs.WKT, "-dim", "XY", "-nlt", "CONVERT_TO_LINEAR", "-skipfailures")
		if own.Geographic && !crs.Geographic {
			// A long straight edge in degrees is a curve in most other systems.
			switches = append(switches, "-segmentize", "0.01")
		}
		if near != nil {
			switches = append(switches, near.spatialFilter(own)...)
		}
		shapes, err := dataset.VectorTranslate("", append(switches, layer.Name()), godal.Memory, skipUnprojected)
		if err != nil {
			return err
		}
		defer release(shapes)
		return use(shapes.Layers()[0])
	})
}

var skipUnprojected = godal.ErrLogger(func(category godal.ErrorCategory, _ int, message string) error {
	if category < godal.CE_Failure || strings.Contains(strings.ToLower(message), "proj") {
		return nil
	}
	return errors.New(message)
})

func (v Vector) checkWhere(dataset *godal.Dataset, layer godal.Layer) error {
	first, err := dataset.VectorTranslate("", []string{"-where", v.Where, "-limit", "1", layer.Name()}, godal.Memory, quiet)
	if err != nil {
		return fmt.Errorf("where = %q fails: %w", v.Where, err)
	}
	defer release(first)
	if count, err := first.Layers()[0].FeatureCount(quiet); err != nil || count == 0 {
		return fmt.Errorf("no shape meets where = %q", v.Where)
	}
	return nil
}

// spatialFilter returns the switches that pass over shapes far from the grid, where a box in their CRS can say so.
func (g Grid) spatialFilter(crs CRS) []string {
	box, err := g.BoundIn(crs.WKT)
	box = box.Pad((box.Top() - box.Bottom()) / 20)
	if err != nil || crs.Geographic && max(-box.Left(), box.Right()) > 180 {
		return nil
	}
	return append([]string{"-spat"}, strings.Fields(fmt.Sprint(box.Left(), box.Bottom(), box.Right(), box.Top()))...)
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
		if names = append(names, layer.Name()); !strings.EqualFold(layer.Name(), v.Layer) && (v.Layer != "" || len(layers) > 1) {
			continue
		}
		if err := use(dataset, layer); err != nil {
			return fmt.Errorf("%s: %w", v.Path, err)
		}
		return nil
	}
	return fmt.Errorf("%s: layer must name one of its layers. %s", v.Path, text.Suggest(v.Layer, names))
}

func eachFeature(layer godal.Layer, visit func(*godal.Feature) error) error {
	layer.ResetReading()
	for feature := layer.NextFeature(); feature != nil; feature = layer.NextFeature() {
		err := visit(feature)
		feature.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// shapeOf returns nil for a feature that has no shape.
func shapeOf(feature *godal.Feature) *godal.Geometry {
	if shape := feature.Geometry(); *shape != (godal.Geometry{}) && !shape.Empty() {
		return shape
	}
	return nil
}

func fieldText(field godal.Field) string {
	switch {
	case !field.IsSet():
		return ""
	case field.Type() == godal.FTReal:
		return strconv.FormatFloat(field.Float(), 'f', -1, 64)
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(field.String(), "\uFFFD")), " ")
}
