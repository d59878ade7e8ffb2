package web

import (
	"math"
	"regexp"
	"strconv"

	"github.com/paulmach/orb"
)

// The one tile matrix set that is served, which is that of XYZ tiles.
const (
	matrixSet = "WebMercatorQuad"
	tileSide  = 256
	maxZoom   = 24
	// equator is the width of the world in Web Mercator's metres.
	equator = 2 * math.Pi * orb.EarthRadius
	// standardPixel is the size in metres of the screen pixel that OGC scales assume.
	standardPixel = 0.00028
)

// matrixSetTo names the set as far as a zoom. GDAL opens a WMTS layer at its set's last zoom, whatever limits the layer states.
func matrixSetTo(zoom int) string { return matrixSet + "-" + strconv.Itoa(zoom) }

// matrixSetName matches the set however far it goes, so that a saved map outlasts a change of cell size.
var matrixSetName = regexp.MustCompile(`^` + matrixSet + `(-\d+)?$`)

// matrix is the grid of tiles at one zoom, under the names of OGC API Tiles.
type matrix struct {
	ID         string    `json:"id"`
	Scale      float64   `json:"scaleDenominator"`
	CellSize   float64   `json:"cellSize"`
	Origin     orb.Point `json:"pointOfOrigin"`
	TileWidth  int       `json:"tileWidth"`
	TileHeight int       `json:"tileHeight"`
	Width      int       `json:"matrixWidth"`
	Height     int       `json:"matrixHeight"`
}

func matrices() (list []matrix) {
	for zoom := range maxZoom + 1 {
		cell := math.Ldexp(equator/tileSide, -zoom)
		list = append(list, matrix{strconv.Itoa(zoom), cell / standardPixel, cell, orb.Point{-equator / 2, equator / 2}, tileSide, tileSide, 1 << zoom, 1 << zoom})
	}
	return list
}

// onMap fits a box to the Web Mercator square. Clients cannot wrap a box round longitude 180, so such a one spans the world.
func onMap(box orb.Bound) orb.Bound {
	const edge = 85.0511287798
	box.Min[1], box.Max[1] = min(max(box.Bottom(), -edge), edge), min(max(box.Top(), -edge), edge)
	if box.Right() > 180 {
		box.Min[0], box.Max[0] = -180, 180
	}
	return box
}
