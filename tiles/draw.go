package tiles

import (
	"image"
	"math"

	"github.com/paulmach/orb"
)

// tolerance is how far, in cells, the middle of an area may lie from where its corners put it.
// Its quarters, which are what is drawn, then err by a quarter of that.
const tolerance = 0.04

// draw fills an area of the tile. It projects a 3×3 lattice, and splits the area wherever the projection bends.
func (c *canvas) draw(area image.Rectangle) error {
	// The lattice runs through pixel centres, so that a single pixel is projected exactly.
	last := area.Max.Sub(image.Pt(1, 1))
	middle := area.Min.Add(last).Div(2)
	columns, rows := [3]int{area.Min.X, middle.X, last.X}, [3]int{area.Min.Y, middle.Y, last.Y}
	nodes, err := c.project(columns, rows)
	if err != nil {
		return err
	}
	whole := patch{area, last.Sub(area.Min), [4]orb.Point{nodes[0], nodes[2], nodes[6], nodes[8]}}
	straight, lost := true, 0
	for i, node := range nodes {
		guess := whole.at(columns[i%3], rows[i/3])
		straight = straight && math.Abs(guess[0]-node[0]) < tolerance && math.Abs(guess[1]-node[1]) < tolerance
		if math.IsNaN(node[0]) {
			lost++
		}
	}
	if lost == len(nodes) && max(area.Dx(), area.Dy()) <= 16 || !straight && area.Min == last {
		return nil
	}
	for i := range 4 {
		x, y := i%2, i/2
		quarter := image.Rect(columns[x]+x, rows[y]+y, columns[x+1]+1, rows[y+1]+1)
		if quarter.Empty() {
			continue
		}
		corner := 3*y + x
		p := patch{
			image.Rectangle{image.Pt(columns[x], rows[y]), quarter.Max}, image.Pt(columns[x+1]-columns[x], rows[y+1]-rows[y]),
			[4]orb.Point{nodes[corner], nodes[corner+1], nodes[corner+3], nodes[corner+4]},
		}
		if straight && p.fits() {
			err = c.fill(p)
		} else {
			err = c.draw(quarter)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// project returns where the centres of a lattice of pixels lie in the chosen level.
func (c *canvas) project(columns, rows [3]int) (nodes [9]orb.Point, err error) {
	fraction := func(tile uint32, pixel int) float64 {
		return (float64(tile)*float64(c.Size) + float64(pixel) + 0.5) / c.worldPixels()
	}
	var x, y [9]float64
	for j, row := range rows {
		lat := math.Atan(math.Sinh(math.Pi*(1-2*fraction(c.Tile.Y, row)))) * 180 / math.Pi
		for i, column := range columns {
			x[3*j+i], y[3*j+i] = fraction(c.Tile.X, column)*360-180, lat
		}
	}
	err = c.Source.Locate(x[:], y[:])
	full, level := c.Source.Levels()[0], c.Source.Levels()[c.level]
	for i := range nodes {
		nodes[i] = orb.Point{x[i] * float64(level.X) / float64(full.X), y[i] * float64(level.Y) / float64(full.Y)}
	}
	return nodes, err
}

// patch is an area of the tile within which the projection is bilinear.
type patch struct {
	area image.Rectangle
	// span is the distance in pixels between the corners, which are the centres of the area's corner pixels.
	span    image.Point
	corners [4]orb.Point
}

func (p patch) at(x, y int) (cell orb.Point) {
	u, v := float64(x-p.area.Min.X)/float64(max(p.span.X, 1)), float64(y-p.area.Min.Y)/float64(max(p.span.Y, 1))
	for k := range cell {
		cell[k] = (p.corners[0][k]*(1-u)+p.corners[1][k]*u)*(1-v) + (p.corners[2][k]*(1-u)+p.corners[3][k]*u)*v
	}
	return cell
}

// cells returns the cells under the patch, with one to spare all round.
func (p patch) cells() image.Rectangle {
	box := orb.MultiPoint(p.corners[:]).Bound()
	return image.Rect(int(math.Floor(box.Left())), int(math.Floor(box.Bottom())), int(math.Floor(box.Right()))+1, int(math.Floor(box.Top()))+1).Inset(-1)
}

func (p patch) fits() bool { return max(p.cells().Dx(), p.cells().Dy()) <= windowSide }

// fill gives each pixel of a patch the bin of the cell under its centre, stepping along rows in fixed point.
func (c *canvas) fill(p patch) error {
	cells := p.cells()
	if inside, err := c.loadWindow(cells); err != nil || !inside {
		return err
	}
	const one = 1 << 32
	for y := p.area.Min.Y; y < p.area.Max.Y; y++ {
		first, last := p.at(p.area.Min.X, y), p.at(p.area.Max.X-1, y)
		u, v := int64((first[0]-float64(cells.Min.X))*one), int64((first[1]-float64(cells.Min.Y))*one)
		steps := float64(max(p.span.X, 1))
		du, dv := int64((last[0]-first[0])/steps*one), int64((last[1]-first[1])/steps*one)
		row := c.pixels[y*c.Size:][p.area.Min.X:p.area.Max.X]
		for x := range row {
			row[x] = c.window[(v>>32*windowSide+u>>32)&(windowSide*windowSide-1)]
			u, v = u+du, v+dv
		}
	}
	return nil
}
