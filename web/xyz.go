package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/gorilla/mux"
	"github.com/paulmach/orb/maptile"

	"github.com/landcast-maps/landcast/styles"
	"github.com/landcast-maps/landcast/tiles"
)

// routeTiles adds the endpoints that map clients use.
func (s *Server) routeTiles(router *mux.Router) {
	router.Handle("/tiles/{region}/{layer}/{z}/{x}/{y}.png", endpoint(s.xyz))
}

func (s *Server) xyz(w http.ResponseWriter, r *http.Request) error {
	path := mux.Vars(r)
	layer, err := s.layer(path["region"], path["layer"])
	if err != nil {
		return err
	}
	row, double := strings.CutSuffix(path["y"], "@2x")
	z, errZ := strconv.ParseUint(path["z"], 10, 8)
	x, errX := strconv.ParseUint(path["x"], 10, 32)
	y, errY := strconv.ParseUint(row, 10, 32)
	request := tiles.Request{Tile: maptile.New(uint32(x), uint32(y), maptile.Zoom(z)), Size: 256}
	if errZ != nil || errX != nil || errY != nil || z > 24 || !request.Tile.Valid() {
		return refuse(http.StatusBadRequest, "there is no such tile: z runs to 24, and x and y to 2^z - 1")
	}
	if double {
		request.Size = 512
	}
	styling, err := layer.Styling()
	if err != nil {
		return err
	}
	if request.Style, err = styles.New(styling, r.URL.Query()); err != nil {
		return refusal{http.StatusBadRequest, err}
	}
	request.Version = path["region"] + "/" + layer.ID + "/" + layer.Version
	png, err := s.tiles.Get(layer.Version+r.URL.RequestURI(), func() (_ []byte, err error) {
		if request.Source, err = layer.Raster(); err != nil {
			return nil, err
		}
		return s.renderer.Render(request)
	})
	if err == nil {
		w.Header().Set("Content-Type", "image/png")
		_, _ = w.Write(png)
	}
	return err
}
