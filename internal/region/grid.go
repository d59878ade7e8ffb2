package region

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/landcast-maps/landcast/internal/raster"
)

const (
	// contextMetres is how much land around the boundary the features see.
	contextMetres = 5000
	maxCells      = 2_000_000_000
)

// chooseGrid takes the newest map's grid, or the one asked for, and cuts it to the boundary and its surroundings.
func (r *Region) chooseGrid() error {
	key, source := r.newestSource()
	grid, err := r.gridOf(source)
	if err != nil {
		return r.problem(key, err)
	}
	if r.Raster = grid; r.Boundary != nil {
		if r.Raster, err = r.cutToBoundary(); err != nil {
			return r.problem("boundary", err)
		}
	}
	if cells := float64(r.Raster.Width) * float64(r.Raster.Height); cells > maxCells {
		return r.problem("grid", fmt.Errorf("it has %.0f million cells, and the limit is %d million. Set a larger cell", cells/1e6, maxCells/1_000_000))
	}
	r.History.Grid, err = r.Raster.Ground()
	return r.problem(key, err)
}

func (r *Region) newestSource() (key string, source Source) {
	if r.FirstBuilt != nil {
		return "first_built", r.FirstBuilt.Source
	}
	years, _ := r.years() // checked on reading
	year := strconv.Itoa(years[len(years)-1])
	return "maps." + year, r.Maps[year]
}

func (r *Region) gridOf(source Source) (grid raster.Grid, err error) {
	metres := 0.0
	if r.isVector(source) {
		if r.Grid.Cell == 0 {
			return grid, errors.New("polygons have no cell size. Add a [grid] table with, for example, cell = 30")
		}
		grid.CRS, err = r.vector(source).CRS()
	} else {
		band, err := r.band(source)
		if grid = band.Grid; err != nil || r.Grid == (GridSpec{}) && grid.NorthUp() {
			return grid, err
		}
		width, height, err := grid.CellMetres()
		if err != nil {
			return grid, err
		}
		metres = math.Round(math.Sqrt(width*height)*100) / 100
	}
	crs := grid.CRS
	if r.Grid.CRS != "" {
		crs, err = raster.ParseCRS(r.Grid.CRS)
	}
	if err != nil {
		return grid, err
	}
	box, err := r.bound(source, crs)
	if r.Grid.Cell > 0 {
		metres = r.Grid.Cell
	}
	if crs.Geographic {
		const metresPerDegree = 111_320
		metres /= metresPerDegree
	}
	return raster.Covering(crs, box, metres), err
}

func (r *Region) cutToBoundary() (raster.Grid, error) {
	grid := r.Raster
	box, err := r.bound(*r.Boundary, grid.CRS)
	if err != nil {
		return grid, err
	}
	inside := grid.Around(box).Intersect(grid.Rect())
	if inside.Empty() {
		return grid, r.missesMaps(*r.Boundary)
	}
	width, height, err := grid.Part(inside).CellMetres()
	return grid.Part(inside.Inset(-int(math.Ceil(contextMetres / min(width, height)))).Intersect(grid.Rect())), err
}
