package region

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/internal/raster"
)

func (s *Spec) isVector(source Source) bool { return raster.IsVector(s.locate(source.Path)) }

func (s *Spec) vector(source Source) raster.Vector {
	return raster.Vector{Path: s.locate(source.Path), Layer: source.Layer, Where: source.Where}
}

// bands describes the band that a source names, or all of the file's if it names none.
func (s *Spec) bands(source Source) ([]raster.Band, error) {
	if source.Path == "" {
		return nil, errors.New("it names no file. Give it a path")
	}
	bands, err := raster.Bands(s.locate(source.Path))
	if err != nil {
		return nil, err
	}
	if source.Layer+source.Field+source.Where != "" {
		return nil, fmt.Errorf("%s is a raster, and layer, field and where are only for shapes", source.Path)
	}
	if source.Band < 0 || source.Band > len(bands) {
		return nil, fmt.Errorf("%s has bands 1 to %d, and no band %d", source.Path, len(bands), source.Band)
	}
	if source.Band > 0 {
		bands = bands[source.Band-1 : source.Band]
	}
	if source.NoData == "" {
		return bands, nil
	}
	noData := math.NaN()
	if source.NoData.key() != "none" {
		if noData, err = strconv.ParseFloat(string(source.NoData), 64); err != nil {
			return nil, fmt.Errorf(`nodata must be a number or "none", not %q`, source.NoData)
		}
	}
	for i := range bands {
		bands[i] = bands[i].WithNoData(noData)
	}
	return bands, nil
}

// band describes the one band that a source stands for.
func (s *Spec) band(source Source) (raster.Band, error) {
	bands, err := s.bands(source)
	if err != nil {
		return raster.Band{}, err
	}
	if len(bands) != 1 && bands[0].Picture {
		return raster.Band{}, fmt.Errorf("%s is a picture (RGB), which holds colours and not values. Export the data itself, not the rendered image. "+
			"If each band is a map, choose one, as in { path = %[1]q, band = 1 }", source.Path)
	}
	if len(bands) != 1 {
		return raster.Band{}, fmt.Errorf("%s has %d bands. Choose one, as in { path = %q, band = 1 }", source.Path, len(bands), source.Path)
	}
	return bands[0], nil
}

// bound returns the box that holds a source in a CRS.
func (s *Spec) bound(source Source, crs raster.CRS) (orb.Bound, error) {
	if source.Box != nil {
		box, err := boxGrid(source.Box)
		if err != nil {
			return orb.Bound{}, err
		}
		return box.BoundIn(crs.WKT)
	}
	if s.isVector(source) {
		return s.vector(source).Bound(crs)
	}
	bands, err := s.bands(source)
	if err != nil {
		return orb.Bound{}, err
	}
	return bands[0].Grid.BoundIn(crs.WKT)
}

// mask returns 1 for the cells that a source's shapes cover, or where its raster is neither 0 nor no data.
func (r *Region) mask(source Source) ([]uint8, error) {
	if source.Box != nil {
		return boxMask(source.Box, r.Raster)
	}
	if r.isVector(source) {
		return r.vector(source).Mask(r.Raster)
	}
	band, err := r.band(source)
	if err != nil {
		return nil, err
	}
	cells := make([]uint8, r.History.Grid.Len())
	return cells, band.Align(r.Raster, raster.Codes, func(first int, strip []float64) error {
		for i, value := range strip {
			if value != 0 && !math.IsNaN(value) {
				cells[first+i] = 1
			}
		}
		return nil
	})
}

// lonLatBounds returns the boxes in degrees of a source and of the region.
func (r *Region) lonLatBounds(source Source) (theirs, ours orb.Bound, err error) {
	degrees, err := raster.ParseCRS(raster.LonLat)
	if err != nil {
		return theirs, ours, err
	}
	theirs, err = r.bound(source, degrees)
	ours, oursErr := r.Raster.LonLatBound()
	return theirs, ours, errors.Join(err, oursErr)
}

// checkMeets refuses a source whose box lies apart from the region's.
func (r *Region) checkMeets(source Source) error {
	theirs, ours, err := r.lonLatBounds(source)
	if err != nil {
		return err
	}
	for _, turn := range []float64{-360, 0, 360} {
		if theirs.Intersects(orb.Bound{Min: orb.Point{ours.Left() + turn, ours.Bottom()}, Max: orb.Point{ours.Right() + turn, ours.Top()}}) {
			return nil
		}
	}
	return r.missesMaps(source)
}

// missesMaps explains that a source lies elsewhere than the region.
func (r *Region) missesMaps(source Source) error {
	theirs, ours, err := r.lonLatBounds(source)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s has no data on the maps: it spans %s, and they span %s. Check its CRS, and that longitude comes before latitude",
		cmp.Or(source.Path, "the box"), extent(theirs), extent(ours))
}

// methodWords says each way to resample in words.
var methodWords = map[raster.Method]string{
	raster.Nearest: "by nearest neighbour", raster.Mode: "by the commonest class", raster.Bilinear: "bilinearly",
	raster.Mean: "by the mean", raster.Sum: "by the sum",
}

// noteAlignment says how a band's grid differed from the region's, if it did.
func (r *Region) noteAlignment(key string, band raster.Band, values raster.Values) error {
	method, err := band.Method(r.Raster, values)
	if err != nil {
		return err
	}
	if method != raster.Copy {
		r.note("%s: resampled %s from %s.", key, methodWords[method], DescribeGrid(band.Grid))
	}
	box, err := r.Raster.BoundIn(band.Grid.CRS.WKT)
	needed := band.Grid.Around(box)
	covered := needed.Intersect(band.Grid.Rect())
	if share := float64(covered.Dx()) * float64(covered.Dy()) / float64(needed.Dx()) / float64(needed.Dy()); share < 0.95 {
		r.note("%s: it covers about %.0f%% of the grid, and the rest counts as no data.", key, 100*share)
	}
	return err
}

// DescribeGrid says in words what a grid's cells are.
func DescribeGrid(grid raster.Grid) string {
	width, height, _ := grid.CellMetres() // a grid that has been read from has been measured
	size := slices.Compact([]string{fmt.Sprintf("%.4g", width), fmt.Sprintf("%.4g", height)})
	return fmt.Sprintf("cells of %s m in %s", strings.Join(size, " × "), cmp.Or(grid.CRS.Code, "a CRS with no code"))
}

func extent(box orb.Bound) string {
	return fmt.Sprintf("longitude %.4f to %.4f, latitude %.4f to %.4f", box.Left(), box.Right(), box.Bottom(), box.Top())
}
