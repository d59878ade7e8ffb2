package catalog

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/remote"
)

// Region is one published build. It never changes: a rebuild gives a new Region.
type Region struct {
	Item   *Item
	layers map[string]cells
	open   func(href string) (io.ReadSeekCloser, error)
}

// Layer is an asset that can be drawn.
type Layer struct {
	Asset
	ID string
	cells
}

// cells is what a layer has beyond its entry in the manifest.
type cells struct {
	// Version changes whenever the layer's pixels may have.
	Version string
	// Raster opens the file when it is first called, and again after a failure.
	Raster func() (*raster.Pyramid, error)
}

// OpenRegion loads a build by the path or address of its manifest, without opening its layers.
func OpenRegion(manifest string) (*Region, error) {
	var from store = folderStore(manifest)
	if remote.Is(manifest) {
		from = remoteStore(manifest)
	}
	text, err := from.manifest()
	if err != nil {
		return nil, err
	}
	item, err := ParseItem(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", remote.Redact(manifest), err)
	}
	item.compact()
	version, err := versionOf(item.Properties.Build)
	if err != nil {
		return nil, err
	}
	region := &Region{Item: item, layers: map[string]cells{}, open: from.open}
	files, rasters := &raster.Layers{}, map[string]func() (*raster.Pyramid, error){}
	for id, asset := range item.Assets {
		if !filepath.IsLocal(asset.Href) {
			return nil, fmt.Errorf("%s: the asset %s lies outside the region's folder", remote.Redact(manifest), id)
		}
		if asset.Kind != "" {
			if rasters[asset.Href] == nil {
				rasters[asset.Href] = openLater(files, from.locate(asset.Href))
			}
			region.layers[id] = cells{version, rasters[asset.Href]}
		}
	}
	return region, nil
}

// openLater shares one opening among the many tiles that a map asks for at once, and keeps it only if it succeeds.
func openLater(files *raster.Layers, path string) func() (*raster.Pyramid, error) {
	var opened atomic.Pointer[raster.Pyramid]
	var opening singleflight.Group
	return func() (*raster.Pyramid, error) {
		if pyramid := opened.Load(); pyramid != nil {
			return pyramid, nil
		}
		_, err, _ := opening.Do("", func() (any, error) {
			pyramid, err := files.Open(path)
			opened.CompareAndSwap(nil, pyramid)
			return pyramid, err
		})
		return opened.Load(), err
	}
}

// Layer returns the layer with the given id, or nil.
func (r *Region) Layer(id string) *Layer {
	if found, ok := r.layers[id]; ok {
		return &Layer{r.Item.Assets[id], id, found}
	}
	return nil
}

// Layers lists the layers by id.
func (r *Region) Layers() (layers []*Layer) {
	for _, id := range slices.Sorted(maps.Keys(r.layers)) {
		layers = append(layers, r.Layer(id))
	}
	return layers
}

// Open reads one of the region's assets.
func (r *Region) Open(asset Asset) (io.ReadSeekCloser, error) { return r.open(asset.Href) }

// store is the place of a manifest, and of the assets beside it.
type store interface {
	manifest() ([]byte, error)
	locate(href string) string
	open(href string) (io.ReadSeekCloser, error)
}

type folderStore string

func (s folderStore) manifest() ([]byte, error) { return os.ReadFile(string(s)) }

func (s folderStore) locate(href string) string {
	// GDAL would take a relative path such as GTIFF_DIR:1:/other.tif for an instruction.
	path, _ := filepath.Abs(filepath.Join(filepath.Dir(string(s)), href)) // an empty path fails when it is opened
	return path
}

func (s folderStore) open(href string) (io.ReadSeekCloser, error) {
	return os.OpenInRoot(filepath.Dir(string(s)), href)
}

type remoteStore string

func (s remoteStore) manifest() ([]byte, error) { return remote.Get(context.Background(), string(s)) }

func (s remoteStore) locate(href string) string { return remote.Beside(string(s), href) }

func (s remoteStore) open(href string) (io.ReadSeekCloser, error) {
	file, err := remote.Open(context.Background(), s.locate(href))
	return file.Stream(), err
}
