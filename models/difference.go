package models

import "bytes"

// EachDifference visits the cells in which two maps differ, in order. It is quick where they are few.
func (g Grid) EachDifference(a, b []uint8, visit func(cell int, hectares float64)) {
	g.EachSpan(func(first, end int, hectares float64) {
		if bytes.Equal(a[first:end], b[first:end]) {
			return
		}
		for cell := first; cell < end; cell++ {
			if a[cell] != b[cell] {
				visit(cell, hectares)
			}
		}
	})
}

// Holding lists the totals that a cell counts towards: 0 for the whole region, and its zone if it has one.
func (z Zones) Holding(cell int) []int {
	if z.Cells == nil || z.Cells[cell] == 0 {
		return []int{0}
	}
	return []int{0, int(z.Cells[cell])}
}
