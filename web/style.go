package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/mux"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/styles"
	"github.com/landcast-maps/landcast/tiles"
)

// styleOptions picks a query's style options, in one spelling, so that equal styles share cached tiles.
// An option that is repeated is a list.
func styleOptions(query url.Values) (options string) {
	for _, name := range styles.Options {
		if value := strings.Join(query[name], ","); value != "" && (name != "style" || value != styles.Default) {
			options = withParameter(options, name, value)
		}
	}
	return options
}

func withParameter(query, name, value string) string {
	if query != "" {
		query += "&"
	}
	return query + name + "=" + url.QueryEscape(value)
}

// styleOf returns a layer's style under options that styleOptions spelt.
func styleOf(layer catalog.Layer, options string) (*styles.Style, error) {
	query, err := url.ParseQuery(options)
	if err != nil {
		return nil, err
	}
	styling, err := layer.Styling()
	if err != nil {
		return nil, err
	}
	style, err := styles.New(styling, query)
	if err != nil {
		return nil, badParameter(invalidValue, "Style", "%w", err)
	}
	return style, nil
}

type lookKey struct{ region, layer, version, options string }

// look is styleOf, ready to draw with.
func (s *Server) look(layer catalog.Layer, options string) (*tiles.Look, error) {
	return s.looks.Get(lookKey{layer.Region.Item.ID, layer.ID, layer.Version, options}, func() (*tiles.Look, error) {
		style, err := styleOf(layer, options)
		if err != nil {
			return nil, err
		}
		return tiles.NewLook(style), nil
	})
}

// styled is a layer in the style that a request asks for.
type styled struct {
	listed
	style *styles.Style
	// query asks for this style and this version of the layer.
	query string
}

func (s *Server) styled(regionID, id string, query url.Values) (styled, error) {
	layer, err := s.layerOfBuild(regionID, id, query)
	if err != nil {
		return styled{}, err
	}
	options := styleOptions(query)
	style, err := styleOf(layer, options)
	return styled{listed{layer}, style, withParameter(options, "v", layer.Version)}, err
}

// styledByPath finds the layer that a route's {region} and {layer} name.
func (s *Server) styledByPath(r *http.Request) (styled, error) {
	path := mux.Vars(r)
	return s.styled(path["region"], path["layer"], r.URL.Query())
}
