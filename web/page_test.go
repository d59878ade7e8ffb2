package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLeafletComesFromTheCDNOnlyWithoutACopy(t *testing.T) {
	text, err := os.ReadFile("package.json")
	require.NoError(t, err)
	var pinned struct{ Dependencies struct{ Leaflet string } }
	require.NoError(t, json.Unmarshal(text, &pinned))
	release := "https://unpkg.com/leaflet@" + pinned.Dependencies.Leaflet + "/dist/"

	without, with := httptest.NewRecorder(), httptest.NewRecorder()
	page(fstest.MapFS{}).ServeHTTP(without, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Contains(t, without.Body.String(), `src="`+release+`leaflet.js" integrity="sha256-`)
	assert.Contains(t, without.Header().Get("Content-Security-Policy"), release)

	page(fstest.MapFS{"static/leaflet/leaflet.js": {}}).ServeHTTP(with, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Contains(t, with.Body.String(), `src="static/leaflet/leaflet.js" integrity="sha256-`)
	assert.NotContains(t, with.Body.String()+with.Header().Get("Content-Security-Policy"), "unpkg")
}
