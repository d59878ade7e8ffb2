// Package tiles draws a raster as Web Mercator tiles, in paletted PNG.
package tiles

import (
	"image"
	"math"
	"sync"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/maptile"

	"github.com/landcast-maps/landcast/cache"
)

// Source is a raster that can be read at several scales, from any number of goroutines.
type Source interface {
	// Bound is the raster's box in degrees. Its east edge lies beyond 180 if the raster crosses that meridian.
	Bound() orb.Bound
	// CellMetres is the size on the ground of a cell of the full grid.
	CellMetres() float64
	// Levels lists the sizes that the raster can be read at, from the full grid down.
	Levels() []image.Point
	// Locate turns longitudes and latitudes, in place, into columns and rows of the full grid, or NaN.
	Locate(x, y []float64) error
	// Read fills dst, row by row, with a rectangle that lies within a level. NaN is no data.
	Read(level int, cells image.Rectangle, dst []float64) error
}

// ValueAt returns the value of the cell of the full grid at a longitude and latitude, or NaN if there is none.
func ValueAt(source Source, place orb.Point) (float64, error) {
	x, y, value := []float64{place.Lon()}, []float64{place.Lat()}, []float64{math.NaN()}
	err := source.Locate(x, y)
	size := source.Levels()[0]
	if err == nil && x[0] >= 0 && y[0] >= 0 && x[0] < float64(size.X) && y[0] < float64(size.Y) {
		err = source.Read(0, image.Rect(int(x[0]), int(y[0]), int(x[0])+1, int(y[0])+1), value)
	}
	return value[0], err
}

// Request asks for one tile.
type Request struct {
	Source Source
	// Version is different for every raster, and for every state of one.
	Version string
	*Look
	Tile maptile.Tile
	// Size is 256 or 512 pixels.
	Size int
}

// Renderer draws tiles, keeping the blocks that it has decoded.
type Renderer struct{ blocks *cache.LRU[blockKey, []byte] }

// NewRenderer returns a renderer that keeps at most so many bytes of blocks.
func NewRenderer(budget int) *Renderer {
	return &Renderer{cache.NewLRU[blockKey](budget, func(bins []byte) int { return cap(bins) })}
}

const maxSize = 512

// canvas is a tile being drawn.
type canvas struct {
	Request
	*Renderer
	level  int
	pixels [maxSize * maxSize]uint8
	window window
}

var canvases = sync.Pool{New: func() any { return new(canvas) }}

// Render returns a tile's PNG, which is transparent where the raster has no data.
func (r *Renderer) Render(request Request) ([]byte, error) {
	c := canvases.Get().(*canvas)
	defer canvases.Put(c)
	c.Request, c.Renderer = request, r
	c.level = c.chooseLevel()
	pixels := c.pixels[:c.Size*c.Size]
	clear(pixels)
	for _, area := range c.covered() {
		if err := c.draw(area); err != nil {
			return nil, err
		}
	}
	return c.encode(pixels, c.Size), nil
}

// worldPixels is the width of the world at the tile's zoom.
func (c *canvas) worldPixels() float64 { return math.Ldexp(float64(c.Size), int(c.Tile.Z)) }

// chooseLevel picks the coarsest level whose cells are no larger than a pixel. It is the same for a whole zoom,
// so that neighbouring tiles match.
func (c *canvas) chooseLevel() int {
	const equator = 2 * math.Pi * orb.EarthRadius
	pixelMetres := equator * math.Cos(c.Source.Bound().Center().Lat()*math.Pi/180) / c.worldPixels()
	levels, level := c.Source.Levels(), 0
	for level+1 < len(levels) && c.Source.CellMetres()*float64(levels[0].X)/float64(levels[level+1].X) <= pixelMetres {
		level++
	}
	return level
}

// covered returns the parts of the tile that the raster's box covers: two if it crosses longitude 180.
func (c *canvas) covered() (areas []image.Rectangle) {
	box, world := c.Source.Bound(), c.worldPixels()
	box = box.Pad(max(box.Right()-box.Left(), box.Top()-box.Bottom()) / 500)
	pixel := func(fraction float64, tile uint32) int {
		return int(math.Floor(min(max(fraction*world-float64(tile)*float64(c.Size), -2), float64(c.Size))))
	}
	column := func(lon float64) int { return pixel(lon/360+0.5, c.Tile.X) }
	row := func(lat float64) int {
		return pixel(0.5-math.Asinh(math.Tan(min(max(lat, -89), 89)*math.Pi/180))/(2*math.Pi), c.Tile.Y)
	}
	for _, turn := range []float64{0, -360} {
		area := image.Rect(column(box.Left()+turn), row(box.Top()), column(box.Right()+turn)+1, row(box.Bottom())+1)
		if area = area.Intersect(image.Rect(0, 0, c.Size, c.Size)); !area.Empty() {
			areas = append(areas, area)
		}
	}
	return areas
}
