package metrics

import (
	"github.com/landcast-maps/landcast/models/landsat"
	"github.com/landcast-maps/landcast/models/score"
)

// Landsat says how the maps of built land were made from imagery. Counts and shares are of cells within the boundary.
type Landsat struct {
	// Index names the index that the maps come from.
	Index string `json:"index"`
	// Verdict says in plain words how far the maps can be trusted.
	Verdict string  `json:"verdict"`
	Epochs  []Epoch `json:"epochs"`
}

// Epoch is one row of the quality table.
type Epoch struct {
	Year int `json:"year"`
	SceneChoice
	Threshold float64 `json:"threshold"`
	// Withheld says why the epoch has no map. It is empty if it has one.
	Withheld string `json:"withheld,omitempty"`
	landsat.Reversals
	// IndexScores holds, if the epoch has a reference map, how well each index alone finds its built land.
	IndexScores map[string]score.ClassAgreement `json:"index_scores,omitempty"`
	// MapScore is the same for the published map.
	MapScore *score.ClassAgreement `json:"map_score,omitempty"`
}

// SceneChoice is the period that an epoch's composite draws on, and its scenes.
type SceneChoice struct {
	// From is the period's first month, written 2010-06.
	From   string `json:"from"`
	Months int    `json:"months"`
	// Coverage is the share of the area that at least one of the scenes shows clearly.
	Coverage float64 `json:"coverage"`
	Scenes   []Scene `json:"scenes"`
}

// Scene is a scene that went into a composite.
type Scene struct {
	ID       string  `json:"id"`
	Coverage float64 `json:"coverage"`
	// SHA256 is the hash of the scene's numbers under the region's grid.
	SHA256 string `json:"sha256"`
	// Addresses lists a remote scene's files: blue to SWIR2, QA_PIXEL and QA_RADSAT.
	Addresses []string `json:"addresses,omitempty"`
}
