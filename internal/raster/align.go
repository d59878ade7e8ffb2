package raster

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"github.com/airbusgeo/godal"
)

// Values says what a band holds, which decides how it is resampled.
type Values int

// The kinds of values.
const (
	Codes   Values = iota // by mode from a source at least twice as fine, else by nearest neighbour
	Numbers               // by mean from a source at least twice as fine, else bilinearly
	Counts                // summed, so that the total is kept
)

// Align reads the band onto a grid, a strip of rows at a time, and passes each to visit with its first cell's index.
// Values are as stored, before scale and offset, with NaN for no data.
func (b Band) Align(grid Grid, values Values, visit func(first int, strip []float64) error) error {
	dataset, err := open(b.Path, godal.RasterOnly(), rasterDrivers)
	if err != nil {
		return err
	}
	defer release(dataset)

	var read func(rows image.Rectangle, strip []float64) error
	if at, ok := b.Grid.Offset(grid); ok && grid.Rect().Add(at).In(b.Grid.Rect()) {
		source := dataset.Bands()[b.Number-1]
		read = func(rows image.Rectangle, strip []float64) error {
			return b.read(source, rows.Add(at), rows.Size(), strip)
		}
	} else {
		method, err := b.resampling(grid, values)
		if err != nil {
			return err
		}
		source, err := b.alone(dataset)
		if err != nil {
			return err
		}
		defer release(source)
		read = func(rows image.Rectangle, strip []float64) error {
			return b.warp(source, grid.Part(rows), method, strip)
		}
	}

	const stripRows = 256
	buffer := make([]float64, grid.Width*min(stripRows, grid.Height))
	for y := 0; y < grid.Height; y += stripRows {
		rows := image.Rect(0, y, grid.Width, min(y+stripRows, grid.Height))
		strip := buffer[:rows.Dx()*rows.Dy()]
		if err := read(rows, strip); err != nil {
			return err
		}
		if err := visit(y*grid.Width, strip); err != nil {
			return err
		}
	}
	return nil
}

func (b Band) resampling(grid Grid, values Values) (string, error) {
	fromWidth, fromHeight, err := b.Grid.CellMetres()
	if err != nil {
		return "", fmt.Errorf("%s: %w", b.Path, err)
	}
	toWidth, toHeight, err := grid.CellMetres()
	// A little under 2, as two projections measure the same ratio differently.
	finer := min(toWidth/fromWidth, toHeight/fromHeight) > 1.95
	switch {
	case values == Counts:
		return "sum", err
	case values == Codes && finer:
		return "mode", err
	case values == Codes:
		return "near", err
	case finer:
		return "average", err
	}
	return "bilinear", err
}

// alone returns a view of the dataset that holds only this band, with the nodata value that b has now.
func (b Band) alone(dataset *godal.Dataset) (*godal.Dataset, error) {
	noData := "none"
	if !math.IsNaN(b.NoData) {
		noData = strconv.FormatFloat(b.NoData, 'g', -1, 64)
	} else if !b.Integer {
		noData = "nan"
	}
	switches := []string{"-b", strconv.Itoa(b.Number), "-a_nodata", noData, "-colorinterp", "gray"}
	if hasMask(dataset.Bands()[b.Number-1]) {
		switches = append(switches, "-mask", "mask,"+strconv.Itoa(b.Number))
	}
	return dataset.Translate("", switches, godal.VRT, quiet)
}

func (b Band) warp(source *godal.Dataset, grid Grid, method string, dst []float64) error {
	target, err := grid.canvas(godal.Float64)
	if err != nil {
		return err
	}
	defer release(target)
	switches := []string{"-r", method, "-ovr", "NONE", "-et", "0.01", "-dstnodata", "nan", "-wo", "INIT_DEST=NO_DATA"}
	if err := target.WarpInto([]*godal.Dataset{source}, switches, quiet); err != nil {
		return fmt.Errorf("%s is damaged or cut short: %w", b.Path, err)
	}
	return target.Read(0, 0, dst, grid.Width, grid.Height, quiet)
}

// Numbers reads the whole band onto a grid, with its scale and offset applied.
func (b Band) Numbers(grid Grid, values Values) ([]float32, error) {
	cells := make([]float32, grid.Width*grid.Height)
	return cells, b.Align(grid, values, func(first int, strip []float64) error {
		for i, value := range strip {
			cells[first+i] = float32(value*b.Scale + b.Offset)
		}
		return nil
	})
}
