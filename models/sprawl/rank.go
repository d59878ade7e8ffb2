package sprawl

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
	"github.com/landcast-maps/landcast/models/gp"
)

// rank gives every open cell its level for the step between two years.
func (f *forecast) rank(g growth, from, to int) (err error) {
	if f.field, err = f.latticeAt(f.history.Grid, float64(from+to)/2); err != nil {
		return err
	}
	weigh, buildable := f.quotas.weigher(to), Buildable(f.history.Legend).Flags()
	err = f.history.Grid.EachWindow(func(w models.Window) error {
		r := raters.Get().(*rater)
		defer raters.Put(r)
		if r.spots = spotsOf(w, f.start, buildable, r.spots[:0]); len(r.spots) == 0 {
			return nil
		}
		ratings, err := r.rateWindow(f, g, w)
		for i, z := range ratings {
			// A cell that is built in every run has no rating, and keeps the level that got it there.
			if cell := w.Cell(r.spots[i]); !math.IsNaN(z) {
				f.levels[cell] = f.Kind.level(z, weigh(cell))
			}
		}
		return err
	})
	var open [levelCount]int
	for cell, level := range f.levels {
		open[level] += int(certain - f.sofar[cell])
	}
	for level, sum := range open {
		f.open[level] = float64(sum) / certain
	}
	return err
}

// rater holds the buffers in which one window is rated.
type rater struct {
	reader
	spots, busy, near, far, open []models.Spot
	site, town                   [models.Side * models.Side]float32
	ratings                      [models.Side * models.Side]float64
	// runs is indexed by spot.
	runs [models.Side * models.Side]moments
}

var raters = sync.Pool{New: func() any { return new(rater) }}

// setting is one window in one step of a forecast.
type setting struct {
	*forecast
	growth             growth
	window             models.Window
	siteView, townView *features.View
}

// rateWindow returns the rating of each of r.spots.
func (r *rater) rateWindow(f *forecast, g growth, w models.Window) ([]float64, error) {
	s := setting{forecast: f, growth: g, window: w, siteView: f.scene.View(w)}
	defer s.siteView.Close()
	if s.townView = s.siteView; g.scene != f.scene {
		s.townView = g.scene.View(w)
		defer s.townView.Close()
	}
	if s.townView.Sees(g.builtInAny) {
		return r.rate(s, r.spots)
	}
	return r.probe(s)
}

func (r *rater) rate(s setting, spots []models.Spot) ([]float64, error) {
	if len(spots) == 0 {
		return nil, nil
	}
	r.grid = s.history.Grid
	if err := errors.Join(r.sum(r.site[:], s.Site, s.siteView, town{}, spots), r.readTown(s, spots)); err != nil {
		return nil, err
	}
	var field [models.Side]gp.Marginal
	row := -1
	for i, spot := range spots {
		x, y := spot.XY()
		if y != row {
			row = y
			s.field.row(s.window.X, s.window.Y+y, field[:s.window.Width])
		}
		town := r.runs[spot].marginal()
		r.ratings[i] = s.Kind.rating(s.Intercept+float64(r.site[i])+town.Mean+field[x].Mean, town.Variance+field[x].Variance)
	}
	return r.ratings[:len(spots)], nil
}

// moments sums the town's part of a cell's linear mean, over the runs in which the cell is still open.
type moments struct{ count, sum, squares float32 }

func (m *moments) add(x float32) { *m = moments{m.count + 1, m.sum + x, m.squares + x*x} }

func (m moments) marginal() gp.Marginal {
	mean := m.sum / m.count
	return gp.Marginal{Mean: float64(mean), Variance: float64(m.squares/m.count - mean*mean)}
}

// readTown works out the town's formula in every run.
func (r *rater) readTown(s setting, spots []models.Spot) error {
	// With no town within reach the formula is the same everywhere, and in every run.
	s.townView.Shares(s.growth.builtInAny, features.MaxSide, spots, r.town[:])
	r.near, r.far = r.near[:0], r.far[:0]
	for i, spot := range spots {
		if r.runs[spot] = (moments{}); r.town[i] > 0 {
			r.near = append(r.near, spot)
		} else {
			r.far = append(r.far, spot)
		}
	}
	if err := r.sum(r.town[:], s.Town, s.townView, s.growth.runs[0], r.far[:min(len(r.far), 1)]); err != nil {
		return err
	}
	for _, spot := range r.far {
		r.runs[spot].add(r.town[0])
	}
	for _, run := range s.growth.runs {
		built := run.built.Is.Flags()
		r.open = slices.DeleteFunc(append(r.open[:0], r.near...), func(spot models.Spot) bool {
			return built[s.growth.scene.Now[s.window.Cell(spot)]] != 0
		})
		if err := r.sum(r.town[:], s.Town, s.townView, run, r.open); err != nil {
			return err
		}
		for i, spot := range r.open {
			r.runs[spot].add(r.town[i])
		}
	}
	return nil
}
