package sprawl

import "github.com/landcast-maps/landcast/models"

// The values of a footprint, beside 0 for no data. Water counts as open.
const (
	Open  = 1
	Built = 2
)

// Footprint reduces a map to open and built land.
func Footprint(cells []uint8, legend models.Legend) []uint8 {
	built, footprint := legend.WithRole(models.Built).Flags(), make([]uint8, len(cells))
	for cell, class := range cells {
		if class != 0 {
			footprint[cell] = Open + built[class]
		}
	}
	return footprint
}
