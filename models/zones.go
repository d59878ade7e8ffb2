package models

import "math"

// Zones divides a region into named districts. A zone's number is its position in Names, from 1, and 0 is all other land.
// The zero value has no zones.
type Zones struct {
	Names []string
	// runs covers the cells in order, and firstRuns says which of them holds every indexStride-th cell.
	runs      []zoneRun
	firstRuns []int32
}

type zoneRun struct{ zone, end int32 }

const indexStride = 64

// NewZones takes each cell's zone number.
func NewZones(names []string, cells []uint16) Zones {
	z := Zones{Names: names}
	for cell, zone := range cells {
		if cell%indexStride == 0 {
			z.firstRuns = append(z.firstRuns, int32(len(z.runs)))
		}
		if cell+1 == len(cells) || cells[cell+1] != zone {
			z.runs = append(z.runs, zoneRun{int32(zone), int32(cell + 1)})
		}
	}
	return z
}

// runAt returns a cell's zone, and the first cell after it that lies in another.
func (z *Zones) runAt(cell int) (zone, end int) {
	if z.runs == nil {
		return 0, math.MaxInt
	}
	i := z.firstRuns[cell/indexStride]
	for int(z.runs[i].end) <= cell {
		i++
	}
	return int(z.runs[i].zone), int(z.runs[i].end)
}

// Of returns a cell's zone.
func (z *Zones) Of(cell int) int {
	zone, _ := z.runAt(cell)
	return zone
}

// Holding lists the totals that a cell counts towards: 0 for the whole region, and its zone if it has one.
func (z *Zones) Holding(cell int) []int {
	if zone := z.Of(cell); zone != 0 {
		return []int{0, zone}
	}
	return []int{0}
}

// EachRun visits, in order, the runs of cells [first, end) that share a value in a plane, a zone and a true area.
func (z *Zones) EachRun(grid Grid, cells []uint8, visit func(zone, first, end int, hectares float64)) {
	grid.EachSpan(func(first, spanEnd int, hectares float64) {
		for first < spanEnd {
			zone, end := z.runAt(first)
			rest := cells[first:min(end, spanEnd)]
			end = first + runLength(rest, rest)
			visit(zone, first, end, hectares)
			first = end
		}
	})
}
