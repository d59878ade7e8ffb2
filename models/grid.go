// Package models holds the grid and map types that every model shares. Nothing below it does I/O.
package models

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Side is the width and height of a full Window.
const Side = 256

// SpanWidth is how many neighbouring cells of a row share one ground area.
const SpanWidth = 64

// Grid is the shape of a region's maps and their size on the ground. Cells are stored row by row, north first.
type Grid struct {
	Width, Height int
	// CellWidths holds each row's cell width in metres, which varies on a geographic grid.
	CellWidths []float64
	CellHeight float64
	// SpanHectares holds, row by row, the true area of one cell in each span of SpanWidth columns.
	SpanHectares []float64
}

// SquareGrid returns a flat grid whose cells are all metres wide and high.
func SquareGrid(width, height int, metres float64) Grid {
	g := Grid{Width: width, Height: height, CellHeight: metres, CellWidths: make([]float64, height)}
	g.SpanHectares = make([]float64, height*g.Spans())
	for i := range g.CellWidths {
		g.CellWidths[i] = metres
	}
	for i := range g.SpanHectares {
		g.SpanHectares[i] = metres * metres / 1e4
	}
	return g
}

// Len is the number of cells.
func (g Grid) Len() int { return g.Width * g.Height }

// Spans is the number of spans in a row.
func (g Grid) Spans() int { return (g.Width + SpanWidth - 1) / SpanWidth }

// CellWidth is the width in metres of a cell in the middle row.
func (g Grid) CellWidth() float64 { return g.CellWidths[g.Height/2] }

// Hectares is the true ground area of one cell.
func (g Grid) Hectares(cell int) float64 {
	return g.SpanHectares[cell/g.Width*g.Spans()+cell%g.Width/SpanWidth]
}

// EachSpan visits, in order, every run of cells [first, end) that share one area.
func (g Grid) EachSpan(visit func(first, end int, hectares float64)) {
	spans := g.Spans()
	for i, hectares := range g.SpanHectares {
		row, col := i/spans, i%spans*SpanWidth
		visit(row*g.Width+col, row*g.Width+min(col+SpanWidth, g.Width), hectares)
	}
}

// Window is one of the squares that a grid is worked through in. Those on the east and south edges are smaller.
type Window struct {
	Index               int
	X, Y, Width, Height int
	gridWidth           int
}

// Spot addresses a cell within a window, as row*Side + column.
type Spot uint16

// SpotAt returns the spot in a window's column x and row y.
func SpotAt(x, y int) Spot { return Spot(y*Side + x) }

// XY returns the spot's column and row within its window.
func (s Spot) XY() (x, y int) { return int(s % Side), int(s / Side) }

// Cell returns the grid's index of a spot.
func (w Window) Cell(s Spot) int { return (w.Y+int(s/Side))*w.gridWidth + w.X + int(s%Side) }

// Row returns the part of a whole-grid plane that is the window's row y.
func Row[T any](plane []T, w Window, y int) []T {
	return plane[(w.Y+y)*w.gridWidth+w.X:][:w.Width]
}

// Windows cuts the grid into windows, row by row.
func (g Grid) Windows() []Window {
	var windows []Window
	for y := 0; y < g.Height; y += Side {
		for x := 0; x < g.Width; x += Side {
			windows = append(windows, Window{len(windows), x, y, min(Side, g.Width-x), min(Side, g.Height-y), g.Width})
		}
	}
	return windows
}

// Locate returns the index of the window that holds a cell, and the cell's spot in it.
func (g Grid) Locate(cell int) (window int, spot Spot) {
	x, y := cell%g.Width, cell/g.Width
	return y/Side*((g.Width+Side-1)/Side) + x/Side, SpotAt(x%Side, y%Side)
}

// EachWindow visits every window on all cores, in no fixed order.
func (g Grid) EachWindow(visit func(Window) error) error {
	windows := g.Windows()
	return Parallel(len(windows), func(i int) error { return visit(windows[i]) })
}

// Parallel runs job(0) to job(n-1) on all cores, and returns the first error.
func Parallel(n int, job func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}

// Hash scrambles a cell's index, so that ties and samples do not follow scan order.
// For one seed no two cells collide, and Unhash undoes it.
func Hash(cell int, seed uint32) uint32 {
	x := uint32(cell) ^ seed*0x9e3779b9
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>16) * 0xc2b2ae35
	return x ^ x>>16
}

// Unhash returns the cell that Hash turned into x. Its factors are the inverses of Hash's, modulo 2³².
func Unhash(x, seed uint32) int {
	x = (x ^ x>>16) * 0x7ed1b41d
	x = (x ^ x>>16) * 0xa5cb9243
	return int(x ^ x>>16 ^ seed*0x9e3779b9)
}
