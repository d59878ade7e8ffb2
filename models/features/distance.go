package features

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Distances are exact Euclidean ones, by Felzenszwalb and Huttenlocher's transform: first the gap in rows to the
// nearest marked cell of each column, then the lower envelope of one parabola per column.

const noGap = math.MaxUint16 - 1

// Distances returns a function that fills out with the metres from the cells of row y, from column x on, to the nearest
// cell that is not zero in marked, or with +Inf if there is none. Any goroutine may call it.
func Distances(grid models.Grid, marked []uint8) func(x, y int, out []float32) {
	gaps := make([]uint16, len(marked))
	for i, mark := range marked {
		if mark == 0 {
			gaps[i] = noGap
		}
	}
	spreadGaps(gaps, grid.Width)
	return func(x, y int, out []float32) {
		h := hull{arcs: make([]arc, 0, grid.Width)}
		h.build(gaps[y*grid.Width:][:grid.Width], noGap, grid.CellWidths[y], grid.CellHeight)
		for i := range out {
			out[i] = h.metres(x + i)
		}
	}
}

// ReachMetres is the distance at which the Distance feature saturates on a grid.
func ReachMetres(grid models.Grid) float32 {
	return float32(Reach * min(grid.CellWidth(), grid.CellHeight))
}

func (v *View) distances(subject Subject, spots []models.Spot, out []float32) {
	grid := v.scene.Grid
	furthest := ReachMetres(grid)
	if !v.Sees(subject) {
		for i := range out {
			out[i] = furthest
		}
		return
	}
	gaps := v.derive(Distance, subject, v.findGaps)
	row := -1
	for i, spot := range spots {
		x, y := spot.XY()
		if y != row {
			row = y
			v.hull.build(gaps[(y+margin)*stride:][:stride], margin, grid.CellWidths[v.window.Y+y], grid.CellHeight)
		}
		out[i] = min(v.hull.metres(x+margin), furthest)
	}
}

var gapless = slices.Repeat([]uint16{noGap}, stride)

func (v *View) findGaps(gaps *plane[uint16], subject Subject) {
	is, was := subject.flags()
	rows := v.window.Height + 2*margin
	for y := range rows {
		row := (*[stride]uint16)(gaps[y*stride:])
		if !v.rows[y].mayHold(subject) {
			copy(row[:], gapless)
			continue
		}
		now, earlier := (*[stride]uint8)(v.now[y*stride:]), (*[stride]uint8)(v.was[y*stride:])
		for x := range row {
			row[x] = uint16(1-is[now[x]]&was[earlier[x]]) * noGap
		}
	}
	spreadGaps(gaps[:rows*stride], stride)
}

// spreadGaps turns a plane of 0 and noGap into the rows from each cell to the nearest 0 in its column.
func spreadGaps(gaps []uint16, width int) {
	relax := func(at, from int) {
		row, neighbour := gaps[at:][:width], gaps[from:][:width]
		for x, gap := range neighbour {
			row[x] = min(row[x], gap+1)
		}
	}
	for at := width; at < len(gaps); at += width {
		relax(at, at-width)
	}
	for at := len(gaps) - 2*width; at >= 0; at -= width {
		relax(at, at+width)
	}
}

// hull is the lower envelope of a row's parabolas, in units of the cell's width.
type hull struct {
	gaps      []uint16
	arcs      []arc
	next      int
	cellWidth float64
}

// arc is the parabola x² - 2·column·x + lift.
type arc struct{ column, lift float64 }

func (h *hull) build(gaps []uint16, limit uint16, cellWidth, cellHeight float64) {
	arcs, stretch := h.arcs[:0], cellHeight/cellWidth
	for x, gap := range gaps {
		// Within a run of marked cells, metres needs no arc.
		if gap >= limit || gap == 0 && x > 0 && x < len(gaps)-1 && gaps[x-1]|gaps[x+1] == 0 {
			continue
		}
		column, rise := float64(x), float64(gap)*stretch
		c := arc{column, column*column + rise*rise}
		for n := len(arcs); n > 1; n-- {
			a, b := arcs[n-2], arcs[n-1]
			if (c.lift-b.lift)*(b.column-a.column) > (b.lift-a.lift)*(c.column-b.column) {
				break
			}
			arcs = arcs[:n-1]
		}
		arcs = append(arcs, c)
	}
	*h = hull{gaps: gaps, arcs: arcs, cellWidth: cellWidth}
}

// metres returns the distance at column x, which must not fall from one call to the next.
func (h *hull) metres(x int) float32 {
	if h.gaps[x] == 0 {
		return 0
	}
	if len(h.arcs) == 0 {
		return float32(math.Inf(1))
	}
	at := float64(x)
	height := func(a arc) float64 { return a.lift - 2*a.column*at }
	for h.next+1 < len(h.arcs) && height(h.arcs[h.next+1]) <= height(h.arcs[h.next]) {
		h.next++
	}
	return float32(math.Sqrt(max(at*at+height(h.arcs[h.next]), 0)) * h.cellWidth)
}
