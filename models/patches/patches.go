// Package patches finds the 8-connected patches of a map, in memory that grows with their runs and not with the grid.
package patches

import "github.com/landcast-maps/landcast/models"

// Run is the cells [First, End) of one row.
type Run struct{ First, End int32 }

// Patch lists its runs in scan order.
type Patch []Run

// Cells is the patch's size.
func (p Patch) Cells() (cells int) {
	for _, run := range p {
		cells += int(run.End - run.First)
	}
	return cells
}

// Each visits the patch's cells.
func (p Patch) Each(visit func(cell int)) {
	for _, run := range p {
		for cell := run.First; cell < run.End; cell++ {
			visit(int(cell))
		}
	}
}

// Find returns the patches of the cells whose value is in a set, in the order of their first cells.
func Find(grid models.Grid, cells []uint8, of models.ClassSet) []Patch {
	return FindWithin(grid, cells, of, models.Zones{})
}

// FindWithin is Find with patches cut at the borders between zones.
func FindWithin(grid models.Grid, cells []uint8, of models.ClassSet, zones models.Zones) []Patch {
	f := forest{zones: zones, width: int32(grid.Width)}
	member, above := of.Flags(), 0
	for y := range grid.Height {
		row := len(f.runs)
		f.scan(cells[y*grid.Width:][:grid.Width], y*grid.Width, member)
		f.joinRows(above, row)
		above = row
	}
	return f.patches()
}

// forest is a union-find over runs. A tree's root is its earliest run.
type forest struct {
	runs    []Run
	parents []int32
	zones   models.Zones
	width   int32
}

func (f *forest) sameZone(a, b int32) bool { return f.zones.Of(int(a)) == f.zones.Of(int(b)) }

func (f *forest) scan(row []uint8, offset int, member *[256]uint8) {
	for x, value := range row {
		if member[value] == 0 {
			continue
		}
		cell := int32(offset + x)
		if x > 0 && member[row[x-1]] != 0 && f.sameZone(cell-1, cell) {
			f.runs[len(f.runs)-1].End++
			continue
		}
		f.parents = append(f.parents, int32(len(f.runs)))
		f.runs = append(f.runs, Run{cell, cell + 1})
	}
}

// joinRows unites the runs from row onwards with those in [above, row) that they touch, if only at a corner.
func (f *forest) joinRows(above, row int) {
	for i := row; i < len(f.runs); i++ {
		run := f.runs[i]
		for above < row && f.runs[above].End+f.width < run.First {
			above++
		}
		for j := above; j < row && f.runs[j].First+f.width <= run.End; j++ {
			if f.sameZone(f.runs[j].First, run.First) {
				a, b := f.root(int32(i)), f.root(int32(j))
				f.parents[max(a, b)] = min(a, b)
			}
		}
	}
}

func (f *forest) root(run int32) int32 {
	for f.parents[run] != run {
		f.parents[run] = f.parents[f.parents[run]]
		run = f.parents[run]
	}
	return run
}

func (f *forest) patches() []Patch {
	var patches []Patch
	numbers := make([]int32, len(f.runs))
	for i, run := range f.runs {
		root := f.root(int32(i))
		if int(root) == i {
			numbers[i] = int32(len(patches))
			patches = append(patches, nil)
		}
		patches[numbers[root]] = append(patches[numbers[root]], run)
	}
	return patches
}
