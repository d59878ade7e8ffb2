package ingest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/hazard"
	"github.com/landcast-maps/landcast/styles"
)

// HazardGroups lists the standard hazards that suit the legend, and then the file's own.
// An entry with a standard hazard's name alters that one.
func (r *Region) HazardGroups() ([]hazard.Group, error) {
	groups := hazard.StandardGroups(r.History.Legend)
	for _, name := range regionfile.InOrder(r.Spec, "hazards", r.Hazards) {
		i := slices.IndexFunc(groups, func(g hazard.Group) bool { return g.Name == name })
		if i < 0 {
			i, groups = len(groups), append(groups, hazard.Group{Name: name, Title: styles.TitleOf(name)})
		}
		if err := alterHazard(&groups[i], r.Hazards[name], r.History.Legend); err != nil {
			return nil, r.Problem("hazards."+name, err)
		}
	}
	return groups, nil
}

func alterHazard(g *hazard.Group, s regionfile.HazardSpec, legend models.Legend) error {
	if !regionfile.ValidID(g.Name) {
		return errors.New("the name becomes part of a URL, so use only letters, digits, - and _, and put the rest in title")
	}
	g.Title = cmp.Or(s.Title, g.Title)
	if err := cmp.Or(replaceClasses(&g.From, s.From, legend), replaceClasses(&g.To, s.To, legend)); err != nil {
		return err
	}
	if g.From.Empty() || g.To.Empty() || g.From == g.To && len(g.From.Numbers()) == 1 {
		return errors.New(`it names no change. Write, for example, { from = ["forest"], to = ["pasture"] }`)
	}
	return nil
}

// replaceClasses leaves the set as it is if there are no names.
func replaceClasses(set *models.ClassSet, names []string, legend models.Legend) error {
	if len(names) > 0 {
		*set = models.ClassSet{}
	}
	for _, name := range names {
		if legend.Number(name) == 0 {
			return unknownClass(name, legend)
		}
		set.Add(legend.Number(name))
	}
	return nil
}
