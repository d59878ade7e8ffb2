// Package sprawl forecasts where open land is built on, and describes the shape of built land.
// A space-time Gaussian process says where, and demand says how much.
package sprawl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models/gp"
)

// Kind is the sprawl model or one of its comparators.
type Kind string

// The kinds of model.
const (
	SpaceTime Kind = "st-svgp"
	Spatial   Kind = "spatial-svgp"
	Logistic  Kind = "logistic"
)

// Format is the version of Model's layout as JSON.
const Format = 1

// Model is a fitted model. It holds nothing of the history but what it learnt.
type Model struct {
	Format int  `json:"format"`
	Kind   Kind `json:"kind"`
	// The linear mean is the last period's Intercept, plus Site and Town. Its classes are positions in the legend, from 1.
	Intercept float64 `json:"intercept"`
	Site      Formula `json:"site"`
	Town      Formula `json:"town"`
	// Field is in years, and in metres east and south of the grid's first cell. A logistic model has none.
	Field *gp.Field `json:"field,omitempty"`
	// Years is the length of the last period, and PatchCells the mean size of the patches that were built in it.
	Years      int     `json:"years"`
	PatchCells float64 `json:"patch_cells"`
	// DemandMiss is the root mean square of the logarithm of what was built over what demand had asked for.
	DemandMiss float64 `json:"demand_miss"`
}

// Fit fits one kind of model. It may be called from several goroutines.
func (s *Study) Fit(kind Kind) (*Model, error) {
	posterior, err := s.posterior(kind)
	if err != nil {
		return nil, err
	}
	last, weights := s.periods[len(s.periods)-1], posterior.Beta[len(s.periods):]
	return &Model{
		Format: Format, Kind: kind, Intercept: posterior.Beta[len(s.periods)-1],
		Site: s.site.weighted(weights), Town: s.town.weighted(weights[len(s.site.Terms):]), Field: posterior.Field,
		Years: last.to - last.from, PatchCells: float64(last.grown) / float64(last.patches), DemandMiss: s.demandMiss(),
	}, nil
}

func (s *Study) posterior(kind Kind) (gp.Posterior, error) {
	if kind == Logistic {
		return s.logistic, nil
	}
	data := s.data
	if kind == Spatial {
		data.Times, data.Rows = data.Times[:1], slices.Clone(data.Rows)
		for i := range data.Rows {
			data.Rows[i].Time = 0
		}
	}
	length := 3 * max(gp.Spacing(s.inducing), s.grid.CellHeight)
	years := float64(s.periods[len(s.periods)-1].to-s.periods[0].from) / float64(len(s.periods))
	// Until the data say otherwise the field is soon forgotten: one period cannot tell a lasting cause from a passing one.
	kernel := gp.Kernel{Variance: 0.1, LengthX: length, LengthY: length, LengthTime: 0.7 * years}
	return gp.Fit(&data, s.inducing, floats.ScaleTo(make([]float64, len(data.Columns)), 1.0/oddsPerProbit, s.logistic.Beta), kernel)
}

func (s *Study) demandMiss() float64 {
	var misses []float64
	for _, p := range s.periods {
		if p.expected > 0 {
			misses = append(misses, math.Log(float64(p.grown)/p.expected))
		}
	}
	return math.Sqrt(floats.Dot(misses, misses) / float64(max(len(misses), 1)))
}

func (f Formula) weighted(weights []float64) Formula {
	f.Terms = slices.Clone(f.Terms)
	for i := range f.Terms {
		f.Terms[i].Weight = weights[i]
	}
	return f
}
