package sprawl

import (
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/patches"
)

// Indicators describe the built land of one area at one date.
type Indicators struct {
	BuiltHectares float64 `json:"built_ha"`
	// BuiltShare and LargestPatchShare are shares of all the land that has data, from 0 to 1.
	BuiltShare        float64 `json:"built_share"`
	LargestPatchShare float64 `json:"largest_patch_share"`
	Patches           int     `json:"patches"`
	PatchesPerKm2     float64 `json:"patches_per_km2"`
	MeanPatchHectares float64 `json:"mean_patch_ha"`
	// EdgeDensity is the metres of border between built and other land in a hectare.
	EdgeDensity  float64 `json:"edge_m_per_ha"`
	MeshHectares float64 `json:"effective_mesh_ha"`
	// Dispersion is the relative Shannon entropy of built land over rings around its centre: 0 is compact and 1 is even.
	Dispersion float64 `json:"dispersion"`
	// Growth is what was built since the date before. It is nil at the first.
	Growth *Growth `json:"growth,omitempty"`
	// PeoplePerBuiltKm2 needs a population driver, and SDG1131 (land consumption over population growth) a dated one.
	PeoplePerBuiltKm2 *float64 `json:"people_per_built_km2,omitempty"`
	SDG1131           *float64 `json:"sdg_11_3_1,omitempty"`
}

// Survey measures the footprints of one region, whole and zone by zone.
type Survey struct {
	grid  models.Grid
	zones models.Zones
	// targets holds the region's rings, and then each zone's.
	targets []target
}

// NewSurvey centres each area's rings on its built land in a footprint. They stay there, so that dates compare.
func NewSurvey(grid models.Grid, zones models.Zones, footprint []uint8) *Survey {
	s := &Survey{grid: grid, zones: zones}
	s.targets = s.aim(footprint)
	return s
}

// stretch is cells of one row that share their area, their zone and their value in a footprint.
type stretch struct {
	x, y, cells int
	built       bool
	hectares    float64
}

// eachStretch visits the land that has data: once for the region, as area 0, and once more for its zone.
func (s *Survey) eachStretch(footprint []uint8, visit func(area int, st stretch)) {
	s.zones.EachRun(s.grid, footprint, func(zone, first, end int, hectares float64) {
		if footprint[first] == 0 {
			return
		}
		st := stretch{first % s.grid.Width, first / s.grid.Width, end - first, footprint[first] == Built, hectares * float64(end-first)}
		if visit(0, st); zone != 0 {
			visit(zone, st)
		}
	})
}

// Measure returns the indicators of the region, and then of each zone, where patches and edges stop at its border.
func (s *Survey) Measure(footprint []uint8) []Indicators {
	areas, land := make([]Indicators, len(s.targets)), make([]float64, len(s.targets))
	built := make([]byRing, len(s.targets))
	s.eachStretch(footprint, func(area int, st stretch) {
		land[area] += st.hectares
		if st.built {
			areas[area].BuiltHectares += st.hectares
			s.spread(&built[area], s.targets[area], st)
		}
	})
	s.sumPatches(areas, footprint, &models.Zones{})
	if s.zones.Names != nil {
		s.sumPatches(areas, footprint, &s.zones)
	}
	for i := range areas {
		a := &areas[i]
		if a.Patches == 0 {
			continue
		}
		a.BuiltShare, a.PatchesPerKm2 = a.BuiltHectares/land[i], 100*float64(a.Patches)/land[i]
		a.MeanPatchHectares, a.Dispersion = a.BuiltHectares/float64(a.Patches), s.targets[i].dispersion(built[i])
		a.LargestPatchShare, a.EdgeDensity, a.MeshHectares = a.LargestPatchShare/land[i], a.EdgeDensity/land[i], a.MeshHectares/land[i]
	}
	return areas
}

// sumPatches counts the patches of each zone or, with no zones, of the region. It leaves its sums to be divided by the land.
func (s *Survey) sumPatches(areas []Indicators, footprint []uint8, zones *models.Zones) {
	for _, patch := range patches.FindWithin(s.grid, footprint, models.Classes(Built), *zones) {
		zone := zones.Of(int(patch[0].First))
		if zones.Names != nil && zone == 0 {
			continue
		}
		a, hectares := &areas[zone], 0.0
		patch.Each(func(cell int) {
			hectares += s.grid.Hectares(cell)
			a.EdgeDensity += edgeMetres(&s.grid, footprint, zones, cell)
		})
		a.Patches++
		a.LargestPatchShare, a.MeshHectares = max(a.LargestPatchShare, hectares), a.MeshHectares+hectares*hectares
	}
}

// edgeMetres is the length of a cell's sides that face open land in its own zone.
func edgeMetres(grid *models.Grid, footprint []uint8, zones *models.Zones, cell int) (metres float64) {
	x, y := cell%grid.Width, cell/grid.Width
	side := func(exists bool, other int, length float64) {
		if exists && footprint[other] == Open && zones.Of(other) == zones.Of(cell) {
			metres += length
		}
	}
	side(x > 0, cell-1, grid.CellHeight)
	side(x < grid.Width-1, cell+1, grid.CellHeight)
	side(y > 0, cell-grid.Width, grid.CellWidths[y])
	side(y < grid.Height-1, cell+grid.Width, grid.CellWidths[y])
	return metres
}
