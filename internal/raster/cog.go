package raster

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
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
	plain := path + ".plain"
	if _, bytes := any(cells).([]uint8); bytes && slices.Max(append([]int{encoding.NoData}, encoding.Codes...)) < 256 {
		err = writePlain[uint8](plain, grid, cells, encoding.Codes)
	} else {
		err = writePlain[uint16](plain, grid, cells, encoding.Codes)
	}
	finish = func() error {
		if err == nil {
			err = optimize(plain, path, grid, encoding)
		}
		return unwritten(path, errors.Join(err, os.RemoveAll(plain), os.RemoveAll(plain+".hdr")))
	}
	if err != nil {
		return nil, finish()
	}
	return finish, nil
}

// writePlain saves cells in ENVI's format: bare values, and a header beside them. It does without GDAL, where they would fill
// the cache that all files share, and a thread that then writes out another's blocks can damage that file.
func writePlain[Stored, T uint8 | uint16](path string, grid Grid, cells []T, codes []int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	stored := make([]Stored, BlockSide*BlockSide)
	for part := range slices.Chunk(cells, len(stored)) {
		for i, cell := range part {
			if stored[i] = Stored(cell); codes != nil {
				stored[i] = Stored(codes[cell])
			}
		}
		// The last part is written whole too, since GDAL opens no file of one byte.
		err = cmp.Or(err, binary.Write(file, binary.LittleEndian, stored))
	}
	kind := map[int]int{1: 1, 2: 12}[binary.Size(Stored(0))] // ENVI's number for the unsigned type of so many bytes
	header := fmt.Appendf(nil, "ENVI\nsamples = %d\nlines = %d\nbands = 1\ndata type = %d\ninterleave = bsq\nbyte order = 0\n", grid.Width, grid.Height, kind)
	return errors.Join(err, file.Close(), os.WriteFile(path+".hdr", header, 0o644))
}

// optimize compresses a plain file into a COG. Overviews take the nearest cell, which invents no class and keeps each one's share.
func optimize(plain, path string, grid Grid, encoding Encoding) error {
	if err := register(); err != nil {
		return err
	}
	cells, err := godal.Open(plain, godal.Drivers("ENVI"), godal.SiblingFiles(filepath.Base(plain)+".hdr"), quiet)
	if err != nil {
		return err
	}
	defer release(cells)
	view, err := cells.Translate("", nil, godal.VRT, quiet)
	if err != nil {
		return err
	}
	defer release(view)
	if err := errors.Join(view.SetGeoTransform(grid.Transform, quiet), view.SetProjection(grid.CRS.WKT, quiet), encoding.describe(view.Bands()[0])); err != nil {
		return err
	}
	options := godal.CreationOption("COMPRESS=DEFLATE", "LEVEL=1", fmt.Sprint("BLOCKSIZE=", BlockSide), "RESAMPLING=NEAREST", "BIGTIFF=IF_SAFER")
	file, err := view.Translate(path, nil, godal.DriverName("COG"), options, godal.ConfigOption("COG_TMP_COMPRESSION=PACKBITS"), quiet)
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
