package sources

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landsat"
)

// compositeSide is the side in cells of the squares that composites are made in, which bounds their memory.
const compositeSide = 1024

// Grid returns where a local scene lies.
func (s Scene) Grid() (raster.Grid, error) {
	if err := s.check(); err != nil {
		return raster.Grid{}, err
	}
	bands, err := raster.Bands(s.Files[qualityFile])
	if err != nil {
		return raster.Grid{}, err
	}
	return bands[0].Grid, nil
}

// read returns the numbers that one of a local scene's files stores, on a grid. What lies beyond the file is 0.
func (s Scene) read(file int, grid raster.Grid) ([]uint16, error) {
	bands, err := raster.Bands(s.Files[file])
	if err != nil {
		return nil, err
	}
	bands[0].NoData = math.NaN()
	// Landsat's cells are centred on the corners of the usual grid. A nudge keeps rounding from breaking those ties.
	const nudge = 0.001
	grid.Transform[0], grid.Transform[3] = grid.XY(nudge, nudge)
	numbers := make([]uint16, grid.Width*grid.Height)
	return numbers, bands[0].Align(grid, raster.Samples, func(first int, strip []float64) error {
		for i, value := range strip {
			if value > 0 {
				numbers[first+i] = uint16(value)
			}
		}
		return nil
	})
}

// clearCells says of each cell of a grid whether a local scene shows its ground.
func (s Scene) clearCells(grid raster.Grid) ([]bool, error) {
	quality, err := s.read(qualityFile, grid)
	if err != nil {
		return nil, err
	}
	saturation, err := s.read(saturationFile, grid)
	if err != nil {
		return nil, err
	}
	cells := make([]bool, len(quality))
	for i := range cells {
		cells[i] = s.Clear(quality[i], saturation[i])
	}
	return cells, nil
}

// checksum hashes all that a local scene holds on a grid. It does not depend on how the files are packed.
func (s Scene) checksum(grid raster.Grid) (string, error) {
	hash := sha256.New()
	for file := range s.Files {
		numbers, err := s.read(file, grid)
		if err != nil {
			return "", err
		}
		if err := binary.Write(hash, binary.LittleEndian, numbers); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Composite returns each band's median over the local scenes that show a cell clearly.
func Composite(scenes []Scene, grid raster.Grid) (*landsat.Composite, error) {
	var whole landsat.Composite
	for band := range whole {
		whole[band] = make([]uint16, grid.Width*grid.Height)
	}
	squares := grid.Squares(compositeSide)
	return &whole, models.Parallel(len(squares), func(i int) error {
		square := squares[i]
		return medians(scenes, grid.Part(square), func(band int, numbers []uint16) {
			for y := range square.Dy() {
				copy(whole[band][(square.Min.Y+y)*grid.Width+square.Min.X:], numbers[y*square.Dx():][:square.Dx()])
			}
		})
	})
}

func medians(scenes []Scene, grid raster.Grid, visit func(band int, numbers []uint16)) (err error) {
	masks, views := make([][]bool, len(scenes)), make([][]uint16, len(scenes))
	for i, scene := range scenes {
		if masks[i], err = scene.clearCells(grid); err != nil {
			return err
		}
	}
	numbers := make([]uint16, grid.Width*grid.Height)
	for band := range landsat.Bands {
		for i, scene := range scenes {
			if views[i], err = scene.read(band, grid); err != nil {
				return err
			}
			for cell, isClear := range masks[i] {
				if !isClear {
					views[i][cell] = 0
				}
			}
		}
		landsat.Median(numbers, views)
		visit(band, numbers)
	}
	return nil
}
