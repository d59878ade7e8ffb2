package build

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/project"
	"github.com/paulmach/orb/simplify"

	"github.com/landcast-maps/landcast/models/hazard"
)

// writeZones publishes the zones' outlines. A feature's id is its position in the metrics' zones.
func (j *job) writeZones() error {
	if j.history.Zones.Names == nil {
		return nil
	}
	outlines, err := j.region.ZoneOutlines()
	if err != nil {
		return err
	}
	cellDegrees := j.history.Grid.CellHeight / (orb.EarthRadius * math.Pi / 180)
	collection := geojson.NewFeatureCollection()
	for i, name := range j.history.Zones.Names {
		outline := orb.Round(simplify.DouglasPeucker(cellDegrees/4).MultiPolygon(project.MultiPolygon(outlines[i], j.unwrapper())), 1e5)
		collection.Append(&geojson.Feature{ID: i, Type: "Feature", Geometry: outline, Properties: geojson.Properties{"name": name}})
	}
	text, err := collection.MarshalJSON()
	if err != nil {
		return err
	}
	return j.writeFile("zones", "zones.geojson", "application/geo+json", "Outlines of the zones", text)
}

// writeRanksByZone publishes, for each zone, a hazard's hectares in each whole percentile. Any cut-offs can be summed from those.
func (j *job) writeRanksByZone(id, title string, ranks []uint8) error {
	zones := j.history.Zones
	if zones.Names == nil {
		return nil
	}
	byZone := make([][101]float64, len(zones.Names))
	zones.EachRun(j.history.Grid, ranks, func(zone, first, end int, hectares float64) {
		if zone != 0 && ranks[first] != hazard.Unranked {
			byZone[zone-1][ranks[first]/hazard.StepsPerPercentile] += hectares * float64(end-first)
		}
	})
	for zone := range byZone {
		for percentile, hectares := range byZone[zone] {
			byZone[zone][percentile] = math.Round(hectares*1e4) / 1e4
		}
	}
	return j.writeJSON("zones-"+id, title+": hectares by zone and percentile", byZone)
}
