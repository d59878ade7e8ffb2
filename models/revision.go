package models

import "slices"

// Revision says what a cell of a map held until the map of a later year corrected it.
type Revision struct {
	Cell int32
	Year int16
	Was  uint8
}

// Blind is HoldOut for a backtest: it also takes back all that later maps corrected in those that are kept.
func (h History) Blind() (History, Map) {
	past, truth := h.HoldOut()
	for i, m := range past.Maps {
		if len(m.Revisions) > 0 {
			past.Maps[i].Cells, past.Maps[i].Context = m.unrevised(m.Cells, past.Origin()), m.unrevised(m.Context, past.Origin())
		}
	}
	return past, truth
}

// unrevised returns a copy of one of the map's planes as it stood in a year. What is clipped stays so.
func (m Map) unrevised(plane []uint8, year int) []uint8 {
	plane = slices.Clone(plane)
	for _, r := range m.Revisions {
		if int(r.Year) > year && plane[r.Cell] != 0 {
			plane[r.Cell] = r.Was
		}
	}
	return plane
}
