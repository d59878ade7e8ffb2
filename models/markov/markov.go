// Package markov is the CA-Markov model: a Markov chain says how much land changes, and a cellular automaton
// puts the change beside land of the class that it becomes. It uses no drivers.
package markov

import (
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/features"
)

// stepYears is how often neighbourhoods are brought up to date.
const stepYears = 2

// Model is a CA-Markov model of one history.
type Model struct {
	history       models.History
	Trend         demand.Trend
	Neighbourhood Neighbourhood
}

// Fit calibrates the automaton on the last interval of a history of two maps or more.
func Fit(h models.History, trend demand.Trend) (*Model, error) {
	neighbourhood, err := calibrate(h)
	return &Model{h, trend, neighbourhood}, err
}

// Forecast implements models.Forecaster.
func (m *Model) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	plan, err := demand.NewPlan(m.history, m.Trend, scenario)
	if err != nil {
		return err
	}
	return allocate.Simulate(plan, years, stepYears, m.scorer, emit)
}

type scratch struct {
	free           [256][]models.Spot
	scores, shares [models.Side * models.Side]float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (m *Model) scorer(step allocate.Step) allocate.Scorer {
	scene := &features.Scene{Grid: step.Grid, Now: step.Cover}
	return func(w models.Window, offers *allocate.Offers) error {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		view := scene.View(w)
		defer view.Close()
		step.FreeSpots(w, &s.free)
		for from := range step.Quotas {
			spots := s.free[from]
			for _, to := range offers.Targets(from) {
				target := features.Subject{Is: models.Classes(to)}
				if len(spots) == 0 || !view.Sees(target) && offers.Floor(from, to) > 0 {
					continue
				}
				m.Neighbourhood.score(view, target, spots, s)
				for i, spot := range spots {
					offers.Offer(w.Cell(spot), to, s.scores[i])
				}
			}
		}
		return nil
	}
}

func (n Neighbourhood) score(view *features.View, target features.Subject, spots []models.Spot, s *scratch) {
	scores := s.scores[:len(spots)]
	clear(scores)
	for ring, side := range n.Sides {
		view.Shares(target, side, spots, s.shares[:])
		for i := range scores {
			scores[i] += n.Weights[ring] * s.shares[i]
		}
	}
}
