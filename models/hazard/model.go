// Package hazard is the boosted-tree model: a classifier for each start class gives a cell's chance of becoming each
// other class. Those chances rank the land by risk, and place the change in a forecast.
package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
	"github.com/landcast-maps/landcast/models/features"
)

// Model is a fitted model. It holds nothing of the maps, so it can be saved and applied to others.
type Model struct {
	Legend   models.Legend `json:"legend"`
	Features []Feature     `json:"features"`
	// CellMetres is the width and height of a cell.
	CellMetres [2]float64 `json:"cell_metres"`
	// Periods lists the intervals that were learnt from, oldest first. The boosters' chances span the last one's length.
	Periods [][2]int `json:"training_years"`
	// Horizon is the number of years that hazards look ahead.
	Horizon     int          `json:"horizon"`
	Classifiers []Classifier `json:"classifiers"`
}

// Feature is one input of the boosters.
type Feature struct {
	Name string `json:"name"`
	// Theme names, in a planner's words, what this feature and those like it measure.
	Theme string `json:"theme"`
	features.Feature
	DriverKind models.DriverKind `json:"driver_kind,omitempty"`
}

// Classifier predicts the fate of the cells of one class. A class that never lost a cell has none.
type Classifier struct {
	// Outcomes holds class numbers. The first is the start class itself, which stands for no change.
	Outcomes []int `json:"outcomes"`
	// Cells counts each outcome's cells in the training periods.
	Cells []int `json:"cells"`
	// Corrections holds each outcome's share of those cells divided by its share of the sample, which is richer in change.
	Corrections []float32      `json:"corrections"`
	Booster     *boost.Booster `json:"booster"`
}

func (c *Classifier) from() int { return c.Outcomes[0] }

func (c *Classifier) population() (cells int) {
	for _, n := range c.Cells {
		cells += n
	}
	return cells
}

// knowsHistory reports whether the model learnt from the change before its training periods.
func (m *Model) knowsHistory() bool {
	return slices.ContainsFunc(m.Features, func(f Feature) bool { return !f.Subject.Was.Empty() })
}

// span is the number of years that the boosters' chances cover.
func (m *Model) span() int {
	last := m.Periods[len(m.Periods)-1]
	return last[1] - last[0]
}

// Themes lists the features' themes, as many as a legend holds, and gives each feature's position in that list.
func (m *Model) Themes() (themes []string, themeOf []int) {
	for _, feature := range m.Features {
		theme := feature.Theme
		if len(themes) >= models.MaxClasses-1 && !slices.Contains(themes, theme) {
			theme = "Other"
		}
		if !slices.Contains(themes, theme) {
			themes = append(themes, theme)
		}
		themeOf = append(themeOf, slices.Index(themes, theme))
	}
	return themes, themeOf
}

// Importance returns each theme's share of the gain of all splits, in the order of Themes.
func (m *Model) Importance() []float64 {
	themes, themeOf := m.Themes()
	gains, total := make([]float64, len(themes)), 0.0
	for _, classifier := range m.Classifiers {
		// Samples are of much the same size, so each class is weighted by the change that its sample stands for.
		weight := float64(classifier.Corrections[1])
		for _, tree := range classifier.Booster.Trees {
			for _, split := range tree.Splits {
				gains[themeOf[split.Feature]] += weight * float64(split.Gain)
				total += weight * float64(split.Gain)
			}
		}
	}
	for i := range gains {
		gains[i] /= max(total, 1e-12)
	}
	return gains
}
