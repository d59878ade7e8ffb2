package raster

import (
	"errors"
	"fmt"
	"image/color"
	"os"
	"slices"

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

// WriteCOG saves cells as a cloud-optimized GeoTIFF.
func WriteCOG[T uint8 | uint16](path string, grid Grid, cells []T, encoding Encoding) error {
	finish, err := StartCOG(path, grid, cells, encoding)
	if err != nil {
		return err
	}
	return finish()
}

// StartCOG is the quick part of WriteCOG, and returns the slow part. In between, the cells wait in a file beside the path,
// and take no memory. They are stored in bytes if NoData and all Codes fit one.
func StartCOG[T uint8 | uint16](path string, grid Grid, cells []T, encoding Encoding) (finish func() error, err error) {
	kind := godal.UInt16
	if _, bytes := any(cells).([]uint8); bytes && slices.Max(append([]int{encoding.NoData}, encoding.Codes...)) < 256 {
		kind = godal.Byte
	}
	if err := register(); err != nil {
		return nil, err
	}
	plain := path + ".plain"
	file, err := godal.Create(godal.GTiff, plain, 1, kind, grid.Width, grid.Height, godal.CreationOption("TILED=YES", "BIGTIFF=YES"), quiet)
	if err != nil {
		return nil, unwritten(path, err)
	}
	band := file.Bands()[0]
	err = errors.Join(file.SetGeoTransform(grid.Transform, quiet), file.SetProjection(grid.CRS.WKT, quiet), encoding.describe(band), paint(band, grid, cells, encoding.Codes))
	finish = func() error {
		if err == nil {
			err = optimize(file, path)
		}
		return unwritten(path, errors.Join(err, file.Close(quiet), os.Remove(plain)))
	}
	if err != nil {
		return nil, finish()
	}
	return finish, nil
}

// optimize compresses a file into a COG. Overviews take the nearest cell, which invents no class and keeps each one's share.
func optimize(plain *godal.Dataset, path string) error {
	options := godal.CreationOption("COMPRESS=DEFLATE", "LEVEL=1", fmt.Sprint("BLOCKSIZE=", BlockSide), "RESAMPLING=NEAREST", "BIGTIFF=IF_SAFER")
	file, err := plain.Translate(path, nil, godal.DriverName("COG"), options, godal.ConfigOption("COG_TMP_COMPRESSION=PACKBITS"), quiet)
	if err != nil {
		return err
	}
	return file.Close(quiet)
}

// unwritten names the file in an error, and removes what GDAL left of it.
func unwritten(path string, err error) error {
	if err == nil {
		return nil
	}
	_ = os.Remove(path) // it may never have been made
	return fmt.Errorf("cannot write %s: %w", path, err)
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
	strip := make([]uint16, BlockSide*grid.Width)
	for y := 0; y < grid.Height; y += BlockSide {
		height := min(BlockSide, grid.Height-y)
		for i, cell := range cells[y*grid.Width:][:height*grid.Width] {
			strip[i] = uint16(codes[cell])
		}
		if err := band.Write(0, y, strip, grid.Width, height, quiet); err != nil {
			return err
		}
	}
	return nil
}
