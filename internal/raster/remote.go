package raster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/airbusgeo/godal"

	"github.com/landcast-maps/landcast/cache"
	"github.com/landcast-maps/landcast/internal/remote"
)

const (
	remotePrefix = "/vsiremote/"
	// remoteChunk is the least that GDAL fetches. It holds the whole header of most COGs.
	remoteChunk = 16 << 10
)

// remoteFiles is the file system through which GDAL reads remote files. It holds only those that were opened by
// their address, so a probe for a sidecar sends no request, and its names keep tokens out of GDAL's messages.
type remoteFiles struct{ *cache.LRU[string] }

var mountRemote = sync.OnceValues(func() (remoteFiles, error) {
	files := remoteFiles{cache.NewLRU[string](4 << 20)}
	return files, godal.RegisterVSIHandler(remotePrefix, files, godal.VSIHandlerBufferSize(remoteChunk), godal.VSIHandlerCacheSize(16*remoteChunk))
})

// gdalName returns the name by which GDAL opens a local path or a remote address.
func gdalName(address string) (string, error) {
	if !remote.Is(address) {
		return localName(address)
	}
	files, err := mountRemote()
	if err != nil {
		return "", err
	}
	file, err := remote.Open(context.Background(), address)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("%s%.8x/%s", remotePrefix, sha256.Sum256(fmt.Append(nil, file)), path.Base(remote.Redact(address)))
	_, err = files.Get(name, func() ([]byte, error) { return json.Marshal(file) })
	return name, err
}

func (f remoteFiles) file(name string) (file remote.File, err error) {
	text, err := f.Get(name, func() ([]byte, error) { return nil, fs.ErrNotExist })
	if err != nil {
		return file, err
	}
	err = json.Unmarshal(text, &file)
	return file, err
}

// Size is -1 for a file that is not there, as godal requires.
func (f remoteFiles) Size(name string) (int64, error) {
	file, err := f.file(name)
	if err != nil {
		return -1, err
	}
	return file.Size, nil
}

func (f remoteFiles) ReadAt(name string, into []byte, offset int64) (int, error) {
	file, err := f.file(name)
	if err != nil {
		return 0, err
	}
	return file.ReadAt(into, offset)
}
