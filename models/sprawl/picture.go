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
	history models.History
	lots    lottery
	latest  models.Packed
	placed  int
}

// Picture starts from the map at a history's origin.
func (m *Model) Picture(h models.History) *Picture {
	return &Picture{history: h, lots: m.lottery(h.Grid), latest: func() []uint8 { return h.Start().Cells }}
}

// Next returns the map, in class numbers, of an outlook's year. What is built on it stays so on later ones.
func (p *Picture) Next(o Outlook) (models.Packed, error) {
	if o.Cells <= p.placed {
		return p.latest, nil
	}
	drawn, err := p.draw(o, o.Cells-p.placed)
	cells := slices.Clone(p.latest())
	for _, cell := range drawn {
		if to := o.supplies[cells[cell]].to; to != 0 {
			cells[cell] = uint8(to)
		}
	}
	p.latest, p.placed = models.Pack(cells), o.Cells
	return p.latest, err
}

// draw picks so many open cells by Pareto sampling: ranked by their odds over those of their lots, cells are taken
// about as often as their chance.
func (p *Picture) draw(o Outlook, cells int) ([]int32, error) {
	footprint := Footprint(p.latest(), p.history.Legend)
	land := allocate.Land{Grid: p.history.Grid, Origin: footprint, Cover: footprint}
	wanted := models.NewTable[int](Built)
	wanted[Open][Built] = cells
	best, err := land.Rank(models.NewTable[int](Built), wanted, func(w models.Window, offers *allocate.Offers) error {
		for y := range w.Height {
			for x, chance := range models.Row(o.Chances, w, y) {
				if cell := w.Cell(models.SpotAt(x, y)); chance > 0 && chance != NoChance && footprint[cell] == Open {
					lot := p.lots.draw(cell, 0)
					offers.Offer(cell, Built, float32(float64(chance)/float64(score.Steps+1-chance)*(1-lot)/lot))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return best[Open][Built], nil
}
