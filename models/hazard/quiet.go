package hazard

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// quietSide is the side of the blocks in which uniform land at little risk is scored once rather than cell by cell.
const quietSide = 4

func blockOf(spot models.Spot) int {
	x, y := spot.XY()
	return y/quietSide*models.Side + x/quietSide
}

// quietBlocks lists, by class, the centres of the blocks that have no other class and no recent change near them.
func (o *Outlook) quietBlocks(w models.Window, view *features.View) [][]models.Spot {
	const side = 9
	centres := make([][]models.Spot, len(o.model.Legend)+1)
	for y := 0; y+quietSide <= w.Height; y += quietSide {
		var rows [quietSide][]uint8
		for i := range rows {
			rows[i] = models.Row(o.start, w, y+i)
		}
		for x := 0; x+quietSide <= w.Width; x += quietSide {
			class := rows[0][x]
			uniform := [quietSide]uint8{class, class, class, class}
			if class != 0 && !slices.ContainsFunc(rows[:], func(row []uint8) bool { return [quietSide]uint8(row[x:]) != uniform }) {
				centres[class] = append(centres[class], models.SpotAt(x+quietSide/2, y+quietSide/2))
			}
		}
	}
	all := o.model.Legend.All()
	var alike, changed [models.Side * models.Side / quietSide / quietSide]float32
	for class, spots := range centres {
		if centres[class] = nil; len(spots) == 0 || !o.model.startClasses().Has(class) {
			continue
		}
		view.Shares(features.Subject{Is: models.Classes(class)}, side, spots, alike[:])
		view.Shares(features.Subject{Is: all, Was: all}, side, spots, changed[:])
		for i, spot := range spots {
			if alike[i] == 1 && changed[i] == 0 {
				centres[class] = append(centres[class], spot)
			}
		}
	}
	return centres
}

// dropRisky removes the blocks that are likelier to change than their class's average cell, to be scored cell by cell.
func (p *part) dropRisky() {
	average, kept := gradeOf(1-float32(p.Cells[0])/float32(p.population())), 0
	for site, risk := range p.grades[0] {
		if risk < average {
			p.sites[kept] = p.sites[site]
			for _, grades := range p.grades {
				grades[kept] = grades[site]
			}
			kept++
		}
	}
	p.sites = p.sites[:kept]
	for k := range p.grades {
		p.grades[k] = p.grades[k][:kept]
	}
}
