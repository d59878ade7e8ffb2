package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/maptile"
	"github.com/stretchr/testify/require"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/raster/rastertest"
)

// serve starts a server, and returns its address and a function that stops it and returns its peak megabytes.
func serve(b *testing.B, args ...string) (base string, stop func() float64) {
	command := exec.CommandContext(b.Context(), binary(b), append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)
	output, err := command.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, command.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(b, err)
	return regexp.MustCompile(`http://[\d.:]+`).FindString(line), func() float64 {
		peak := peakMB(command.Process)
		require.NoError(b, command.Process.Signal(os.Interrupt))
		require.NoError(b, command.Wait())
		return peak
	}
}

// ask sends a GET or, with a body, a POST.
func ask(b *testing.B, url string, body []byte) {
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(b.Context(), method, url, bytes.NewReader(body))
	require.NoError(b, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(b, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(b, err)
	require.Equal(b, http.StatusOK, response.StatusCode, url)
}

// timeRequest reports the milliseconds of a new server's first answer, and the mean of those in the half second after.
func timeRequest(b *testing.B, name, path string, body []byte, serveArgs ...string) {
	b.Run(name, func(b *testing.B) {
		base, stop := serve(b, serveArgs...)
		defer stop()
		start := time.Now()
		ask(b, base+path, body)
		b.ReportMetric(time.Since(start).Seconds()*1000, "first-ms")
		requests := 0
		for start = time.Now(); time.Since(start) < time.Second/2; requests++ {
			ask(b, base+path, body)
		}
		b.ReportMetric(time.Since(start).Seconds()*1000/float64(requests), "ms")
		b.ReportMetric(0, "ns/op")
	})
}

func tilePath(layer string, at orb.Point, zoom maptile.Zoom) string {
	tile := maptile.At(at, zoom)
	return fmt.Sprintf("/tiles/%s/%d/%d/%d.png", layer, tile.Z, tile.X, tile.Y)
}

func buildIsland(b *testing.B, folder string) (out string, box orb.Bound) {
	out = b.TempDir()
	landcast(b, "build", filepath.Join(folder, "region.toml"), "--out", out)
	region, err := catalog.OpenRegion(filepath.Join(out, "sample", catalog.ItemName))
	require.NoError(b, err)
	return out, region.Item.Geometry.Geometry().Bound()
}

func BenchmarkEndpoints(b *testing.B) {
	eachSize(b, func(b *testing.B, folder string, _ int) {
		out, box := buildIsland(b, folder)
		at, tile := box.Center(), maptile.At(box.Center(), 12)
		cover := tilePath("sample/cover-2025", at, 12)
		timeRequest(b, "tile-cached", cover, nil, out)
		for _, endpoint := range [][2]string{
			{"tile-classes", cover},
			{"tile-2x", strings.Replace(cover, ".png", "@2x.png", 1)},
			{"tile-far-out", tilePath("sample/cover-2025", at, 6)},
			{"tile-levels", tilePath("sample/hazard-any-change", at, 12)},
			{"tile-ramp", tilePath("sample/sprawl-2035", at, 12)},
			{"tilejson", "/tiles/sample/cover-2025.json"},
			{"legend", "/tiles/sample/cover-2025/legend.png"},
			{"wmts-capabilities", "/wmts/1.0.0/WMTSCapabilities.xml"},
			{"ogc-collections", "/ogc/collections"},
			{"ogc-tile", fmt.Sprintf("/ogc/collections/sample:cover-2025/map/tiles/WebMercatorQuad/12/%d/%d", tile.Y, tile.X)},
			{"page", "/"},
			{"regions", "/api/regions"},
			{"region", "/api/regions/sample"},
			{"point", fmt.Sprintf("/api/regions/sample/point?lon=%f&lat=%f", at.Lon(), at.Lat())},
			{"metrics", "/metrics"},
			{"health", "/healthz"},
		} {
			timeRequest(b, endpoint[0], endpoint[1], nil, out, "--cache-mb", "0")
		}
		everything, err := geojson.NewGeometry(box.ToPolygon()).MarshalJSON()
		require.NoError(b, err)
		timeRequest(b, "stats", "/api/regions/sample/stats?layer=cover-2025", everything, out)

		source := filepath.Join(folder, "cover-2025.tif")
		bands, err := raster.Bands(source)
		require.NoError(b, err)
		grid := bands[0].Grid
		tiff := rastertest.TIFF{Width: grid.Width, CRS: grid.CRS.Code, Transform: grid.Transform, Options: "-co COMPRESS=LZW"}
		strips := rastertest.Write(b, filepath.Join(folder, "strips.tif"), tiff, rastertest.Read[uint8](b, source))
		timeRequest(b, "strips", tilePath("files/strips", at, 12), nil, strips, "--cache-mb", "0")
		timeRequest(b, "strips-far-out", tilePath("files/strips", at, 6), nil, strips, "--cache-mb", "0")
	})
}

// BenchmarkManyRegions serves 200 copies of a small build with 64 MB of caches, and draws five layers of each.
func BenchmarkManyRegions(b *testing.B) {
	const regions = 200
	folder, library := b.TempDir(), b.TempDir()
	landcast(b, generate(folder, 512)...)
	out, box := buildIsland(b, folder)
	manifest, err := os.ReadFile(filepath.Join(out, "sample", catalog.ItemName))
	require.NoError(b, err)
	for i := range regions {
		copied := filepath.Join(library, fmt.Sprint("r", i))
		require.NoError(b, os.CopyFS(copied, os.DirFS(filepath.Join(out, "sample"))))
		rastertest.Text(b, filepath.Join(copied, catalog.ItemName), strings.Replace(string(manifest), `"sample"`, fmt.Sprintf(`"r%d"`, i), 1))
	}
	start := time.Now()
	base, stop := serve(b, library, "--cache-mb", "32", "--block-cache-mb", "32")
	ask(b, base+"/readyz", nil)
	b.ReportMetric(time.Since(start).Seconds(), "start-s")
	for i := range regions {
		for _, layer := range []string{"cover-2025", "forecast-2035", "hazard-any-change", "sprawl-2035", "hillshade"} {
			ask(b, base+tilePath(fmt.Sprint("r", i, "/", layer), box.Center(), 12), nil)
		}
	}
	ask(b, base+"/wmts/1.0.0/WMTSCapabilities.xml", nil)
	b.ReportMetric(stop(), "peak-MB")
	b.ReportMetric(0, "ns/op")
}
