package build

import (
	"fmt"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/sprawl"
	"github.com/landcast-maps/landcast/styles"
)

var growthLegend = models.Legend{
	{Name: "infill", Title: "Infill", Code: sprawl.Infill, Color: "#0072b2"},
	{Name: "edge-expansion", Title: "Edge expansion", Code: sprawl.EdgeExpansion, Color: "#e69f00"},
	{Name: "leapfrog", Title: "Leapfrog", Code: sprawl.Leapfrog, Color: "#cc79a7"},
}

// builtLand is the footprint of one year.
type builtLand struct {
	year      int
	footprint []uint8
}

func (j *job) builtLand(year int, cells []uint8) builtLand {
	return builtLand{year, sprawl.Footprint(cells, j.history.Legend)}
}

// observeBuiltLand measures the built land on every map, and publishes its texture and its growth.
func (j *job) observeBuiltLand(survey *sprawl.Survey) (indicators []metrics.Indicators, err error) {
	h := j.history
	var earlier sprawl.Dated
	for i, m := range h.Maps {
		footprint := sprawl.Footprint(h.Filled(i), h.Legend)
		now := sprawl.Dated{Year: m.Year, Areas: survey.Measure(footprint)}
		if now.Census, err = sprawl.CensusAt(h, m.Year); err != nil {
			return nil, err
		}
		now.AddPeople(earlier)
		j.writeTexture(catalog.Asset{Year: m.Year}, footprint)
		if i > 0 {
			before, after := j.builtLand(earlier.Year, h.Maps[i-1].Context()), j.builtLand(m.Year, m.Cells())
			survey.AddGrowth(now.Areas, j.writeGrowth(catalog.Asset{Topic: catalog.Change}, models.Scenario{}, before, after))
		}
		indicators, earlier = append(indicators, metrics.Indicators{Year: m.Year, Region: now.Areas[0], ByZone: now.Areas[1:]}), now
	}
	return indicators, j.ctx.Err()
}

// describeForecast measures the built land on a forecast map, and publishes its growth since the map before.
// Only the trend's texture is published, which a scenario hardly alters.
func (j *job) describeForecast(p *projection, survey *sprawl.Survey, before, after builtLand) {
	areas := survey.Measure(after.footprint)
	asset := j.forecastAsset(p, after.year)
	asset.Description = " This is one way in which the sprawl forecast may come true: read its pattern, not its single cells."
	if p.trend == nil {
		j.writeTexture(asset, after.footprint)
	}
	survey.AddGrowth(areas, j.writeGrowth(asset, p.scenario, before, after))
	p.Indicators = append(p.Indicators, metrics.Indicators{Year: after.year, Forecast: true, Scenario: p.scenario.Name, Region: areas[0], ByZone: areas[1:]})
}

// writeTexture publishes density and fragmentation. Their descriptions end with the asset's.
func (j *job) writeTexture(asset catalog.Asset, footprint []uint8) {
	texture, side, ending := sprawl.TextureOf(j.history.Grid, footprint), sprawl.TextureSide(j.history.Grid), asset.Description
	asset.Kind, asset.Topic, asset.Since, asset.Range = styles.Index, catalog.Context, 0, [2]float64{0, 1}
	write := func(id, title, meaning, ramp string, cells []uint8) {
		asset.Title, asset.Ramp = fmt.Sprint(title, " ", asset.Year), ramp
		asset.Description = fmt.Sprintf("%s, in a square of %d cells a side.%s", meaning, side, ending)
		writeNumbers(j, fmt.Sprint(id, "-", asset.Year), asset, cells, 1.0/sprawl.FullTexture, 0)
	}
	write("density", "Built density", "The built share of the land", "magma", texture.Density)
	write("fragmentation", "Fragmentation", "The share of built cells that border other land", "viridis", texture.Fragmentation)
}

// writeGrowth publishes the type of each patch that was built between two maps. Its description ends with the asset's.
func (j *job) writeGrowth(asset catalog.Asset, scenario models.Scenario, before, after builtLand) []sprawl.Expansion {
	expansions, types := sprawl.Expansions(j.history.Grid, before.footprint, after.footprint)
	asset.Title = titleUnder(fmt.Sprintf("Type of growth %d to %d", before.year, after.year), scenario)
	asset.Since, asset.Year = before.year, after.year
	asset.Description = "New built land, by how much of its rim was built already: over half, some, or none." + asset.Description
	j.writeClasses(under(fmt.Sprintf("growth-type-%d-%d", before.year, after.year), scenario), asset, growthLegend, types)
	return expansions
}
