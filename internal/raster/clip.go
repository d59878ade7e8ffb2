package raster

import (
	"errors"
	"math"

	"github.com/airbusgeo/godal"
)

// clipLayout suits a working copy, which is written once and read by window.
var clipLayout = godal.CreationOption("TILED=YES", "INTERLEAVE=BAND", "COMPRESS=DEFLATE", "ZLEVEL=1", "BIGTIFF=IF_SAFER")

// Crop copies the part of a raster that lies under an area, with its cells and tags as they are. Band 0 stands for
// every band.
func Crop(from, to string, band int, area Grid) error {
	dataset, err := open(from, godal.RasterOnly(), rasterDrivers)
	if err != nil {
		return err
	}
	defer release(dataset)
	grid, err := gridOf(dataset)
	if err != nil {
		return err
	}
	box, err := area.BoundIn(grid.CRS.WKT)
	if err != nil {
		return err
	}
	// A raster that misses the area gives its corner, which still says where it lies.
	const resamplingReach = 2
	w := grid.Around(box).Inset(-resamplingReach).Intersect(grid.Rect())
	switches := words("-srcwin", w.Min.X, w.Min.Y, max(w.Dx(), 1), max(w.Dy(), 1))
	if band != 0 {
		switches = append(switches, words("-b", band)...)
	}
	return saveClip(dataset, to, switches)
}

// Join saves clips on one lattice as a single file that covers a grid.
func Join(clips []string, to string, grid Grid) error {
	if err := register(); err != nil {
		return err
	}
	west, north := grid.XY(0, 0)
	east, south := grid.XY(float64(grid.Width), float64(grid.Height))
	mosaic, err := godal.BuildVRT("", clips, words("-strict -te", west, south, east, north), quiet)
	if err != nil {
		return err
	}
	defer release(mosaic)
	return saveClip(mosaic, to, nil)
}

func saveClip(dataset *godal.Dataset, path string, switches []string) error {
	file, err := dataset.Translate(path, switches, godal.GTiff, clipLayout, godal.ConfigOption("GDAL_TIFF_INTERNAL_MASK=YES"), quiet)
	if err != nil {
		return err
	}
	return file.Close(quiet)
}

// WriteClip saves bands on a grid, asking for one at a time by its position from 0. NaN is no data.
func WriteClip(path string, grid Grid, bands int, cellsOf func(band int) ([]float32, error)) (err error) {
	if err := register(); err != nil {
		return err
	}
	file, err := godal.Create(godal.GTiff, path, bands, godal.Float32, grid.Width, grid.Height, clipLayout, quiet)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close(quiet)) }()
	if err := errors.Join(file.SetGeoTransform(grid.Transform, quiet), file.SetProjection(grid.CRS.WKT, quiet), file.SetNoData(math.NaN(), quiet)); err != nil {
		return err
	}
	for i, band := range file.Bands() {
		cells, err := cellsOf(i)
		if err != nil {
			return err
		}
		if err := band.Write(0, 0, cells, grid.Width, grid.Height, quiet); err != nil {
			return err
		}
	}
	return nil
}
