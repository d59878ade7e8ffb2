//go:build clients

// Package clients_test proves the server with clients and validators that others wrote. Run it with make test-clients.
package clients_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/raster/rastertest"
	"github.com/landcast-maps/landcast/web"
)

const (
	landcast = "../../bin/landcast"
	// python is Debian's, which sees the packages of QGIS and OWSLib.
	python = "/usr/bin/python3"
	// schemas holds the OGC's schemas, which Debian ships with MapProxy.
	schemas = "/usr/share/python3-mapproxy/test/schemas/"
)

const quiltRegion = `
name = "quilt"
title = "Synthetic quilt <R&D>"
[maps]
2020 = "quilt.tif"
[classes]
open = { codes = [0], color = "#ddcc77" }
forest = { codes = [1], color = "#117733" }
water = { codes = [2], color = "#332288" }
town = { codes = [3], color = "#cc3311" }
`

// The probes are the centres of the middle four of the quilt's squares, which are 4 cells wide.
var (
	probeCells   = [][2]float64{{34, 34}, {38, 34}, {34, 38}, {38, 38}}
	probeColours = []string{"#ddcc77", "#117733", "#332288", "#cc3311"}
	probeLabels  = []string{"Open", "Forest", "Water", "Town"}
)

func run(t *testing.T, input string, command ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Stdin, process.Stderr = strings.NewReader(input), &complaints
	process.Env = append(os.Environ(), "no_proxy=127.0.0.1", "PYTHONDONTWRITEBYTECODE=1")
	output, err := process.Output()
	require.NoError(t, err, "%s\n%s%s", command, output, &complaints)
	return output
}

func serve(t *testing.T, paths ...string) string {
	t.Helper()
	library, err := catalog.OpenLibrary(paths)
	require.NoError(t, err)
	server := httptest.NewServer(web.New(library, web.Options{}))
	t.Cleanup(server.Close)
	return server.URL
}

// serveQuilt builds and serves a region in UTM at 52° north, and returns its address and the probes' longitudes and latitudes.
func serveQuilt(t *testing.T) (base string, places [][2]float64) {
	t.Helper()
	const crs, west, north = "EPSG:32633", 380_000, 5_820_000
	folder := t.TempDir()
	rastertest.Write(t, filepath.Join(folder, "quilt.tif"), rastertest.TIFF{Width: 72, CRS: crs, Transform: [6]float64{west, 30, 0, north, 0, -30}},
		rastertest.Cells(72, 72, func(x, y int) uint8 { return uint8(x/4%2 + y/4%2*2) }))
	run(t, "", landcast, "build", rastertest.Text(t, filepath.Join(folder, "region.toml"), quiltRegion), "--out", filepath.Join(folder, "out"))
	for _, cell := range probeCells {
		x, y := []float64{west + 30*cell[0]}, []float64{north - 30*cell[1]}
		require.NoError(t, raster.Reproject(crs, raster.LonLat, x, y))
		places = append(places, [2]float64{x[0], y[0]})
	}
	return serve(t, filepath.Join(folder, "out")), places
}

// Each script reads the job as JSON, and prints, by protocol, what its client shows at each place.
func TestClientsDrawTheRightColours(t *testing.T) {
	base, places := serveQuilt(t)
	job, err := json.Marshal(map[string]any{"base": base, "region": "quilt", "layer": "cover-2020", "places": places})
	require.NoError(t, err)
	for _, client := range []struct{ command, colours, labels []string }{
		{[]string{python, "in_qgis.py"}, []string{"xyz", "wmts", "wmts in UTM"}, []string{"identify"}},
		{[]string{python, "in_gdal.py"}, []string{"wmts"}, []string{"location info"}},
		{[]string{python, "in_owslib.py"}, []string{"kvp", "rest", "legend"}, nil},
		{[]string{"node", "in_browser.js"}, []string{"leaflet xyz", "leaflet @2x", "ol tilejson", "ol wmts", "ol ogc"}, nil},
	} {
		t.Run(client.command[1], func(t *testing.T) {
			var shown map[string][]string
			require.NoError(t, json.Unmarshal(run(t, string(job), client.command...), &shown))
			for _, protocol := range client.colours {
				assert.Equal(t, probeColours, shown[protocol], protocol)
			}
			for _, protocol := range client.labels {
				for i, label := range probeLabels {
					assert.Contains(t, shown[protocol][i], label, protocol)
				}
			}
		})
	}
}

func fetch(t *testing.T, address string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	answer, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	require.NoError(t, err)
	return string(body)
}

func TestDocumentsAreValid(t *testing.T) {
	folder := t.TempDir()
	run(t, "", landcast, "demo", "--generate-only", "--size", "128", "--folder", folder)
	run(t, "", landcast, "build", filepath.Join(folder, "region.toml"), "--out", filepath.Join(folder, "out"))
	manifests, err := filepath.Glob(filepath.Join(folder, "out", "*", catalog.ItemName))
	require.NoError(t, err)
	dateline := rastertest.Write(t, filepath.Join(folder, "R&D <forêt>.tif"), rastertest.TIFF{Width: 2, CRS: raster.LonLat, Transform: [6]float64{179, 1, 0, 1, 0, -1}}, []uint8{1, 2})
	base := serve(t, manifests[0], dateline)

	t.Run("WMTS", func(t *testing.T) {
		t.Setenv("XML_CATALOG_FILES", rastertest.Text(t, filepath.Join(folder, "catalog.xml"), fmt.Sprintf(
			`<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog"><rewriteURI uriStartString="http://schemas.opengis.net/" rewritePrefix="file://%s"/></catalog>`, schemas)))
		for path, schema := range map[string]string{
			"/wmts/1.0.0/WMTSCapabilities.xml": "wmts/1.0/wmtsGetCapabilities_response.xsd",
			"/wmts?request=GetTile&layer=%3C":  "ows/1.1.0/owsExceptionReport.xsd",
		} {
			run(t, fetch(t, base+path), "xmllint", "--nonet", "--noout", "--schema", schemas+schema, "-")
		}
	})
	t.Run("STAC", func(t *testing.T) {
		validator := os.Getenv("LANDCAST_STAC_PYTHON")
		if validator == "" {
			t.Skip("set LANDCAST_STAC_PYTHON to a Python that has pystac and jsonschema")
		}
		manifest, err := os.ReadFile(manifests[0])
		require.NoError(t, err)
		for _, item := range []string{string(manifest), fetch(t, base+"/api/regions/"+filepath.Base(filepath.Dir(manifests[0]))), fetch(t, base+"/api/regions/files")} {
			run(t, item, validator, "in_pystac.py")
		}
	})
}
