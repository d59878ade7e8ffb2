package models

// Values is a Plane that is held in memory, row by row.
type Values []float32

// Read implements Plane.
func (v Values) Read(w Window, dst *[Side * Side]float32) error {
	for y := range w.Height {
		copy(dst[y*Side:], Row(v, w, y))
	}
	return nil
}
