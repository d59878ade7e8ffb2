package hazard

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
	"github.com/landcast-maps/landcast/models/features"
)

// Outlook is a model applied to the land at one date. It predicts each window when first asked,
// and remembers it, since ranks, tests and every scenario ask again.
type Outlook struct {
	model     *Model
	predictor *boost.Predictor
	history   models.History
	scene     *features.Scene
	// start is the map that change is counted from. A cell that the scene shows otherwise has changed, and is not scored.
	start []uint8
	// recall has a function for each window that was predicted. It is nil if the outlook is used only once.
	recall []func() ([]part, error)
}

// Outlook applies the model to the origin of a history, whose inputs must match those that it was fitted to.
func (m *Model) Outlook(h models.History) (*Outlook, error) {
	if err := m.accepts(h); err != nil {
		return nil, err
	}
	var boosters []*boost.Booster
	for _, c := range m.Classifiers {
		boosters = append(boosters, c.Booster)
	}
	predictor, err := boost.NewPredictor(boosters)
	if err != nil {
		return nil, err
	}
	o := &Outlook{model: m, predictor: predictor, history: h, start: h.Start().Cells}
	return o.of(features.SceneAt(Spaced(h, m.Horizon)), true), nil
}

// of returns the outlook for the same land in another state.
func (o *Outlook) of(scene *features.Scene, remember bool) *Outlook {
	other := &Outlook{model: o.model, predictor: o.predictor, history: o.history, scene: scene, start: o.start}
	if remember {
		other.recall = make([]func() ([]part, error), len(scene.Grid.Windows()))
	}
	return other
}

// window returns the chances of a window's cells. No two goroutines may ask for one window at once.
func (o *Outlook) window(w models.Window) ([]part, error) {
	if o.recall != nil && o.recall[w.Index] != nil {
		return o.recall[w.Index]()
	}
	parts, err := o.predictWindow(w)
	if err == nil && o.recall != nil {
		o.recall[w.Index], err = shelve(o.history.Shelf, parts)
	}
	return parts, err
}

func (o *Outlook) predictWindow(w models.Window) ([]part, error) {
	view := o.scene.View(w)
	defer view.Close()
	coarse, err := o.predict(view, o.quietBlocks(w, view), true)
	if err != nil {
		return nil, err
	}
	var done [models.Side * models.Side / quietSide]bool
	for i := range coarse {
		coarse[i].dropRisky()
		for _, centre := range coarse[i].sites {
			done[blockOf(centre)] = true
		}
	}
	sites := make([][]models.Spot, len(o.model.Legend)+1)
	for y := range w.Height {
		now := models.Row(o.scene.Now, w, y)
		for x, class := range models.Row(o.start, w, y) {
			if spot := models.SpotAt(x, y); class != 0 && !done[blockOf(spot)] && now[x] == class {
				sites[class] = append(sites[class], spot)
			}
		}
	}
	fine, err := o.predict(view, sites, false)
	return slices.Concat(coarse, fine), err
}

// predict scores the sites of each class.
func (o *Outlook) predict(view *features.View, sites [][]models.Spot, coarse bool) (parts []part, err error) {
	var lists [][]models.Spot
	for i := range o.model.Classifiers {
		if c := &o.model.Classifiers[i]; len(sites[c.from()]) > 0 {
			parts, lists = append(parts, part{Classifier: c, index: i, sites: slices.Clone(sites[c.from()]), coarse: coarse}), append(lists, sites[c.from()])
		}
	}
	table := tables.Get().(*binTable)
	defer tables.Put(table)
	if err := table.read(o, view, lists); err != nil {
		return nil, err
	}
	for i := range parts {
		p := &parts[i]
		chances := make([][]float32, len(p.Outcomes))
		table.chances = slices.Grow(table.chances[:0], len(p.Outcomes)*len(p.sites))
		for k := range chances {
			chances[k] = table.chances[k*len(p.sites) : (k+1)*len(p.sites)]
			o.predictor.LogOdds(p.index, k, table.bins, table.firsts[i], chances[k])
		}
		if !o.model.knowsHistory() && o.scene.Before != nil {
			p.leanOnRecentChange(view, chances)
		}
		p.correct(chances)
		clear(chances[0])
		for _, outcome := range chances[1:] {
			for site, chance := range outcome {
				chances[0][site] += chance
			}
		}
		for _, outcome := range chances {
			grades := make([]grade, len(outcome))
			for site, chance := range outcome {
				grades[site] = gradeOf(chance)
			}
			p.grades = append(p.grades, grades)
		}
	}
	return parts, nil
}

// leanOnRecentChange raises a transition's odds by the square root of how much more often than usual it happened nearby
// in the last interval. It stands in for the history features, which two maps are too few to learn.
func (p *part) leanOnRecentChange(view *features.View, logOdds [][]float32) {
	// Each cell is taken to have seen this much change at the usual rate, so that one neighbour does not decide.
	const prior = 1.5
	shares := make([]float32, len(p.sites))
	near := func(subject features.Subject) []float32 {
		cells := make([]float32, len(p.sites))
		for _, side := range []int{7, 15, 31} {
			view.Shares(subject, side, p.sites, shares)
			for site, share := range shares {
				cells[site] += share * 7 * 7 / 2
			}
		}
		return cells
	}
	stayed := near(features.Subject{Is: models.Classes(p.from())})
	for k := 1; k < len(p.Outcomes); k++ {
		usual := float32(p.Cells[k]) / float32(p.population())
		for site, changed := range near(features.Subject{Is: models.Classes(p.Outcomes[k]), Was: models.Classes(p.from())}) {
			logOdds[k][site] += float32(math.Log(float64((changed+prior)/((changed+stayed[site])*usual+prior)))) / 2
		}
	}
}
