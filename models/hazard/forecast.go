package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/features"
)

// Forecaster places a trend's demand by an outlook's chances.
type Forecaster struct {
	Outlook *Outlook
	Trend   demand.Trend
	// Local shares each transition's amount out by the latest trend around each place, before placing it by chance.
	Local bool
}

// Forecast implements models.Forecaster.
func (f Forecaster) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	o := f.Outlook
	plan, err := demand.NewPlan(o.history, f.Trend, scenario)
	if err != nil {
		return err
	}
	run := &simulation{Forecaster: f, scenario: scenario, doubt: &doubt{cells: models.Certain(o.start)}}
	// One step may reach a little past the span that was learnt. Annual maps would otherwise cost a pass a year.
	stepYears := max(1.5*float64(o.model.span()), 3)
	return allocate.Simulate(plan, years, stepYears, run.scorer, func(forecast models.Forecast) error {
		if err := run.finishStep(); err != nil {
			return err
		}
		forecast.Uncertainty = run.doubt.snapshot(scenario.Protected)
		return emit(forecast)
	})
}

// simulation is one forecast under way.
type simulation struct {
	Forecaster
	scenario models.Scenario
	doubt    *doubt
	// now is the outlook at the start of the latest step, and previous the map that it saw.
	now      *Outlook
	previous []uint8
	scored   []bool
}

func (s *simulation) scorer(step allocate.Step) allocate.Scorer {
	o := s.Outlook
	scene := &features.Scene{Grid: step.Grid, Now: o.scene.Now, Before: o.scene.Before, Drivers: s.scenario.Replace(o.scene.Drivers)}
	if s.previous != nil {
		scene.Now, scene.Before = slices.Clone(step.Cover), s.previous
	}
	if s.now = o; s.previous != nil || len(s.scenario.Drivers) > 0 {
		s.now = o.of(scene, s.Local)
	}
	s.previous, s.scored = scene.Now, make([]bool, len(o.recall))
	s.doubt.lookAhead((step.To-float64(o.history.Origin()))/float64(o.model.span()), len(o.model.Legend))

	var bars *localBars
	if s.Local {
		var err error
		if bars, err = s.now.localBars(step.Quotas); err != nil {
			return func(models.Window, *allocate.Offers) error { return err }
		}
	}
	return func(w models.Window, offers *allocate.Offers) error {
		parts, err := s.window(w)
		for i := range parts {
			parts[i].offer(w, offers, bars)
		}
		s.offerUnlearnt(step, w, offers)
		return err
	}
}

// offerUnlearnt places demand on classes that have no classifier, as a scenario or an older interval may ask for.
// A cell scores by the share of the new class around it.
func (s *simulation) offerUnlearnt(step allocate.Step, w models.Window, offers *allocate.Offers) {
	model := s.Outlook.model
	classes := slices.DeleteFunc(model.Legend.All().Without(model.startClasses()).Numbers(), func(from int) bool { return len(offers.Targets(from)) == 0 })
	if len(classes) == 0 {
		return
	}
	var free [256][]models.Spot
	step.FreeSpots(w, &free)
	view, shares := s.now.scene.View(w), make([]float32, spotCount)
	defer view.Close()
	for _, from := range classes {
		for _, to := range offers.Targets(from) {
			view.Shares(features.Subject{Is: models.Classes(to)}, 7, free[from], shares)
			for i, spot := range free[from] {
				offers.Offer(w.Cell(spot), to, shares[i])
			}
		}
	}
}

func (s *simulation) window(w models.Window) ([]part, error) {
	parts, err := s.now.window(w)
	if !s.scored[w.Index] {
		s.scored[w.Index] = true
		s.doubt.measure(w, parts)
	}
	return parts, err
}

// finishStep measures the uncertainty of a step that had nothing to place, and so scored nothing.
func (s *simulation) finishStep() error {
	return s.Outlook.history.Grid.EachWindow(func(w models.Window) (err error) {
		if !s.scored[w.Index] {
			_, err = s.window(w)
		}
		return err
	})
}

// offer scores the part's cells by their chance or, with local demand, by how far it clears the bar there.
func (p *part) offer(w models.Window, offers *allocate.Offers, bars *localBars) {
	for _, to := range offers.Targets(p.from()) {
		// A transition that training never showed goes, after all others, where any change is likeliest.
		outcome, scale := slices.Index(p.Outcomes, to), float32(1)
		if outcome < 0 {
			outcome, scale = 0, 1e-3
		}
		floor, bar := offers.Floor(p.from(), to), bars.of(p.from(), to)
		for site, grade := range p.grades[outcome] {
			score := grade.chance() * scale
			if bar != nil {
				score /= bar.at(w, p.sites[site])
			}
			if score >= floor {
				for spot := range p.spots(site) {
					offers.Offer(w.Cell(spot), to, score)
				}
			}
		}
	}
}
