package metrics

import (
	"github.com/landcast-maps/landcast/models/score"
	"github.com/landcast-maps/landcast/models/sprawl"
)

// Sprawl holds the results of the urban sprawl model. Where there was too little growth to fit it, only Indicators is set.
type Sprawl struct {
	Verdict string `json:"verdict,omitempty"`
	// Folds are oldest first. There are none without a backtest.
	Folds   []Fold   `json:"folds,omitempty"`
	Budgets []Budget `json:"budgets,omitempty"`
	// RegionRanges and ZoneRanges count how often the folds' budgets held what was built.
	RegionRanges Held         `json:"region_ranges,omitzero"`
	ZoneRanges   Held         `json:"zone_ranges,omitzero"`
	Indicators   []Indicators `json:"indicators"`
}

// The names of the sprawl model and of its comparators.
const (
	SpaceTimeGP = "st-svgp"
	SpatialGP   = "spatial-svgp"
	Logistic    = "logistic"
)

// SprawlModels lists those names, the published model first.
var SprawlModels = []string{SpaceTimeGP, SpatialGP, Logistic}

// Fold scores forecasts of the year To that were made from the maps up to From, on the land that was open then.
type Fold struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Locked marks the last interval, which is scored and never used to choose anything.
	Locked  bool `json:"locked,omitempty"`
	Cells   int  `json:"cells"`
	Changed int  `json:"changed"`
	// Models is keyed by SprawlModels.
	Models map[string]score.Probability `json:"models"`
	// Conformal is the published model's. The first fold has none, as it takes its threshold from earlier ones.
	Conformal *score.Coverage `json:"conformal,omitempty"`
	// Budget is the region's, and BuiltHectares what was really built.
	Budget        sprawl.Range `json:"budget"`
	BuiltHectares float64      `json:"built_ha"`
}

// Held counts the ranges that held, of those tested. Four in five should.
type Held struct {
	Held   int `json:"held"`
	Tested int `json:"tested"`
}

// Budget is the hectares newly built between the newest map and a year.
type Budget struct {
	Year     int            `json:"year"`
	Scenario string         `json:"scenario,omitempty"`
	Region   sprawl.Range   `json:"region"`
	ByZone   []sprawl.Range `json:"by_zone,omitempty"`
}

// Indicators describe the built land on an observed map, or on a forecast one.
type Indicators struct {
	Year     int                 `json:"year"`
	Forecast bool                `json:"forecast,omitempty"`
	Scenario string              `json:"scenario,omitempty"`
	Region   sprawl.Indicators   `json:"region"`
	ByZone   []sprawl.Indicators `json:"by_zone,omitempty"`
}
