// Package sample generates a fictional island whose land changes by a known process, for the demo, tests and benchmarks.
//
// Forest is cleared near roads, on gentle slopes and beside farmland. Towns and hamlets grow beside built land, near roads
// and, above all, where a smooth field of appeal is high, which no driver reveals and the first map does not show.
// The driver "noise" has no effect at all.
package sample

import (
	"fmt"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// The sizes, in cells a side, that an island may have.
const (
	MinSize     = 64
	DefaultSize = 576
	MaxSize     = 20_000
)

// CellMetres is the width and height of a cell, whatever the island's size.
const CellMetres = 30

// The class numbers, which are also the codes in the written maps.
const (
	Forest = iota + 1
	Pasture
	Cropland
	Town
	Water
	Wetland
	Bare
)

// The names of the drivers, the same in memory as when the region file is loaded.
const (
	Elevation = "elevation"
	Slope     = "elevation slope"
	Roads     = "roads"
	Noise     = "noise"
)

var years = []int{2000, 2005, 2010, 2015, 2020, 2025}

var legend = models.Legend{
	{Name: "forest", Title: "Forest", Role: models.Tree, Code: Forest, Color: usualColor(models.Tree)},
	{Name: "pasture", Title: "Pasture", Role: models.Grass, Code: Pasture, Color: usualColor(models.Grass)},
	{Name: "cropland", Title: "Cropland", Role: models.Crop, Code: Cropland, Color: usualColor(models.Crop)},
	{Name: "town", Title: "Town", Role: models.Built, Code: Town, Color: usualColor(models.Built)},
	{Name: "water", Title: "Water", Role: models.Water, Code: Water, Color: usualColor(models.Water)},
	{Name: "wetland", Title: "Wetland", Role: models.Wetland, Code: Wetland, Color: usualColor(models.Wetland)},
	{Name: "bare", Title: "Rock and sand", Role: models.Bare, Code: Bare, Color: usualColor(models.Bare)},
}

func usualColor(role models.Role) string { return styles.RoleColors[string(role)][0] }

// Island is a generated region. Its places are points in the unit square, with y running south.
type Island struct {
	History models.History
	// Appeal is the hidden cause of the towns' growth, as a term of its log-odds.
	Appeal models.Values

	size int
	seed uint32
	// limits holds the region's radius at evenly spread bearings.
	limits                       []float64
	towns                        []orb.Point
	roads                        []orb.LineString
	plannedRoad                  orb.LineString
	elevation, slope, roadMetres models.Values
	// parcels names the field that each cell lies in. Farmland changes a field at a time.
	parcels []uint32
}

// Generate makes an island of size × size cells. The same size and seed give the same island on any number of cores.
// It panics on a size that CheckSize refuses.
func Generate(size int, seed uint32) *Island {
	if err := CheckSize(size); err != nil {
		panic(err)
	}
	s := &Island{size: size, seed: seed}
	s.History = models.History{Grid: models.SquareGrid(size, size, CellMetres), Legend: legend, Fill: models.FillPrevious}
	s.drawLimits()
	wild := s.raiseLand()
	tracks := s.layRoads()
	s.divideLand()
	cells := s.step(s.settle(wild), years[0]-5)
	s.roads = append(s.roads, tracks...)
	s.roadMetres = s.metresTo(s.roads)
	for _, year := range years {
		cells = s.step(cells, year)
		s.History.Add(year, cells)
	}
	s.History.Drivers = []models.Driver{
		{Name: Elevation, Kind: models.Elevation, Plane: s.elevation},
		{Name: Slope, Kind: models.Slope, Plane: s.slope},
		{Name: Roads, Kind: models.Distance, Plane: s.roadMetres},
		{Name: Noise, Kind: models.Quantity, Plane: models.Values(plane(s, func(cell int, _ orb.Point) float32 { return float32(s.static(cell)) }))},
	}
	return s
}

// CheckSize says why there is no island of a size, if there is none.
func CheckSize(size int) error {
	if size < MinSize || size > MaxSize {
		return fmt.Errorf("the sample's size must be from %d to %d cells a side, not %d", MinSize, MaxSize, size)
	}
	return nil
}

// plane works out a value for every cell, on all cores.
func plane[T any](s *Island, value func(cell int, p orb.Point) T) []T {
	cells := make([]T, s.size*s.size)
	_ = models.Parallel(s.size, func(y int) error { // no job fails
		for x := range s.size {
			cells[y*s.size+x] = value(y*s.size+x, s.point(x, y))
		}
		return nil
	})
	return cells
}

func (s *Island) point(x, y int) orb.Point {
	return orb.Point{(float64(x) + 0.5) / float64(s.size), (float64(y) + 0.5) / float64(s.size)}
}

func (s *Island) cell(p orb.Point) int {
	index := func(v float64) int { return min(max(int(v*float64(s.size)), 0), s.size-1) }
	return index(p.Y())*s.size + index(p.X())
}

// span turns metres into a share of the grid's width, so that the process runs alike at every size.
func (s *Island) span(metres float32) float64 { return float64(metres) / CellMetres / float64(s.size) }
