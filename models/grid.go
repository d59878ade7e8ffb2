// Package models holds the grid and map types that every model shares. Nothing below it does I/O.
package models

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
func (g Grid) Hectares(cell int) float64 { return g.HectaresAt(cell%g.Width, cell/g.Width) }

// HectaresAt is that of the cell in column x and row y.
func (g Grid) HectaresAt(x, y int) float64 { return g.SpanHectares[y*g.Spans()+x/SpanWidth] }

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
