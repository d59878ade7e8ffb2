package systemtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPackageRunsTheDemoOutsideTheCheckout(t *testing.T) {
	dist := os.Getenv("LANDCAST_DIST")
	if dist == "" {
		t.Skip("run make test-dist, which makes the packages")
	}
	packages, err := filepath.Glob(filepath.Join(dist, "landcast-*"))
	require.NoError(t, err)
	require.NotEmpty(t, packages)
	for _, file := range packages {
		t.Run(filepath.Ext(file), func(t *testing.T) {
			folder := t.TempDir()
			unpack, bin := exec.Command("tar", "-xzf", file, "--strip-components=1", "-C", folder), folder
			if filepath.Ext(file) == ".deb" {
				unpack, bin = exec.Command("dpkg-deb", "--extract", file, folder), filepath.Join(folder, "usr", "bin")
			}
			require.NoError(t, unpack.Run())
			require.NoError(t, exec.Command(filepath.Join(bin, "landcast-worker"), "--version").Run())

			s := serving(t, start(t, filepath.Join(bin, "landcast"), "demo", "--size", "64", "--addr", "127.0.0.1:0"))
			assert.Contains(t, string(s.must(t, "/tiles/sample/forecast-2030/0/0/0.png")), "PNG")
			assert.Contains(t, string(s.must(t, "/static/leaflet/leaflet.js")), "Leaflet")
		})
	}
}
