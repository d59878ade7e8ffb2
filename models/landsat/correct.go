package landsat

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Map is one epoch's built land, and what later epochs have corrected in it.
type Map struct {
	Year      int
	Cells     []uint8
	Revisions []models.Revision
}

// Reversals counts the cells of one map that Correct changed.
type Reversals struct {
	// Unconfirmed cells looked built, but were open when next seen. Restored cells looked open after they were built.
	Unconfirmed int `json:"unconfirmed"`
	Restored    int `json:"restored"`
}

// Correct makes built land last, in place, in maps that run from oldest to newest. A cell becomes built only if it is
// built again when next seen, so that one bad epoch cannot inflate the later ones. Only cells that are inside are counted.
func Correct(maps []Map, inside []uint8) []Reversals {
	reversals := make([]Reversals, len(maps))
	for cell := range inside {
		built := false
		for epoch := range maps {
			m := &maps[epoch]
			if built && m.Cells[cell] == Open {
				m.Cells[cell] = Built
				reversals[epoch].Restored += int(inside[cell])
			} else if !built && m.Cells[cell] == Built {
				class, year := nextSeen(maps[epoch+1:], cell)
				if built = class != Open; !built {
					m.Cells[cell], m.Revisions = Open, append(m.Revisions, revision(cell, year, Built))
					reversals[epoch].Unconfirmed += int(inside[cell])
				}
			}
		}
	}
	return reversals
}

func nextSeen(later []Map, cell int) (class uint8, year int) {
	for i := range later {
		if class = later[i].Cells[cell]; class != 0 {
			return class, later[i].Year
		}
	}
	return 0, 0
}

// DropWater leaves out what is water on every date, in place, so that no model builds on it.
func DropWater(maps []Map, surfaces [][]Surface) {
	for epoch := range maps {
		m := &maps[epoch]
		for cell, surface := range surfaces[epoch] {
			if surface != Water {
				continue
			}
			if land := slices.IndexFunc(surfaces, func(s []Surface) bool { return s[cell] > Water }); land < 0 {
				m.Cells[cell] = 0
			} else if land > epoch {
				m.Revisions = append(m.Revisions, revision(cell, maps[land].Year, 0))
			}
		}
	}
}

func revision(cell, year int, was uint8) models.Revision {
	return models.Revision{Cell: int32(cell), Year: int16(year), Was: was}
}
