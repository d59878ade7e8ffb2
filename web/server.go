// Package web serves tiles, their metadata, the API and the planners' page.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/gorilla/mux"
	"github.com/klauspost/compress/gzhttp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/landcast-maps/landcast/cache"
	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/tiles"
)

// DefaultBlockBytes is the size of the cache of decoded blocks, unless Options gives one.
const DefaultBlockBytes = 256 << 20

// Options configures a server.
type Options struct {
	// CacheBytes bounds the cache of finished tiles. Zero turns it off.
	CacheBytes int
	// BlockBytes bounds the cache of decoded blocks that tiles are drawn from.
	BlockBytes int
	// BaseURL is the address that clients reach the server at. If empty, it follows from each request.
	BaseURL string
	// Origin is the one site whose scripts may read the answers. If empty, any may.
	Origin  string
	Cluster cache.Cluster
}

// Server answers for the regions of a library.
type Server struct {
	library   *catalog.Library
	options   Options
	router    *mux.Router
	xyzRoute  http.Handler
	origin    []string
	renderer  *tiles.Renderer
	looks     *looks
	tiles     *cache.Shared
	drawing   *gate
	durations *prometheus.HistogramVec
	draining  atomic.Bool
}

// New returns a server for a library.
func New(library *catalog.Library, options Options) *Server {
	s := &Server{
		library: library, options: options, origin: []string{cmp.Or(options.Origin, "*")},
		// No path reaches a file system, and the redirect to a cleaned one would lose a proxy's prefix.
		router:   mux.NewRouter().SkipClean(true),
		renderer: tiles.NewRenderer(cmp.Or(options.BlockBytes, DefaultBlockBytes)), looks: newLooks(),
		drawing: newGate(readingSlots()), durations: newDurations(),
	}
	s.tiles = cache.NewShared(options.CacheBytes, options.Cluster, s.drawInTurn)
	s.routeTiles(s.router)
	s.routeMonitoring(s.router)
	s.routePage(s.router)
	s.router.NotFoundHandler = endpoint(s.belowPrefix)
	_ = s.router.Walk(s.wrap) // wrap never fails
	s.xyzRoute = s.router.Get("tile").GetHandler()
	return s
}

// wrap gives a route its middleware once, where mux would put it together again for every request.
func (s *Server) wrap(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
	handler, name := route.GetHandler(), route.GetName()
	if handler == nil {
		return nil
	}
	if name != "tile" && name != "asset" {
		handler = compressed(handler)
	}
	route.Handler(s.observed(name, gated(name, handler)))
	return nil
}

var compressed, _ = gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.ExceptContentTypes(pngType)) // fails only for a bad option

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header["Access-Control-Allow-Origin"] = s.origin
	if r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Methods", "GET, HEAD, POST")
		header.Set("Access-Control-Allow-Headers", "*, Authorization")
		header.Set("Access-Control-Max-Age", "86400")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	if strings.ContainsAny(r.URL.RawQuery, ";%") {
		// URL.Query leaves out what it cannot read, and a map would silently lose that option.
		if _, err := url.ParseQuery(r.URL.RawQuery); err != nil {
			http.Error(w, fmt.Sprintf("%v. Separate values with commas, and write a percent sign as %%25", err), http.StatusBadRequest)
			return
		}
	}
	if isXYZ(r, nil) {
		// mux would copy the request twice, and nearly every request is for a tile.
		s.xyzRoute.ServeHTTP(w, r)
		return
	}
	header.Set("Access-Control-Expose-Headers", "ETag, Content-Range")
	header.Set("X-Content-Type-Options", "nosniff")
	s.router.ServeHTTP(w, r)
}

// Peers answers the other members of the cluster.
func (s *Server) Peers() http.Handler { return s.tiles }

// drawInTurn takes no request's context: others may wait for the same tile, and the first may cancel.
func (s *Server) drawInTurn(key string) ([]byte, error) {
	if err := s.drawing.enter(context.Background()); err != nil {
		return nil, err
	}
	defer s.drawing.leave()
	return s.renderKey(key)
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
	if err := e(w, r); err != nil {
		refused := explain(w, r, err)
		http.Error(w, refused.Error(), refused.status)
	}
}

// statusClientGone is nginx's code for a request that its client gave up.
const statusClientGone = 499

// explain returns what a client may know of an error, and logs a fault of the server's own, which may name its paths.
func explain(w http.ResponseWriter, r *http.Request, err error) refusal {
	w.Header().Set("Cache-Control", "no-store")
	if refused, ok := errors.AsType[refusal](err); ok {
		if refused.status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "1")
		}
		return refused
	}
	if errors.Is(err, context.Canceled) {
		return refusal{statusClientGone, context.Canceled}
	}
	slog.Error("request failed", "url", r.URL.RequestURI(), "error", err)
	return refusal{http.StatusInternalServerError, errors.New("the server could not read its data; its log says why")}
}

func (s *Server) region(id string) (*catalog.Region, error) {
	if region := s.library.Region(id); region != nil {
		return region, nil
	}
	return nil, refuse(http.StatusNotFound, "there is no region %q", id)
}

func (s *Server) layer(regionID, id string) (catalog.Layer, error) {
	region, err := s.region(regionID)
	if err != nil {
		return catalog.Layer{}, err
	}
	if layer, ok := region.Layer(id); ok {
		return layer, nil
	}
	return catalog.Layer{}, refuse(http.StatusNotFound, "the region %s has no layer %q", regionID, id)
}
