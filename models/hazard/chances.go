package hazard

import (
	"iter"
	"math"

	"github.com/landcast-maps/landcast/models"
)

// grade is a chance in 16 bits: a float with 5 bits of exponent, which is precise to 1 part in 2,048 down to 2⁻³¹.
type grade uint16

const (
	grades     = 1 << 16
	gradeShift = 12
	gradeBias  = (127 - 31) << 23
)

func gradeOf(chance float32) grade {
	return grade((max(math.Float32bits(min(chance, 1)), gradeBias) - gradeBias) >> gradeShift)
}

func (g grade) chance() float32 { return math.Float32frombits(uint32(g)<<gradeShift + gradeBias) }

// part holds the chances of one class's cells within a window.
type part struct {
	*Classifier
	// index is the classifier's position in the model.
	index int
	// sites are single cells or, in a coarse part, cells that stand for the block around them.
	sites  []models.Spot
	coarse bool
	// grades is indexed by outcome, then site. Outcome 0 holds the chance of any change.
	grades [][]grade
}

// cellsPerSite is how many cells each site stands for.
func (p *part) cellsPerSite() int {
	if p.coarse {
		return quietSide * quietSide
	}
	return 1
}

// spots yields the cells that a site stands for.
func (p *part) spots(site int) iter.Seq[models.Spot] {
	return func(yield func(models.Spot) bool) {
		first := p.sites[site]
		if p.coarse {
			first -= models.SpotAt(quietSide/2, quietSide/2)
		}
		for i := range p.cellsPerSite() {
			if !yield(first + models.SpotAt(i%quietSide, i/quietSide)) {
				return
			}
		}
	}
}

// chancesAt appends a site's chance of each outcome.
func (p *part) chancesAt(site int, chances []float32) []float32 {
	chances = append(chances, 1-p.grades[0][site].chance())
	for _, grades := range p.grades[1:] {
		chances = append(chances, grades[site].chance())
	}
	return chances
}

// groupGrades returns each site's chance of a group's change.
func (p *part) groupGrades(g Group) []grade {
	outcomes := p.outcomesOf(g)
	if len(outcomes) == len(p.Outcomes)-1 {
		return p.grades[0]
	}
	sums := make([]grade, len(p.sites))
	for site := range sums {
		var sum float32
		for _, k := range outcomes {
			sum += p.grades[k][site].chance()
		}
		sums[site] = gradeOf(sum)
	}
	return sums
}
