package web

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/project"

	"github.com/landcast-maps/landcast/tiles"
)

// finding is what a layer holds at a place. Its value is NaN if there is no data.
type finding struct {
	place            orb.Point
	id, title, label string
	value            float64
}

// infoFormat is a way to write the answer to GetFeatureInfo.
type infoFormat struct {
	MediaType, Extension string
	write                func(finding) ([]byte, error)
}

var infoFormats = []infoFormat{
	{"application/json", "json", finding.geoJSON},
	{"text/html", "html", func(f finding) ([]byte, error) {
		return fmt.Appendf(nil, "<!doctype html><title>Landcast</title><p>%s</p>\n", html.EscapeString(f.String())), nil
	}},
	{"text/plain", "txt", func(f finding) ([]byte, error) { return fmt.Appendln(nil, f), nil }},
}

func (f finding) String() string {
	if math.IsNaN(f.value) {
		return f.title + ": no data"
	}
	if f.label == "" {
		return fmt.Sprintf("%s: %.6g", f.title, f.value)
	}
	return fmt.Sprintf("%s: %s (%.6g)", f.title, f.label, f.value)
}

func (f finding) geoJSON() ([]byte, error) {
	found := geojson.NewFeatureCollection()
	if !math.IsNaN(f.value) && !math.IsInf(f.value, 0) {
		feature := geojson.NewFeature(f.place)
		feature.Properties = geojson.Properties{"layer": f.id, "value": f.value, "label": f.label}
		found.Append(feature)
	}
	return found.MarshalJSON()
}

// wmtsFeatureInfo answers with the cell of the full grid under a pixel's centre, at any zoom.
func (s *Server) wmtsFeatureInfo(w http.ResponseWriter, r *http.Request) error {
	parameters := wmtsParameters(r)
	tile, err := s.wmtsAddress(parameters)
	if err = cmp.Or(err, required(parameters, "I", "J", "InfoFormat")); err != nil {
		return err
	}
	asked := parameters.Get("infoformat")
	i := slices.IndexFunc(infoFormats, func(f infoFormat) bool { return asked == f.MediaType || asked == f.Extension })
	if i < 0 {
		return badParameter(invalidValue, "InfoFormat", "%q is not one of the formats in the capabilities", asked)
	}
	found, err := s.find(tile, parameters)
	if err != nil {
		return err
	}
	body, err := infoFormats[i].write(found)
	if err == nil {
		sendDocument(w, r, []string{infoFormats[i].MediaType + "; charset=utf-8"}, body)
	}
	return err
}

func (s *Server) find(a address, parameters url.Values) (finding, error) {
	place, err := pixelCentre(a, parameters)
	if err != nil {
		return finding{}, err
	}
	layer, err := s.styled(a.region, a.layer, parameters)
	if err != nil {
		return finding{}, err
	}
	source, err := layer.Source()
	if err != nil {
		return finding{}, err
	}
	value, err := tiles.ValueAt(source, place)
	return finding{place, layer.identifier(), layer.title(), layer.style.Label(value), value}, err
}

// pixelCentre returns the longitude and latitude of a tile's pixel I, J.
func pixelCentre(a address, parameters url.Values) (orb.Point, error) {
	var metres orb.Point
	for axis, name := range []string{"I", "J"} {
		pixel, err := strconv.Atoi(parameters.Get(strings.ToLower(name)))
		if err != nil || pixel < 0 || pixel >= tileSide {
			return metres, badParameter(offTheTile, name, "%s must be a whole number from 0 to %d", name, tileSide-1)
		}
		inTiles := float64([]uint32{a.tile.X, a.tile.Y}[axis]) + (float64(pixel)+0.5)/tileSide
		metres[axis] = (math.Ldexp(inTiles, -int(a.tile.Z)) - 0.5) * equator
	}
	return project.Mercator.ToWGS84(orb.Point{metres.X(), -metres.Y()}), nil
}
