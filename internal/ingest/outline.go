package ingest

import (
	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/internal/text"
)

// ZoneOutlines returns the shapes of the history's zones, in their order and in degrees.
func (r *Region) ZoneOutlines() (outlines []orb.MultiPolygon, err error) {
	byKey, err := r.vector(*r.Zones).Outlines(r.Raster, r.Zones.Field)
	for _, name := range r.History.Zones.Names {
		outlines = append(outlines, byKey[text.Fold(name)])
	}
	return outlines, r.Problem("zones", err)
}
