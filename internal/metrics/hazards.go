package metrics

import (
	"cmp"
	"slices"

	"github.com/landcast-maps/landcast/models/score"
)

// Hazards holds the results of the boosted-tree model.
type Hazards struct {
	// Horizon is the number of years that every hazard looks ahead.
	Horizon int `json:"horizon"`
	// FittedTo names the region whose maps the tests were run on, if the model was only applied to these.
	FittedTo string `json:"fitted_to,omitempty"`
	// Groups is in order of concern, and also holds those that were withheld. The page and the report lead with the first that was not.
	Groups []Hazard `json:"groups"`
	// Importance is each feature's share of the trees' gain, largest first.
	Importance []Importance `json:"importance"`
	// Demand is "regional" or "local": where the forecast takes its amounts of change from.
	Demand string `json:"demand"`
	// DemandTrials holds the backtest's figure of merit with each kind of demand.
	DemandTrials map[string]float64 `json:"demand_trials,omitempty"`
}

// Qualify has a track record say so if it was measured on other maps.
func (h *Hazards) Qualify(record string) string {
	if h.FittedTo == "" {
		return record
	}
	return "Not tested on these maps: the model was fitted to " + h.FittedTo + ". There: " + record
}

// Hazard is the record of one kind of change. Its layer is hazard-<Name>.
type Hazard struct {
	Name  string   `json:"name"`
	Title string   `json:"title"`
	From  []string `json:"from"`
	To    []string `json:"to"`
	// Withheld says why there is no layer. Waived is the region file's reason for publishing despite a failed check.
	Withheld string  `json:"withheld,omitempty"`
	Waived   string  `json:"waived,omitempty"`
	Verdict  string  `json:"verdict,omitempty"`
	Checks   []Check `json:"checks"`
	// InTime tests a fit to earlier maps on the last interval. InSpace tests fits that left out one part of the region.
	InTime  *RankTest `json:"in_time,omitempty"`
	InSpace *RankTest `json:"in_space,omitempty"`
}

// concerns weighs a changed cell of some standard hazards against one of any other. Building is for good, new trees
// are seldom a worry, and any change leads only where no hazard of one kind comes to a twentieth of it.
var concerns = map[string]float64{"built-up-growth": 4, "tree-gain": 0.1, "any-change": 0.05}

// ByConcern returns hazards in order of how much of their change happened, weighed by its kind.
func ByConcern(hazards []Hazard) []Hazard {
	concern := func(h Hazard) float64 {
		return cmp.Or(concerns[h.Name], 1) * cmp.Or(h.InTime, h.InSpace, &RankTest{}).Changed
	}
	return slices.SortedStableFunc(slices.Values(hazards), func(a, b Hazard) int { return cmp.Compare(concern(b), concern(a)) })
}

// Check is one release check. Only a Required one can withhold a hazard.
type Check struct {
	Name     string `json:"name"`
	Required bool   `json:"required"`
	Passed   bool   `json:"passed"`
	Detail   string `json:"detail"`
}

// RankTest scores a ranking of the cells that could change. Counts are weighted estimates for all such cells.
type RankTest struct {
	From             int     `json:"from"`
	To               int     `json:"to"`
	Cells            float64 `json:"cells"`
	Changed          float64 `json:"changed"`
	AUC              float64 `json:"auc"`
	AveragePrecision float64 `json:"average_precision"`
	// BlockMarkovAUC is that of the naive rule on the same cells, or 0 where it has no earlier interval to go by.
	BlockMarkovAUC float64          `json:"block_markov_auc,omitempty"`
	Levels         []LevelRecord    `json:"levels"`
	TOC            []score.TOCPoint `json:"toc"`
}

// LevelRecord is the track record of one of High, Elevated and Moderate, not counting the levels above it.
type LevelRecord struct {
	Name string `json:"name"`
	// Caught is the share of all change that lay in the level, and Changed the share of the level's cells that changed.
	Caught  float64 `json:"caught"`
	Changed float64 `json:"changed"`
}

// Importance is how much a model leant on a feature.
type Importance struct {
	Feature string  `json:"feature"`
	Share   float64 `json:"share"`
}
