package features

import "github.com/landcast-maps/landcast/models"

func (v *View) sides(subject Subject, spots []models.Spot, out []float32) {
	is := subject.Is.Flags()
	for i, spot := range spots {
		x, y := spot.XY()
		at := (y+margin)*stride + x + margin
		out[i] = float32(is[v.now[at-1]] + is[v.now[at+1]] + is[v.now[at-stride]] + is[v.now[at+stride]])
	}
}
