package region

import (
	"fmt"
	"os"
	"unsafe"

	"github.com/landcast-maps/landcast/models"
)

type windowCells = [models.Side * models.Side]float32

// spooled is a plane in a scratch file, window after window, so that drivers take no memory.
type spooled struct{ file *os.File }

func (r *Region) spool(cells models.Values) (models.Plane, error) {
	file, err := os.CreateTemp("", "landcast-driver-")
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.scratch = append(r.scratch, file)
	r.mu.Unlock()
	// With no name, the file goes when the process does, however that ends.
	if err := os.Remove(file.Name()); err != nil {
		return nil, err
	}
	buffer := new(windowCells)
	for _, w := range r.History.Grid.Windows() {
		if err := cells.Read(w, buffer); err != nil {
			return nil, err
		}
		if _, err := file.Write(bytesOf(buffer)); err != nil {
			return nil, fmt.Errorf("no room for scratch files; set TMPDIR to a larger disk: %w", err)
		}
	}
	return spooled{file}, nil
}

func (s spooled) Read(w models.Window, dst *windowCells) error {
	_, err := s.file.ReadAt(bytesOf(dst), int64(w.Index)*int64(unsafe.Sizeof(*dst)))
	return err
}

func bytesOf(cells *windowCells) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(cells)), unsafe.Sizeof(*cells))
}
