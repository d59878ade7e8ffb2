package models

import "slices"

// Revision says what a cell of a map held until the map of a later year corrected it.
type Revision struct {
	Cell int32
	Year int16
	Was  uint8
}

// Blind is HoldOut for a backtest: it also takes back all that later maps corrected in those that are kept.
func (h History) Blind() (History, Observed) {
	past, truth := h.HoldOut()
	if !past.Newest().revised {
		return past, truth
	}
	blind := past
	blind.Maps = nil
	for _, m := range past.Maps {
		blind.Add(m.Year, m.unrevised(past.Origin()), m.Revisions...)
	}
	return blind, truth
}

// unrevised returns the map's context as it stood in a year. What is left out stays so.
func (m Observed) unrevised(year int) []uint8 {
	context := slices.Clone(m.Context())
	for _, r := range m.Revisions {
		if int(r.Year) > year && context[r.Cell] != 0 {
			context[r.Cell] = r.Was
		}
	}
	return context
}
