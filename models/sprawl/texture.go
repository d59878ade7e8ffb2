package sprawl

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// The values in a Texture's planes.
const (
	// FullTexture stands for a share of 1.
	FullTexture = 200
	NoTexture   = math.MaxUint8
)

// Texture describes the built land in a square around each cell.
type Texture struct {
	// Density is the built share of the land. Fragmentation is the share of the built cells that have open land
	// on a side, and has no value where nothing is built.
	Density, Fragmentation []uint8
}

// TextureSide is the side of that square in cells: as near to a kilometre as it can be.
func TextureSide(grid models.Grid) int {
	return min(max(int(1000/math.Sqrt(grid.CellWidth()*grid.CellHeight))|1, 3), features.MaxSide)
}

// TextureOf works out the texture of a footprint.
func TextureOf(grid models.Grid, footprint []uint8) Texture {
	const fringe = Built + 1
	scene := &features.Scene{Grid: grid, Now: slices.Clone(footprint)}
	t := Texture{make([]uint8, grid.Len()), slices.Repeat([]uint8{NoTexture}, grid.Len())}
	for cell, land := range footprint {
		if land == 0 {
			t.Density[cell] = NoTexture
		} else if land == Built && edgeMetres(&grid, footprint, &models.Zones{}, cell) > 0 {
			scene.Now[cell] = fringe
		}
	}
	built, side, hasData := features.Subject{Is: models.Classes(Built, fringe)}, TextureSide(grid), models.Classes(Open, Built).Flags()
	_ = grid.EachWindow(func(w models.Window) error { // nothing here fails
		view := scene.View(w)
		defer view.Close()
		if !view.Sees(built) {
			return nil
		}
		spots := spotsOf(w, footprint, hasData, nil)
		densities, fringes := make([]float32, len(spots)), make([]float32, len(spots))
		view.Shares(built, side, spots, densities)
		view.Shares(features.Subject{Is: models.Classes(fringe)}, side, spots, fringes)
		for i, density := range densities {
			if cell := w.Cell(spots[i]); density > 0 {
				t.Density[cell], t.Fragmentation[cell] = uint8(density*FullTexture+0.5), uint8(fringes[i]/density*FullTexture+0.5)
			}
		}
		return nil
	})
	return t
}
