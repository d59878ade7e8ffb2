package web

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/catalog/catalogtest"
)

const (
	northCover = "/tiles/north/cover/" + catalogtest.Tile + ".png"
	northOther = "/tiles/north/other/" + catalogtest.Tile + ".png"
)

// rig is a server of the region "north", whose build 1 lies in out.
type rig struct {
	*Server
	out string
}

func newRig(t testing.TB, options Options) rig {
	out := t.TempDir()
	return rigAt(t, out, catalogtest.Publish(t, out, "north", 1), options)
}

func rigAt(t testing.TB, out, path string, options Options) rig {
	library, err := catalog.OpenLibrary([]string{path})
	require.NoError(t, err)
	options.CacheBytes = 1 << 20
	return rig{New(library, options), out}
}

// ask sends a GET with headers given as names and values in turn.
func (r rig) ask(ctx context.Context, path string, headers ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(ctx, http.MethodGet, path, http.NoBody), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	r.ServeHTTP(answer, request)
	return answer
}

func (r rig) shown(ctx context.Context, path string) uint8 {
	return catalogtest.Shown(r.ask(ctx, path).Body.Bytes())
}

func captureLog(t testing.TB) *bytes.Buffer {
	var log bytes.Buffer
	before := slog.Default()
	t.Cleanup(func() { slog.SetDefault(before) })
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	return &log
}
