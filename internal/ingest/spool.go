package ingest

import (
	"image"
	"os"

	"github.com/landcast-maps/landcast/models"
)

const (
	rowBytes    = models.Side * 4
	windowBytes = models.Side * rowBytes
)

// spooled is a plane in a scratch file, window after window, so that drivers take no memory.
type spooled struct {
	file *os.File
	grid models.Grid
	// start is where the plane begins in the file, which it shares with the other bands of its driver.
	start int64
}

// newPlanes returns planes of zeros on the region's grid.
func (r *Region) newPlanes(count int) ([]spooled, error) {
	file, err := r.scratchFile()
	if err != nil {
		return nil, err
	}
	planes, size := make([]spooled, count), int64(len(r.History.Grid.Windows()))*windowBytes
	for i := range planes {
		planes[i] = spooled{file, r.History.Grid, int64(i) * size}
	}
	return planes, file.Truncate(int64(count) * size)
}

// rowSource fills in a row of a plane. Any goroutine may call it.
type rowSource func(y int, row []float32)

// spool writes a plane that is never whole in memory.
func (r *Region) spool(fill rowSource) (models.Plane, error) {
	planes, err := r.newPlanes(1)
	if err != nil {
		return nil, err
	}
	const rows = models.Side / 8
	grid := r.History.Grid
	strips := (grid.Height + rows - 1) / rows
	return planes[0], models.Parallel(strips, func(strip int) error {
		piece := image.Rect(0, strip*rows, grid.Width, min((strip+1)*rows, grid.Height))
		cells := make([]float32, piece.Dy()*grid.Width)
		for y := range piece.Dy() {
			fill(piece.Min.Y+y, cells[y*grid.Width:][:grid.Width])
		}
		return planes[0].write(piece, cells, new([models.Side * models.Side]float32))
	})
}

// write stores a piece of the plane that begins on a window's west edge, and lies within one row of windows.
func (s spooled) write(piece image.Rectangle, cells []float32, buffer *[models.Side * models.Side]float32) error {
	for x := 0; x < piece.Dx(); x += models.Side {
		for y := range piece.Dy() {
			copy(buffer[y*models.Side:], cells[y*piece.Dx()+x:][:min(models.Side, piece.Dx()-x)])
		}
		window, _ := s.grid.Locate(piece.Min.Y*s.grid.Width + piece.Min.X + x)
		at := s.start + int64(window)*windowBytes + int64(piece.Min.Y%models.Side)*rowBytes
		if _, err := s.file.WriteAt(bytesOf(buffer[:])[:piece.Dy()*rowBytes], at); err != nil {
			return noRoom(err)
		}
	}
	return nil
}

// readRows returns the rows from first up to end.
func (s spooled) readRows(first, end int) ([]float32, error) {
	cells, buffer := make([]float32, (end-first)*s.grid.Width), new([models.Side * models.Side]float32)
	for _, w := range s.grid.Windows() {
		north, south := max(first, w.Y), min(end, w.Y+w.Height)
		if north >= south {
			continue
		}
		if err := s.Read(w, buffer); err != nil {
			return nil, err
		}
		for y := north; y < south; y++ {
			copy(cells[(y-first)*s.grid.Width+w.X:][:w.Width], buffer[(y-w.Y)*models.Side:])
		}
	}
	return cells, nil
}

func (s spooled) Read(w models.Window, dst *[models.Side * models.Side]float32) error {
	_, err := s.file.ReadAt(bytesOf(dst[:]), s.start+int64(w.Index)*windowBytes)
	return err
}
