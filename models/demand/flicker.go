package demand

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// steadyYears is how far apart annual maps are compared. From one year to the next they differ as much by noise as by change.
const steadyYears = 5

// intervalsOf returns the change between each map and the next: as it is to be expected again, and without flicker.
// Between annual maps the two are the same, so that their noise is never forecast.
func intervalsOf(h models.History) (observed, lasting []Interval) {
	annual := h.Origin()-h.Previous().Year == 1
	if annual {
		h.Maps = spaced(h.Maps)
	}
	flicker := Flicker(h)
	for i, after := range h.Maps[1:] {
		before := h.Maps[i]
		counts := models.CrossTabulate(before.Cells(), after.Cells(), len(h.Legend))
		all, kept := models.NewTable[float64](len(h.Legend)), models.NewTable[float64](len(h.Legend))
		for from, row := range counts {
			for to, n := range row {
				// Noise runs equally both ways, so taking it out leaves the net change as it was.
				noise := min(flicker[from][to], float64(n), float64(counts[to][from]))
				all[from][to] = float64(n)
				kept[from][to] += float64(n) - noise
				kept[from][from] += noise
			}
		}
		years := float64(after.Year - before.Year)
		observed, lasting = append(observed, Interval{years, all}), append(lasting, Interval{years, kept})
	}
	if annual {
		return lasting, lasting
	}
	return observed, lasting
}

// spaced keeps the newest map, and older ones steadyYears apart, or as far apart as leaves the three that show flicker.
func spaced(maps []models.Observed) []models.Observed {
	for years := steadyYears; years > 1; years-- {
		var kept []models.Observed
		for _, m := range slices.Backward(maps) {
			if len(kept) == 0 || kept[0].Year-m.Year >= years {
				kept = slices.Insert(kept, 0, m)
			}
		}
		if len(kept) >= 3 {
			return kept
		}
	}
	return maps
}

// Flicker estimates the cells of each transition in an interval that are noise. A cell that is mapped wrongly
// once shows as A→B→A, and adds one false change in each direction.
func Flicker(h models.History) models.Table[float64] {
	flicker := models.NewTable[float64](len(h.Legend))
	share := 1 / float64(max(len(h.Maps)-2, 1))
	for i := 2; i < len(h.Maps); i++ {
		first, middle, last := h.Maps[i-2].Cells(), h.Maps[i-1].Cells(), h.Maps[i].Cells()
		models.EachDifference(first, middle, func(cell int) {
			if a, b := first[cell], middle[cell]; a == last[cell] && a != 0 && b != 0 {
				flicker[a][b] += share
				flicker[b][a] += share
			}
		})
	}
	return flicker
}
