package metrics

// Scenario holds what a departure from the trend does.
type Scenario struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Effects []Effect `json:"effects,omitempty"`
}

// Effect sets one model's forecast of a year under a scenario beside its forecast under the trend.
// Its layer is <Model>-<Year>-difference.<scenario>.
type Effect struct {
	Model   string    `json:"model"`
	Year    int       `json:"year"`
	Classes []Balance `json:"classes"`
	// ByZone is indexed by zone, then class.
	ByZone [][]Balance `json:"by_zone,omitempty"`
}

// Balance says, in hectares, what a scenario does to the land that is of one class at the origin.
type Balance struct {
	// Saved land changes under the trend, and stays under the scenario.
	Saved float64 `json:"saved"`
	// Displaced and Lost land stays under the trend, and changes under the scenario. Displaced land takes the
	// change that saved land was spared, anywhere in the region. Lost land is change beyond that.
	Displaced float64 `json:"displaced"`
	Lost      float64 `json:"lost"`
	// Net is the class's whole area under the scenario, less that under the trend, so it counts gains too.
	Net float64 `json:"net"`
}

// Range holds the 10th and the 90th percentile of an area over the runs of an ensemble.
type Range [2]float64

// Ranges follows the layout of Areas.
type Ranges struct {
	Hectares []Range   `json:"hectares"`
	ByZone   [][]Range `json:"by_zone,omitempty"`
}

// Ensemble describes the runs behind CA-Markov's uncertainty and ranges.
type Ensemble struct {
	Runs int `json:"runs"`
	// Spread is the standard deviation of the logarithm of the amount of change, from run to run.
	Spread float64 `json:"spread"`
	// ClassCoverage and ZoneCoverage say how such ranges did in the backtest, where 80 % would be right.
	ClassCoverage *Coverage `json:"class_coverage,omitempty"`
	ZoneCoverage  *Coverage `json:"zone_coverage,omitempty"`
	// ObservedPatches is the change of the last interval, and SimulatedPatches that of a run.
	ObservedPatches  Patches `json:"observed_patches"`
	SimulatedPatches Patches `json:"simulated_patches"`
}

// Coverage counts ranges, and those that held the true area. An area that neither changed nor was forecast to is left out.
type Coverage struct {
	Ranges int `json:"ranges"`
	Held   int `json:"held"`
}

// Patches describes the 8-connected patches of changed land.
type Patches struct {
	Count        int     `json:"count"`
	MeanHectares float64 `json:"mean_hectares"`
	// Half of the changed land lies in patches of TypicalHectares or more.
	TypicalHectares float64 `json:"typical_hectares"`
	LargestHectares float64 `json:"largest_hectares"`
}
