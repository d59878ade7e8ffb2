package catalog

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/remote"
)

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
	for id, asset := range item.Assets {
		if !filepath.IsLocal(asset.Href) {
			return nil, fmt.Errorf("%s: the asset %s lies outside the region's folder", remote.Redact(manifest), id)
		}
	}
	item.compact()
	version, err := versionOf(item.Properties.Build)
	if err != nil {
		return nil, err
	}
	return &Region{item, &build{store: from, sharedVersion: version}}, nil
}

// build is the contents of a published build.
type build struct {
	store
	sharedVersion string
	layers        raster.Layers
	opening       singleflight.Group
}

type buildFile struct {
	*build
	href string
}

// opened holds the files last used, of all builds. Points read every layer, so a server would otherwise come to hold them all.
var opened, _ = lru.New[buildFile, *raster.Pyramid](2048) // fails only for a size below one

func (b *build) version(string) string { return b.sharedVersion }

// raster shares one opening among the many tiles that a map asks for at once, and keeps it only if it succeeds.
func (b *build) raster(href string) (*raster.Pyramid, error) {
	if pyramid, ok := opened.Get(buildFile{b, href}); ok {
		return pyramid, nil
	}
	pyramid, err, _ := b.opening.Do(href, func() (any, error) {
		pyramid, err := b.layers.Open(b.locate(href))
		if err == nil {
			opened.Add(buildFile{b, href}, pyramid)
		}
		return pyramid, err
	})
	return pyramid.(*raster.Pyramid), err
}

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
