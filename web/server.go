// Package web serves tiles, their metadata, the API and the planners' page.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gorilla/mux"

	"github.com/landcast-maps/landcast/cache"
	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/tiles"
)

// Options configures a server.
type Options struct {
	// CacheBytes bounds the cache of finished tiles. Zero turns it off.
	CacheBytes int
	// BaseURL is the address that clients reach the server at. If empty, it follows from each request.
	BaseURL string
}

// Server answers for the regions of a library.
type Server struct {
	http.Handler
	library  *catalog.Library
	options  Options
	renderer *tiles.Renderer
	looks    *looks
	tiles    *cache.LRU[string]
}

const blockCacheBytes = 256 << 20

// New returns a server for a library.
func New(library *catalog.Library, options Options) *Server {
	s := &Server{library: library, options: options, looks: newLooks(), renderer: tiles.NewRenderer(blockCacheBytes), tiles: cache.NewLRU[string](options.CacheBytes)}
	router := mux.NewRouter()
	s.routeTiles(router)
	router.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	s.routePage(router)
	s.Handler = router
	return s
}

// refusal is an error that is the client's to mend, and so is safe to show.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// endpoint is a handler that may fail before it writes.
type endpoint func(http.ResponseWriter, *http.Request) error

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := e(w, r)
	if refused, ok := errors.AsType[refusal](err); ok {
		http.Error(w, refused.Error(), refused.status)
	} else if err != nil {
		slog.Error("request failed", "path", r.URL.Path, "error", err)
		http.Error(w, "the server could not read its data; its log says why", http.StatusInternalServerError)
	}
}

// base is the address that a request's client reaches the server at, with no slash at its end.
func (s *Server) base(r *http.Request) string {
	return strings.TrimSuffix(cmp.Or(s.options.BaseURL, "http://"+r.Host), "/")
}

func (s *Server) region(id string) (*catalog.Region, error) {
	if region := s.library.Region(id); region != nil {
		return region, nil
	}
	return nil, refuse(http.StatusNotFound, "there is no region %q", id)
}

func (s *Server) layer(regionID, id string) (*catalog.Layer, error) {
	region, err := s.region(regionID)
	if err != nil {
		return nil, err
	}
	if layer := region.Layer(id); layer != nil {
		return layer, nil
	}
	return nil, refuse(http.StatusNotFound, "the region %s has no layer %q", regionID, id)
}
