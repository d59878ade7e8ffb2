package sprawl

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

// Growth splits newly built land by the landscape expansion index of its patches.
type Growth struct {
	InfillHectares   float64 `json:"infill_ha"`
	EdgeHectares     float64 `json:"edge_expansion_ha"`
	LeapfrogHectares float64 `json:"leapfrog_ha"`
	// ExpansionIndex is the mean of that index over the new land, from 0 to 100.
	ExpansionIndex float64 `json:"expansion_index"`
}
