package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/score"
)

// Trial is a weighted sample of cells that a model did not learn from, with the chances that it gave them and their fate.
type Trial struct {
	From, To     int
	model        *Model
	observations []observation
	// chances holds, for each observation, the chance of each outcome of its classifier.
	chances [][]float32
}

// Test tries the outlook on a later map.
func (o *Outlook) Test(truth models.Observed) (*Trial, error) {
	const size = 400_000
	t := &Trial{From: o.history.Origin(), To: truth.Year, model: o.model}
	t.observations = newPeriod(o.history, truth).draw(o.model.startClasses(), size, 0)
	t.chances = make([][]float32, len(t.observations))
	grid := o.history.Grid
	rows := make([][]int, len(grid.Windows()))
	for row, observation := range t.observations {
		window, _ := grid.Locate(int(observation.cell))
		rows[window] = append(rows[window], row)
	}
	return t, grid.EachWindow(func(w models.Window) error {
		parts, err := o.window(w)
		rowAt := make([]int32, models.Side*models.Side)
		for _, row := range rows[w.Index] {
			_, spot := grid.Locate(int(t.observations[row].cell))
			rowAt[spot] = int32(row + 1)
		}
		for _, p := range parts {
			for site := range p.sites {
				for spot := range p.spots(site) {
					if row := rowAt[spot] - 1; row >= 0 {
						t.chances[row] = p.chancesAt(site, nil)
					}
				}
			}
		}
		return err
	})
}

// Ranking orders the cells that could make a group's change by the model's chance of it.
func (t *Trial) Ranking(g Group) score.Ranking {
	return t.rank(g, func(row int, c *Classifier) (chance float32) {
		for k, to := range c.Outcomes {
			if g.holds(c.from(), to) {
				chance += t.chances[row][k]
			}
		}
		return chance
	})
}

// RankingBy orders the same cells by a rival's score for each transition.
func (t *Trial) RankingBy(g Group, rival func(cell, from, to int) float32) score.Ranking {
	targets := g.To.Numbers()
	return t.rank(g, func(row int, c *Classifier) (sum float32) {
		for _, to := range targets {
			if to != c.from() {
				sum += rival(int(t.observations[row].cell), c.from(), to)
			}
		}
		return sum
	})
}

func (t *Trial) rank(g Group, scoreOf func(row int, c *Classifier) float32) score.Ranking {
	var classifiers [256]*Classifier
	for i, c := range t.model.Classifiers {
		if g.From.Has(c.from()) {
			classifiers[c.from()] = &t.model.Classifiers[i]
		}
	}
	ties := make(score.Ranking, grades)
	for row, o := range t.observations {
		if c := classifiers[o.from]; c != nil {
			ties[gradeOf(scoreOf(row, c))].Add(g.holds(int(o.from), int(o.to)), float64(o.weight))
		}
	}
	slices.Reverse(ties)
	return slices.DeleteFunc(ties, func(tie score.Tie) bool { return tie.Cells() == 0 })
}
