package models

import (
	"bytes"
	"slices"
)

// Map is the land cover of one year, as class numbers. Its planes are shared and never written to.
type Map struct {
	Year int
	// Cells is clipped to the region. Areas, demand, training and scores use it.
	Cells []uint8
	// Context also holds the land around the boundary, which only features look at.
	Context []uint8
}

// Observed is a Map in a history. It is packed, so that memory hardly grows with the number of dates.
type Observed struct {
	Year           int
	Cells, Context Packed
	// Revisions lists the cells that were corrected in the light of later maps.
	Revisions []Revision
	// revised is true if this map has revisions, or an earlier one that may fill its gaps.
	revised bool
	// The filled planes take each gap's class from the latest earlier map that has one.
	filledCells, filledContext Packed
}

// GapFill says where a cell with no data takes its class from, for display and for a forecast's start.
type GapFill string

// The ways to fill gaps.
const (
	FillPrevious GapFill = "previous"
	FillLatest   GapFill = "latest"
	FillNone     GapFill = "none"
)

// Add appends a map that is newer than the others, and not yet clipped to Inside.
func (h *History) Add(year int, context []uint8, revisions ...Revision) {
	m := Observed{Year: year, Context: Pack(context), Revisions: revisions, revised: len(revisions) > 0}
	m.Cells = h.clipped(m.Context)
	m.filledCells, m.filledContext = m.Cells, m.Context
	if len(h.Maps) > 0 {
		m.revised = m.revised || h.Newest().revised
		if patches := gapsFrom(context, h.Newest().filledContext()); patches != nil {
			packed := Pack(patches)
			m.filledContext = derive(func() []uint8 { return patched(m.Context(), packed()) })
			m.filledCells = h.clipped(m.filledContext)
		}
	}
	h.Maps = append(slices.Clip(h.Maps), m)
}

func (h History) clipped(context Packed) Packed {
	inside := h.Inside
	if inside == nil {
		return context
	}
	return derive(func() []uint8 { return inside.clip(context()) })
}

// Start returns the map that forecasts start from: the newest, with its gaps filled.
func (h History) Start() Map {
	m := h.Newest()
	if h.Fill == FillNone {
		return Map{m.Year, m.Cells(), m.Context()}
	}
	return Map{m.Year, m.filledCells(), m.filledContext()}
}

// Filled returns the Cells of Maps[i] with their gaps filled. A filled cell must never be learnt from or scored.
func (h History) Filled(i int) []uint8 {
	switch m := h.Maps[i]; h.Fill {
	case FillNone:
		return m.Cells()
	case FillLatest:
		return patched(m.Cells(), h.Newest().filledCells())
	default:
		return m.filledCells()
	}
}

// gapsFrom returns a donor's classes where a map has none, and zero elsewhere. It returns nil if it has none to give.
func gapsFrom(cells, donor []uint8) (patches []uint8) {
	eachGap(cells, donor, func(cell int) {
		if patches == nil {
			patches = make([]uint8, len(cells))
		}
		patches[cell] = donor[cell]
	})
	return patches
}

// patched returns a copy of a map, with a donor's classes where it has none.
func patched(cells, donor []uint8) []uint8 {
	filled := bytes.Clone(cells)
	eachGap(cells, donor, func(cell int) { filled[cell] = donor[cell] })
	return filled
}

func eachGap(cells, donor []uint8, visit func(cell int)) {
	for cell, class := range cells {
		if class == 0 && donor[cell] != 0 {
			visit(cell)
		}
	}
}
