package raster

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"github.com/airbusgeo/godal"

	"github.com/landcast-maps/landcast/internal/remote"
)

// Band describes one band of a raster file. It holds no open handle, and its fields may be overridden before reading.
type Band struct {
	Path string
	// Number counts from 1.
	Number      int
	Grid        Grid
	Description string
	// NoData is NaN if no value stands for no data.
	NoData        float64
	Scale, Offset float64
	// Integer is true if the band is stored in a type of whole numbers.
	Integer bool
	// Colors is the colour table, by value.
	Colors []color.NRGBA
}

// Bands describes every band of a raster file.
func Bands(path string) ([]Band, error) {
	dataset, err := open(path, godal.RasterOnly(), rasterDrivers)
	if err != nil {
		return nil, err
	}
	defer release(dataset)
	return describeBands(path, dataset)
}

func describeBands(path string, dataset *godal.Dataset) ([]Band, error) {
	grid, err := gridOf(dataset)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", remote.Redact(path), err)
	}
	var bands []Band
	for i, source := range dataset.Bands() {
		shape := source.Structure()
		band := Band{
			Path: path, Number: i + 1, Grid: grid, Description: source.Description(), NoData: math.NaN(),
			Scale: shape.Scale, Offset: shape.Offset, Integer: shape.DataType != godal.Float32 && shape.DataType != godal.Float64,
		}
		if value, ok := source.NoData(); ok {
			band.NoData = value
		}
		if shape.DataType == godal.Float32 {
			band.NoData = float64(float32(band.NoData))
		}
		for _, c := range source.ColorTable().Entries {
			band.Colors = append(band.Colors, color.NRGBA{uint8(c[0]), uint8(c[1]), uint8(c[2]), uint8(c[3])})
		}
		bands = append(bands, band)
	}
	return bands, nil
}

// hasMask reports whether a mask or alpha band, rather than a value, marks what is valid.
func hasMask(source godal.Band) bool {
	const perDataset = 0x02
	return source.MaskFlags()&perDataset != 0
}

// read samples the cells of source within a rectangle into dst, whose rows are size.X long. No data becomes NaN.
func (b Band) read(source godal.Band, within image.Rectangle, size image.Point, dst []float64) error {
	dst, window := dst[:size.X*size.Y], godal.Window(within.Dx(), within.Dy())
	if err := source.Read(within.Min.X, within.Min.Y, dst, size.X, size.Y, window, quiet); err != nil {
		return fmt.Errorf("%s is damaged or cut short: %w", remote.Redact(b.Path), err)
	}
	for i, value := range dst {
		if value == b.NoData {
			dst[i] = math.NaN()
		}
	}
	if !hasMask(source) {
		return nil
	}
	valid := make([]uint8, len(dst))
	if err := source.MaskBand().Read(within.Min.X, within.Min.Y, valid, size.X, size.Y, window, quiet); err != nil {
		return fmt.Errorf("the mask of %s is damaged: %w", remote.Redact(b.Path), err)
	}
	for i := range dst {
		if valid[i] == 0 {
			dst[i] = math.NaN()
		}
	}
	return nil
}
