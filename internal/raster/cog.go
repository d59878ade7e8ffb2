package raster

import (
	"errors"
	"fmt"
	"image/color"
	"os"

	"github.com/airbusgeo/godal"
)

// BlockSide is the width and height of the blocks that layers are stored and read in.
const BlockSide = 256

// Encoding says how a layer's cells are stored.
type Encoding struct {
	NoData int
	// Codes, if set, holds the stored value of each value of a cell.
	Codes []int
	// Colors is the colour table, by stored value.
	Colors map[int]color.NRGBA
	// A stored value stands for value*Scale + Offset. A Scale of zero leaves both unset.
	Scale, Offset float64
}

// WriteCOG saves cells as a cloud-optimized GeoTIFF, in bytes if NoData and all Codes fit one.
// Overviews take the nearest cell, which invents no class and keeps each one's share.
func WriteCOG[T uint8 | uint16](path string, grid Grid, cells []T, encoding Encoding) error {
	largest := encoding.NoData
	for _, code := range encoding.Codes {
		largest = max(largest, code)
	}
	kind := godal.UInt16
	if _, bytes := any(cells).([]uint8); bytes && largest < 256 {
		kind = godal.Byte
	}
	canvas, err := grid.canvas(kind)
	if err != nil {
		return err
	}
	defer release(canvas)
	band := canvas.Bands()[0]
	if err := errors.Join(encoding.describe(band), paint(band, grid, cells, encoding.Codes)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	options := godal.CreationOption("COMPRESS=DEFLATE", "LEVEL=1", fmt.Sprint("BLOCKSIZE=", BlockSide), "RESAMPLING=NEAREST", "BIGTIFF=IF_SAFER")
	file, err := canvas.Translate(path, nil, godal.DriverName("COG"), options, godal.ConfigOption("COG_TMP_COMPRESSION=PACKBITS"), quiet)
	if err == nil {
		err = file.Close(quiet)
	}
	if err != nil {
		_ = os.Remove(path) // GDAL leaves a failed file behind, if it got as far as making one
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func (e Encoding) describe(band godal.Band) error {
	err := band.SetNoData(float64(e.NoData), quiet)
	if e.Scale != 0 {
		err = errors.Join(err, band.SetScaleOffset(e.Scale, e.Offset, quiet))
	}
	if len(e.Colors) == 0 {
		return err
	}
	table := godal.ColorTable{PaletteInterp: godal.RGBPalette}
	for value, c := range e.Colors {
		table.Entries = append(table.Entries, make([][4]int16, max(value+1-len(table.Entries), 0))...)
		table.Entries[value] = [4]int16{int16(c.R), int16(c.G), int16(c.B), int16(c.A)}
	}
	return errors.Join(err, band.SetColorTable(table, quiet))
}

func paint[T uint8 | uint16](band godal.Band, grid Grid, cells []T, codes []int) error {
	if codes == nil {
		return band.Write(0, 0, cells, grid.Width, grid.Height, quiet)
	}
	const rows = 32
	strip := make([]uint16, rows*grid.Width)
	for y := 0; y < grid.Height; y += rows {
		height := min(rows, grid.Height-y)
		for i, cell := range cells[y*grid.Width:][:height*grid.Width] {
			strip[i] = uint16(codes[cell])
		}
		if err := band.Write(0, y, strip, grid.Width, height, quiet); err != nil {
			return err
		}
	}
	return nil
}
