package demand

import (
	"fmt"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// netGain is the number of cells by which a class must have grown since the origin. It may be negative.
type netGain struct {
	class int
	cells float64
}

// netGains lists what the area targets ask for by a year. A class's area moves in a straight line from one
// target to the next, and after the last it moves as it would have without them.
func (p *Plan) netGains(year float64) (gains []netGain) {
	for class := range p.counts {
		targets := p.targetsOf(class)
		if len(targets) == 1 {
			continue
		}
		var cells float64
		if i := slices.IndexFunc(targets[1:], func(t models.AreaTarget) bool { return float64(t.Year) >= year }); i >= 0 {
			before, after := targets[i], targets[i+1]
			along := (year - float64(before.Year)) / float64(after.Year-before.Year)
			cells = (1-along)*p.cellsToReach(before) + along*p.cellsToReach(after)
		} else {
			last := targets[len(targets)-1]
			cells = p.cellsToReach(last) + net(p.policy(year), class) - net(p.policy(float64(last.Year)), class)
		}
		gains = append(gains, netGain{class, max(cells, -float64(p.counts[class]))})
	}
	return gains
}

// targetsOf lists a class's area at the origin, and then its targets by year.
func (p *Plan) targetsOf(class int) []models.AreaTarget {
	targets := []models.AreaTarget{{Class: class, Year: p.Start.Year, Hectares: p.hectares[class]}}
	for _, target := range p.Scenario.Areas {
		if target.Class == class {
			targets = append(targets, target)
		}
	}
	slices.SortFunc(targets, func(a, b models.AreaTarget) int { return a.Year - b.Year })
	return targets
}

func (p *Plan) cellsToReach(target models.AreaTarget) float64 {
	return (target.Hectares - p.hectares[target.Class]) / p.cellHectares
}

func net(changes models.Table[float64], class int) float64 {
	return changes.To(class) - changes.From(class)
}

// meetAreas bends the changes as little as it can to give the net gains, by iterative proportional fitting:
// a class's gains are multiplied by what its losses are divided by, within the room that there is and above what is held.
func (p *Plan) meetAreas(changes models.Table[float64], gains []netGain) {
	const rounds, closeEnough = 2000, 0.01
	missed := func(gain netGain) bool { return math.Abs(net(changes, gain.class)-gain.cells) > closeEnough }
	for round := 0; len(gains) > 0 && round < rounds; round++ {
		for _, gain := range gains {
			in, out := changes.To(gain.class), changes.From(gain.class)
			newIn := (gain.cells + math.Sqrt(gain.cells*gain.cells+4*in*out)) / 2
			for other := range changes {
				changes[other][gain.class] = share(changes[other][gain.class], in) * newIn
				changes[gain.class][other] = share(changes[gain.class][other], out) * max(newIn-gain.cells, 0)
			}
		}
		for from, row := range p.held {
			for to, cells := range row {
				changes[from][to] = max(changes[from][to], float64(cells))
			}
		}
		for from, row := range changes {
			p.fitRoom(from, row)
		}
		if !slices.ContainsFunc(gains, missed) {
			return
		}
	}
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// checkPermanentAreas refuses targets under which land that is built on would have to be cleared again.
func (p *Plan) checkPermanentAreas() error {
	for class := range p.counts {
		targets := p.targetsOf(class)
		for i, after := range targets[1:] {
			if before := targets[i]; p.Trend.permanent(class) && after.Hectares < before.Hectares-p.slack() {
				return fmt.Errorf("area_ha has %s shrink from %.1f ha in %d to %.1f ha in %d, and built land does not revert unless built_reverts = true",
					p.Legend.Class(class).Name, before.Hectares, before.Year, after.Hectares, after.Year)
			}
		}
	}
	return nil
}

// slack is the hectares by which an area target may be missed: users round to whole hectares, and maps to whole cells.
func (p *Plan) slack() float64 { return max(p.cellHectares, 1) }
