package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// shelve puts the sites and grades of a window's parts on the shelf, and returns the function that brings the parts back.
func shelve(shelf models.Shelf, parts []part) (func() ([]part, error), error) {
	if shelf == nil {
		return func() ([]part, error) { return parts, nil }, nil
	}
	var values []uint16
	bare, counts := slices.Clone(parts), make([]int, len(parts))
	for i, p := range parts {
		values = appendAs(values, p.sites)
		for _, grades := range p.grades {
			values = appendAs(values, grades)
		}
		bare[i].sites, bare[i].grades, counts[i] = nil, nil, len(p.sites)
	}
	fetch, err := shelf(values)
	return func() ([]part, error) {
		values, err := fetch()
		if err != nil {
			return nil, err
		}
		whole := slices.Clone(bare)
		for i, count := range counts {
			whole[i].sites, values = appendAs[models.Spot](nil, values[:count]), values[count:]
			for range whole[i].Outcomes {
				whole[i].grades, values = append(whole[i].grades, appendAs[grade](nil, values[:count])), values[count:]
			}
		}
		return whole, nil
	}, err
}

func appendAs[To, From ~uint16](to []To, from []From) []To {
	to = slices.Grow(to, len(from))
	for _, value := range from {
		to = append(to, To(value))
	}
	return to
}
