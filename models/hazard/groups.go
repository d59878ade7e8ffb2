package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Group is a hazard: any change from one set of classes to another.
type Group struct {
	Name  string          `json:"name"`
	Title string          `json:"title"`
	From  models.ClassSet `json:"from"`
	To    models.ClassSet `json:"to"`
}

// StandardGroups lists the hazards that follow from the roles of a legend's classes.
func StandardGroups(legend models.Legend) []Group {
	all, role := legend.All(), legend.WithRole
	return slices.DeleteFunc([]Group{
		{"any-change", "Any change", all, all},
		{"built-up-growth", "Built-up growth", all.Without(role(models.Built, models.Water, models.Wetland)), role(models.Built)},
		{"tree-loss", "Tree loss", role(models.Tree), role(models.Crop, models.Grass)},
		{"tree-gain", "Tree gain", role(models.Crop, models.Grass), role(models.Tree)},
		{"cropland-expansion", "Cropland expansion", role(models.Grass), role(models.Crop)},
		{"cropland-abandonment", "Cropland abandonment", role(models.Crop), role(models.Grass)},
	}, func(g Group) bool { return g.From.Empty() || g.To.Empty() })
}

func (g Group) holds(from, to int) bool { return models.Change{From: g.From, To: g.To}.Holds(from, to) }

// outcomesOf lists the positions of the outcomes that belong to a group.
func (c *Classifier) outcomesOf(g Group) (outcomes []int) {
	for k, to := range c.Outcomes {
		if g.holds(c.from(), to) {
			outcomes = append(outcomes, k)
		}
	}
	return outcomes
}

// Examples counts the cells that made a group's change in the training periods, and those that could have.
func (m *Model) Examples(g Group) (cells, of int) {
	for _, c := range m.Classifiers {
		if g.From.Has(c.from()) {
			of += c.population()
		}
		for _, k := range c.outcomesOf(g) {
			cells += c.Cells[k]
		}
	}
	return cells, of
}
