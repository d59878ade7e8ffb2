package catalog

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/internal/raster"
)

// Library is the set of regions that a server shows.
type Library struct{ regions map[string]*Region }

// Region is one published build. It never changes: a rebuild gives a new Region.
type Region struct {
	Item   *Item
	folder string
	layers map[string]*Layer
}

// Layer is an asset that can be drawn.
type Layer struct {
	Asset
	ID string
	// Version changes whenever the layer's pixels may have.
	Version string
	// Raster opens the file when it is first called.
	Raster func() (*raster.Pyramid, error)
}

// OpenLibrary loads build folders, manifests and bare GeoTIFFs.
func OpenLibrary(paths []string) (*Library, error) {
	library := &Library{regions: map[string]*Region{}}
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		manifests := []string{path}
		if info.IsDir() {
			if manifests = manifestsIn(path); len(manifests) == 0 {
				return nil, fmt.Errorf("%s holds no build. Make one with landcast build", path)
			}
		} else if filepath.Ext(path) != ".json" {
			files = append(files, path)
			continue
		}
		for _, manifest := range manifests {
			region, err := OpenRegion(manifest)
			if err != nil {
				return nil, err
			}
			library.regions[region.Item.ID] = region
		}
	}
	if len(files) == 0 {
		return library, nil
	}
	region, err := openFiles(files)
	library.regions[FilesRegion] = region
	return library, err
}

// manifestsIn finds the manifest of a region's folder, or those of the regions within a folder.
func manifestsIn(folder string) (manifests []string) {
	entries, _ := os.ReadDir(folder) // an unreadable folder holds no build
	for _, entry := range entries {
		for _, path := range []string{filepath.Join(folder, entry.Name()), filepath.Join(folder, entry.Name(), ItemName)} {
			if _, err := os.Stat(path); err == nil && filepath.Base(path) == ItemName {
				manifests = append(manifests, path)
			}
		}
	}
	return manifests
}

// OpenRegion loads a build by its manifest, without opening its layers.
func OpenRegion(manifest string) (*Region, error) {
	text, err := os.ReadFile(manifest)
	if err != nil {
		return nil, err
	}
	item, err := ParseItem(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", manifest, err)
	}
	region := &Region{Item: item, folder: filepath.Dir(manifest), layers: map[string]*Layer{}}
	for id, asset := range item.Assets {
		if asset.Kind != "" {
			open := sync.OnceValues(func() (*raster.Pyramid, error) { return raster.OpenPyramid(filepath.Join(region.folder, asset.Href)) })
			region.layers[id] = &Layer{asset, id, item.Properties.Build, open}
		}
	}
	return region, nil
}

// Region returns the region with the given id, or nil.
func (l *Library) Region(id string) *Region { return l.regions[id] }

// Regions lists the regions by id.
func (l *Library) Regions() []*Region {
	return slices.SortedFunc(maps.Values(l.regions), func(a, b *Region) int { return cmp.Compare(a.Item.ID, b.Item.ID) })
}

// Layer returns the layer with the given id, or nil.
func (r *Region) Layer(id string) *Layer { return r.layers[id] }

// Layers lists the layers by id.
func (r *Region) Layers() []*Layer {
	return slices.SortedFunc(maps.Values(r.layers), func(a, b *Layer) int { return cmp.Compare(a.ID, b.ID) })
}

// Open reads one of the region's assets.
func (r *Region) Open(asset Asset) (io.ReadSeekCloser, error) {
	return os.OpenInRoot(r.folder, asset.Href)
}
