package catalog

import (
	"io"
	"maps"
	"slices"

	"github.com/landcast-maps/landcast/internal/raster"
)

// Region is one published build, or the bare GeoTIFFs as they were at one time. It never changes: a rebuild gives a new Region.
type Region struct {
	Item     *Item
	contents contents
}

// contents gives what a region's manifest points at, by each asset's Href.
type contents interface {
	version(href string) string
	raster(href string) (*raster.Pyramid, error)
	open(href string) (io.ReadSeekCloser, error)
}

// Layer is an asset that can be drawn.
type Layer struct {
	Asset
	ID string
	// Version changes whenever the layer's pixels may have.
	Version string
	Region  *Region
}

// Layer returns the layer with the given id, if there is one.
func (r *Region) Layer(id string) (Layer, bool) {
	asset := r.Item.Assets[id]
	return Layer{asset, id, r.Version(asset), r}, asset.Kind != ""
}

// Layers lists the layers by id.
func (r *Region) Layers() (layers []Layer) {
	for _, id := range slices.Sorted(maps.Keys(r.Item.Assets)) {
		if layer, ok := r.Layer(id); ok {
			layers = append(layers, layer)
		}
	}
	return layers
}

// Version changes whenever an asset may have.
func (r *Region) Version(asset Asset) string { return r.contents.version(asset.Href) }

// Open reads one of the region's assets.
func (r *Region) Open(asset Asset) (io.ReadSeekCloser, error) { return r.contents.open(asset.Href) }

// Raster opens the layer's file unless it was opened lately. A failure is not remembered.
func (l Layer) Raster() (*raster.Pyramid, error) { return l.Region.contents.raster(l.Href) }
