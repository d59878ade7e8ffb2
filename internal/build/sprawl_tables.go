package build

import (
	"errors"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models/sprawl"
)

// writeSprawlTables publishes the indicators and the land budget. The whole region is the zone with no name.
func (j *job) writeSprawlTables() error {
	m, zones := j.metrics.Sprawl, append([]string{""}, j.metrics.Zones...)
	err := j.writeCSV("sprawl-indicators", "Sprawl indicators by year and zone", indicatorRows(m.Indicators, zones))
	if len(m.Budgets) == 0 {
		return err
	}
	rows := [][]any{{"zone", "scenario", "from_year", "to_year", "low_hectares", "central_hectares", "high_hectares"}}
	for _, b := range m.Budgets {
		for zone, r := range append([]sprawl.Range{b.Region}, b.ByZone...) {
			rows = append(rows, []any{zones[zone], b.Scenario, j.history.Origin(), b.Year, r.Low, r.Central, r.High})
		}
	}
	return errors.Join(err, j.writeCSV("land-budget", "Hectares newly built on, by year and zone", rows))
}

func indicatorRows(dates []metrics.Indicators, zones []string) [][]any {
	rows := [][]any{{
		"zone", "source", "scenario", "year", "built_ha", "built_share", "patches", "patches_per_km2", "mean_patch_ha",
		"edge_m_per_ha", "largest_patch_share", "effective_mesh_ha", "dispersion", "people_per_built_km2", "sdg_11_3_1",
		"infill_ha", "edge_expansion_ha", "leapfrog_ha", "expansion_index",
	}}
	for _, date := range dates {
		source := "observed"
		if date.Forecast {
			source = metrics.SprawlModel
		}
		for zone, a := range append([]sprawl.Indicators{date.Region}, date.ByZone...) {
			growth := []any{"", "", "", ""}
			if g := a.Growth; g != nil {
				growth = []any{g.InfillHectares, g.EdgeHectares, g.LeapfrogHectares, g.ExpansionIndex}
			}
			rows = append(rows, append([]any{
				zones[zone], source, date.Scenario, date.Year, a.BuiltHectares, a.BuiltShare, a.Patches, a.PatchesPerKm2, a.MeanPatchHectares,
				a.EdgeDensity, a.LargestPatchShare, a.MeshHectares, a.Dispersion, orBlank(a.PeoplePerBuiltKm2), orBlank(a.SDG1131),
			}, growth...))
		}
	}
	return rows
}

func orBlank(value *float64) any {
	if value == nil {
		return ""
	}
	return *value
}
