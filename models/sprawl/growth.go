package sprawl

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/patches"
)

// Growth splits newly built land by the landscape expansion index of its patches.
type Growth struct {
	InfillHectares   float64 `json:"infill_ha"`
	EdgeHectares     float64 `json:"edge_expansion_ha"`
	LeapfrogHectares float64 `json:"leapfrog_ha"`
	// ExpansionIndex is the mean of that index over the new land, from 0 to 100.
	ExpansionIndex float64 `json:"expansion_index"`
}

// The types of growth.
const (
	Infill = iota + 1
	EdgeExpansion
	Leapfrog
)

// Expansion is a patch of newly built land.
type Expansion struct {
	patches.Patch
	// Index is the landscape expansion index: the percentage of the patch's one-cell rim that was already built.
	Index float64
}

// Type says how the patch lies to older built land.
func (e Expansion) Type() uint8 {
	switch {
	case e.Index == 0:
		return Leapfrog
	case e.Index <= 50:
		return EdgeExpansion
	}
	return Infill
}

// Expansions returns the patches that are open in one footprint and built in a later one, and a map of their types.
// Cells with no data in the first are no part of a rim.
func Expansions(grid models.Grid, before, after []uint8) (expansions []Expansion, types []uint8) {
	types = make([]uint8, grid.Len())
	models.EachDifference(before, after, func(cell int) {
		if before[cell] == Open && after[cell] == Built {
			types[cell] = Built
		}
	})
	for _, patch := range patches.Find(grid, types, models.Classes(Built)) {
		var rim [Built + 1]float64
		for _, cell := range surroundings(grid, patch) {
			if types[cell] == 0 {
				rim[before[cell]]++
			}
		}
		e := Expansion{patch, 100 * rim[Built] / max(rim[Built]+rim[Open], 1)}
		patch.Each(func(cell int) { types[cell] = e.Type() })
		expansions = append(expansions, e)
	}
	return expansions, types
}

// surroundings lists, once each, a patch's cells and those that touch it.
func surroundings(grid models.Grid, patch patches.Patch) (cells []int) {
	for _, run := range patch {
		west, row := int(run.First)%grid.Width, int(run.First)/grid.Width
		for y := max(row-1, 0); y <= min(row+1, grid.Height-1); y++ {
			for x := max(west-1, 0); x <= min(west+int(run.End-run.First), grid.Width-1); x++ {
				cells = append(cells, y*grid.Width+x)
			}
		}
	}
	slices.Sort(cells)
	return slices.Compact(cells)
}

// AddGrowth sets the Growth of the region's indicators, which come first, and of each zone's.
// A patch that lies across a border keeps its type on both sides.
func (s *Survey) AddGrowth(areas []Indicators, expansions []Expansion) {
	for i := range areas {
		areas[i].Growth = &Growth{}
	}
	for _, e := range expansions {
		e.Each(func(cell int) {
			for _, area := range s.zones.Holding(cell) {
				areas[area].Growth.add(e, s.grid.Hectares(cell))
			}
		})
	}
}

func (g *Growth) add(e Expansion, hectares float64) {
	*[...]*float64{Infill: &g.InfillHectares, EdgeExpansion: &g.EdgeHectares, Leapfrog: &g.LeapfrogHectares}[e.Type()] += hectares
	g.ExpansionIndex += (e.Index - g.ExpansionIndex) * hectares / (g.InfillHectares + g.EdgeHectares + g.LeapfrogHectares)
}
