package metrics

import (
	"fmt"
	"math"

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
	RegionRanges Coverage     `json:"region_ranges,omitzero"`
	ZoneRanges   Coverage     `json:"zone_ranges,omitzero"`
	Indicators   []Indicators `json:"indicators"`
}

// SprawlModel is the model's name in layers and tables.
const SprawlModel = "sprawl"

// The names of the sprawl model and of its comparators.
const (
	SpaceTimeGP = string(sprawl.SpaceTime)
	SpatialGP   = string(sprawl.Spatial)
	Logistic    = string(sprawl.Logistic)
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

// Budget is the hectares newly built between the newest map and a year.
type Budget struct {
	Year     int    `json:"year"`
	Scenario string `json:"scenario,omitempty"`
	sprawl.Budget
}

// Indicators describe the built land on an observed map, or on a forecast one.
type Indicators struct {
	Year     int                 `json:"year"`
	Forecast bool                `json:"forecast,omitempty"`
	Scenario string              `json:"scenario,omitempty"`
	Region   sprawl.Indicators   `json:"region"`
	ByZone   []sprawl.Indicators `json:"by_zone,omitempty"`
}

// Judge says in plain words how the model did on the locked interval, whichever way that fell.
func (s *Sprawl) Judge() string {
	if len(s.Folds) == 0 || !s.Folds[len(s.Folds)-1].Locked {
		return notBacktested
	}
	f := s.Folds[len(s.Folds)-1]
	if f.Changed < fewChanges {
		return fmt.Sprintf("Too few cells were built on from %d to %d (%d) to tell how skilful it is.", f.From, f.To, f.Changed)
	}
	own, rate := f.Models[SpaceTimeGP], (float64(f.Changed)+0.5)/float64(f.Cells+1)
	against := func(rival float64) string {
		side := "below"
		if own.LogLoss > rival {
			side = "above"
		}
		return fmt.Sprintf("%.1f%% %s", 100*math.Abs(own.LogLoss/rival-1), side)
	}
	return fmt.Sprintf("Tested on %d to %d, it forecast %.2f times the building that happened. Its log loss (lower is better) is %s "+
		"that of one chance for all open land, and %s that of a logistic regression. The region's land budget held in %d of %d tests.",
		f.From, f.To, own.Amount, against(-rate*math.Log(rate)-(1-rate)*math.Log(1-rate)), against(f.Models[Logistic].LogLoss),
		s.RegionRanges.Held, s.RegionRanges.Ranges)
}
