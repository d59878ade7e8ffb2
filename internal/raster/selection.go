package raster

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/airbusgeo/godal"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"github.com/landcast-maps/landcast/internal/text"
)

// maxVertices bounds the shapes of one file that lie near a region, as they are all held in memory.
var maxVertices = 20_000_000

// selection is the shapes of an open file that meet a Vector's condition.
type selection struct {
	Vector
	dataset *godal.Dataset
	layer   godal.Layer
	crs     CRS
	// within, if it is set, passes over the shapes that miss a box in the file's CRS.
	within *orb.Bound
}

// withShapes passes on a copy of the selected shapes near a grid, flat and in the given CRS.
func (v Vector) withShapes(crs CRS, near Grid, use func(godal.Layer) error) error {
	return v.withSelection(&near, func(s selection) error { return s.load(crs, use) })
}

func (v Vector) withSelection(near *Grid, use func(selection) error) error {
	return v.withLayer(func(dataset *godal.Dataset, layer godal.Layer) (err error) {
		s := selection{Vector: v, dataset: dataset, layer: layer}
		if s.crs, err = crsOf(layer); err != nil {
			return err
		}
		if err := s.checkWhere(); err != nil {
			return err
		}
		if near != nil {
			s.within = near.surroundings(s.crs)
		}
		return use(s)
	})
}

// surroundings returns a box in a CRS that holds the grid with room to spare, or nil if no box there can.
func (g Grid) surroundings(crs CRS) *orb.Bound {
	box, err := g.BoundIn(crs.WKT)
	box = box.Pad((box.Top() - box.Bottom()) / 20)
	if err != nil || crs.Geographic && max(-box.Left(), box.Right()) > 180 {
		return nil
	}
	return &box
}

func (s selection) checkWhere() error {
	if s.Where == "" {
		return nil
	}
	first, err := s.dataset.VectorTranslate("", []string{"-where", s.Where, "-limit", "1", s.layer.Name()}, godal.Memory, quiet)
	if err != nil {
		return fmt.Errorf("where = %q fails: %w", s.Where, err)
	}
	defer release(first)
	if count, err := first.Layers()[0].FeatureCount(quiet); err != nil || count == 0 {
		return fmt.Errorf("no shape meets where = %q", s.Where)
	}
	return nil
}

// load passes on a copy of the shapes in memory, flat and in a CRS.
func (s selection) load(crs CRS, use func(godal.Layer) error) error {
	if err := s.checkSize(); err != nil {
		return err
	}
	// Shapes on the far side of the Earth may have no place in the CRS.
	switches := []string{s.layer.Name(), "-t_srs", crs.WKT, "-dim", "XY", "-nlt", "CONVERT_TO_LINEAR", "-skipfailures"}
	if s.Where != "" {
		switches = append(switches, "-where", s.Where)
	}
	if box := s.within; box != nil {
		switches = append(switches, words("-spat", box.Left(), box.Bottom(), box.Right(), box.Top())...)
	}
	if s.crs.Geographic && !crs.Geographic {
		// A long straight edge in degrees is a curve in most other systems.
		switches = append(switches, "-segmentize", "0.01")
	}
	shapes, err := s.dataset.VectorTranslate("", switches, godal.Memory, skipUnprojected)
	if err != nil {
		return err
	}
	defer release(shapes)
	return use(shapes.Layers()[0])
}

var skipUnprojected = godal.ErrLogger(func(category godal.ErrorCategory, _ int, message string) error {
	if category < godal.CE_Failure || strings.Contains(strings.ToLower(message), "proj") {
		return nil
	}
	return errors.New(message)
})

// checkSize refuses too many vertices before any are held. A file too small for them, even zipped, is not read for it.
func (s selection) checkSize() error {
	const leastBytes, wkbBytes = 2, 16
	if info, err := os.Stat(s.Path); err == nil && info.Size() < leastBytes*int64(maxVertices) {
		return nil
	}
	vertices := 0
	return s.stream(func(layer godal.Layer) error {
		return eachShape(layer, func(shape *godal.Geometry) error {
			binary, err := shape.WKB(quiet)
			if vertices += len(binary) / wkbBytes; vertices > maxVertices {
				return errors.New(text.Sprintf("it has over %d vertices near the region. Simplify it, for example with ogr2ogr -simplify", maxVertices))
			}
			return err
		})
	})
}

// stream passes on the shapes as they are stored, to be read one at a time. Unlike load, it does not notice a damaged file.
func (s selection) stream(use func(godal.Layer) error) error {
	if s.Where == "" && s.within == nil {
		return use(s.layer)
	}
	// godal sets a filter only through SQL, which for a GeoPackage is SQLite's and otherwise GDAL's own.
	quote := `\"`
	if s.dataset.Driver().ShortName() == "GPKG" {
		quote = `""`
	}
	query, options := `SELECT * FROM "`+strings.ReplaceAll(s.layer.Name(), `"`, quote)+`"`, []godal.ExecuteSQLOption{quiet}
	if s.Where != "" {
		query += " WHERE " + s.Where
	}
	if s.within != nil {
		box, err := godal.NewGeometryFromWKB(wkb.MustMarshal(*s.within), nil, quiet)
		if err != nil {
			return err
		}
		defer box.Close()
		options = append(options, godal.SpatialFilter(box))
	}
	found, err := s.dataset.ExecuteSQL(query, options...)
	if err != nil {
		return err
	}
	return errors.Join(use(found.Layer), found.Close(quiet))
}
