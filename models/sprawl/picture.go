package sprawl

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/score"
)

// Picture turns the outlooks of one forecast, in order, into maps of one way in which they may come true.
// The likeliest cells would make a town far more compact than any real one, so the expected amount is drawn by chance.
type Picture struct {
	land   allocate.Land
	lots   lottery
	cells  []uint8
	placed int
}

// Picture starts from the map at a history's origin.
func (m *Model) Picture(h models.History) *Picture {
	cells := h.Start().Cells
	footprint := Footprint(cells, h.Legend)
	return &Picture{land: allocate.Land{Grid: h.Grid, Origin: footprint, Cover: slices.Clone(footprint)}, lots: m.lottery(h.Grid), cells: cells}
}

// Next returns the map, in class numbers, of an outlook's year. What is built on it stays so on later ones.
func (p *Picture) Next(o Outlook) ([]uint8, error) {
	quotas := models.NewTable[int](Built)
	quotas[Open][Built] = max(o.Cells-p.placed, 0)
	p.placed += quotas[Open][Built]
	err := p.land.Place(quotas, func(w models.Window, offers *allocate.Offers) error {
		for y := range w.Height {
			for x, chance := range models.Row(o.Chances, w, y) {
				if cell := w.Cell(models.SpotAt(x, y)); chance > 0 && chance != NoChance && p.land.Free(cell) {
					// Pareto sampling: ranked by their odds over those of their lots, cells are taken about as often as their chance.
					lot := p.lots.draw(cell, 0)
					offers.Offer(cell, Built, float32(float64(chance)/float64(score.Steps+1-chance)*(1-lot)/lot))
				}
			}
		}
		return nil
	})
	p.cells = slices.Clone(p.cells)
	p.land.Grid.EachDifference(p.land.Origin, p.land.Cover, func(cell int, _ float64) {
		if to := o.supplies[p.cells[cell]].to; to != 0 {
			p.cells[cell] = uint8(to)
		}
	})
	return p.cells, err
}
