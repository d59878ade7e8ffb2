package demand

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models"
)

func (p *Plan) measureRoom() {
	p.room = models.NewTable[int](len(p.Legend))
	for from, row := range p.room {
		for to := range row {
			row[to] = p.counts[from]
		}
	}
	if !p.Scenario.Weighs() {
		return
	}
	all := p.Legend.All()
	for cell, from := range p.Start.Cells {
		open := p.Scenario.Open(cell, all)
		if from == 0 || open == all {
			continue
		}
		if open = open.Without(models.Classes(int(from))); !open.Empty() {
			open.Add(int(from))
		}
		for to := range p.room {
			if !open.Has(to) {
				p.room[from][to]--
			}
		}
	}
}

// fitRoom cuts a class's changes down to the cells that may make them.
func (p *Plan) fitRoom(from int, changes []float64) {
	for to, cells := range changes {
		if room := p.room[from][to]; room < p.room[from][from] {
			changes[to] = min(cells, float64(room))
		}
	}
	limit(changes, float64(p.room[from][from]))
}

// Check refuses a scenario that asks for more land than may change, in any of the years or in that of an area target.
// It names the last such year, which lacks most, so that one correction is enough.
func (p *Plan) Check(years []int) error {
	years = slices.Clone(years)
	for _, target := range p.Scenario.Areas {
		years = append(years, target.Year)
	}
	slices.Sort(years)
	years = slices.Compact(years)
	schedule := p.Schedule(years)
	for i, year := range slices.Backward(years) {
		plan := p
		if i > 0 {
			plan = p.after(schedule[i-1])
		}
		changes := plan.changes(float64(year))
		if err := cmp.Or(p.checkTotal(year), p.checkAreas(changes, year), p.checkRoom(changes, year)); err != nil {
			return err
		}
	}
	return nil
}

// checkTotal refuses a year's area targets if they overfill the region, or name every class and do not fill it.
func (p *Plan) checkTotal(year int) error {
	asked, named, region := 0.0, 0, floats.Sum(p.hectares)
	for _, target := range p.Scenario.Areas {
		if target.Year == year {
			asked, named = asked+target.Hectares, named+1
		}
	}
	if asked > region+p.slack() || named == len(p.Legend) && asked < region-p.slack() {
		return fmt.Errorf("area_ha adds up to %.1f ha in %d, and the region has %.1f ha. Correct the areas, and leave one class out to take the rest", asked, year, region)
	}
	return nil
}

func (p *Plan) checkAreas(changes models.Table[float64], year int) error {
	for _, target := range p.Scenario.Areas {
		lacking := (p.cellsToReach(target) - net(changes, target.Class)) * p.cellHectares
		if target.Year != year || math.Abs(lacking) <= p.slack() {
			continue
		}
		ways := p.waysOf(target.Class, lacking > 0, p.policy(float64(year)))
		cause := "too little land may change from " + strings.Join(ways, ", or from ") + ". Move the target, or protect and forbid less"
		if ways == nil {
			cause = "the maps show no such change, or the scenario rules it out. Allow one, or give a matrix that has one"
		}
		return fmt.Errorf("area_ha asks for %.1f ha of %s in %d, and the nearest that can be reached is %.1f ha. %.1f ha are lacking: %s",
			target.Hectares, p.Legend.Class(target.Class).Name, year, target.Hectares-lacking, math.Abs(lacking), cause)
	}
	return nil
}

// waysOf names the transitions by which a class grows, or else shrinks.
func (p *Plan) waysOf(class int, grows bool, changes models.Table[float64]) (ways []string) {
	for other := range changes {
		from, to := class, other
		if grows {
			from, to = other, class
		}
		if changes[from][to] > 0 {
			ways = append(ways, p.name(from, to))
		}
	}
	return ways
}

func (p *Plan) checkRoom(changes models.Table[float64], year int) error {
	// A park may well hold all of some rare class. So small a lack is left to be reported as a shortfall.
	const tolerated = 0.01
	var lines strings.Builder
	lacking := 0.0
	for from, asked := range changes {
		possible := slices.Clone(asked)
		p.fitRoom(from, possible)
		for to := range asked {
			if lack := asked[to] - possible[to]; lack >= 1 {
				lacking += lack
				fmt.Fprintf(&lines, "  %s lacks %.1f of its %.1f ha\n", p.name(from, to), lack*p.cellHectares, asked[to]*p.cellHectares)
			}
		}
	}
	if lacking <= tolerated*changes.Total() {
		return nil
	}
	return fmt.Errorf("by %d it asks for more land than may change:\n%sProtect less, or lower these changes with rates or forbid", year, &lines)
}

func (p *Plan) name(from, to int) string {
	return p.Legend.Class(from).Name + " to " + p.Legend.Class(to).Name
}
