package catalog

import (
	"io"
	"maps"
	"slices"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/tiles"
)

// Region is one published build, or the bare GeoTIFFs as they were at one time. It never changes: a rebuild gives a
// new Region.
type Region struct {
	Item     *Item
	contents contents
}

// contents gives what a region's manifest points at.
type contents interface {
	version(Asset) string
	raster(Asset) (*raster.Pyramid, error)
	open(Asset) (io.ReadSeekCloser, error)
	verify(Asset) error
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
func (r *Region) Version(asset Asset) string { return r.contents.version(asset) }

// Open reads one of the region's assets.
func (r *Region) Open(asset Asset) (io.ReadSeekCloser, error) { return r.contents.open(asset) }

// Source returns the layer's cells for drawing and for points. Every protocol and the export find them here.
// A failure is not remembered.
func (l Layer) Source() (tiles.Source, error) { return l.Region.contents.raster(l.Asset) }

// Raster returns the layer's file for measuring. Unlike Source, it first hashes a file that has no checksums by
// chunk, however large it is.
func (l Layer) Raster() (*raster.Pyramid, error) {
	if err := l.Region.contents.verify(l.Asset); err != nil {
		return nil, err
	}
	return l.Region.contents.raster(l.Asset)
}

// renamed returns the region under another id.
func (r *Region) renamed(id string) *Region {
	item := *r.Item
	item.ID = id
	item.Properties.Title += " (" + id + ")"
	return &Region{&item, r.contents}
}
