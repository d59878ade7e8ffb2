package demand

import "github.com/landcast-maps/landcast/models"

// intervalsOf returns the change between each map and the next: as observed, and without flicker.
func intervalsOf(h models.History) (observed, lasting []Interval) {
	flicker := flickerOf(h)
	for i, after := range h.Maps[1:] {
		before := h.Maps[i]
		counts := models.CrossTabulate(before.Cells, after.Cells, len(h.Legend))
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
	return observed, lasting
}

// flickerOf estimates the cells of each transition in an interval that are noise. A cell that is mapped wrongly
// once shows as A→B→A, and adds one false change in each direction.
func flickerOf(h models.History) models.Table[float64] {
	flicker := models.NewTable[float64](len(h.Legend))
	share := 1 / float64(max(len(h.Maps)-2, 1))
	for i := 2; i < len(h.Maps); i++ {
		middle, last := h.Maps[i-1].Cells, h.Maps[i].Cells
		for cell, a := range h.Maps[i-2].Cells {
			if b := middle[cell]; a != b && a == last[cell] && a != 0 && b != 0 {
				flicker[a][b] += share
				flicker[b][a] += share
			}
		}
	}
	return flicker
}
