package web

import (
	"math"
	"net/http"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/styles"
)

// tileJSON is a TileJSON 3.0.0 document.
type tileJSON struct {
	Version     string     `json:"tilejson"`
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Attribution string     `json:"attribution,omitempty"`
	Tiles       []string   `json:"tiles"`
	Bounds      [4]float64 `json:"bounds"`
	Center      [3]float64 `json:"center"`
	MinZoom     int        `json:"minzoom"`
	MaxZoom     int        `json:"maxzoom"`
	// The standard legend is text; ours is data.
	LegendText string        `json:"legend"`
	Legend     styles.Legend `json:"landcast:legend"`
}

func (s *Server) tileJSON(w http.ResponseWriter, r *http.Request) error {
	layer, err := s.styledByPath(r)
	if err != nil {
		return err
	}
	box := layer.bound()
	fitted := min(max(math.Floor(math.Log2(360/max(box.Right()-box.Left(), box.Top()-box.Bottom()))), 0), float64(layer.sharpZoom()))
	return sendJSON(w, r, tileJSON{
		Version: "3.0.0", Name: layer.title(), Description: layer.Description,
		Attribution: layer.attribution(),
		Tiles:       []string{s.layerURL(r, layer.listed) + "/{z}/{x}/{y}.png?" + layer.query},
		Bounds:      corners(onMap(box)),
		Center:      [3]float64{math.Remainder(box.Center().Lon(), 360), onMap(box).Center().Lat(), fitted},
		MaxZoom:     layer.sharpZoom(), LegendText: legendText(layer.style.Legend), Legend: layer.style.Legend,
	})
}

func corners(box orb.Bound) [4]float64 {
	return [4]float64{box.Left(), box.Bottom(), box.Right(), box.Top()}
}
