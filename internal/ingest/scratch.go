package ingest

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/landcast-maps/landcast/models"
)

// scratchFile returns an empty file that lasts until the region is closed.
func (r *Region) scratchFile() (*os.File, error) {
	file, err := os.CreateTemp("", "landcast-")
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scratch = append(r.scratch, file)
	// With no name, the file goes when the process does, however that ends.
	return file, os.Remove(file.Name())
}

func (r *Region) newShelf() models.Shelf {
	var length atomic.Int64
	open := sync.OnceValues(r.scratchFile)
	return func(values []uint16) (func() ([]uint16, error), error) {
		file, err := open()
		if err != nil {
			return nil, err
		}
		count := len(values)
		at := length.Add(2*int64(count)) - 2*int64(count)
		if _, err := file.WriteAt(bytesOf(values), at); err != nil {
			return nil, noRoom(err)
		}
		return func() ([]uint16, error) {
			fetched := make([]uint16, count)
			_, err := file.ReadAt(bytesOf(fetched), at)
			return fetched, err
		}, nil
	}
}

func noRoom(err error) error {
	return fmt.Errorf("no room for scratch files; set TMPDIR to a larger disk: %w", err)
}

func bytesOf[T uint16 | float32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
