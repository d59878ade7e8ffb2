package hazard

import (
	"math"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// doubt is the uncertainty of a forecast: the entropy of each cell's class, as a share of the most that the legend allows.
// A cell that an earlier step changed keeps the value that it had then.
type doubt struct {
	cells []uint8
	// byGrade splits the entropy, for each chance p of any change over the model's span, into fixed + factor·Σ −pₖ ln pₖ.
	byGrade [grades]struct{ fixed, factor float32 }
}

// surprise holds −p ln p by grade.
var surprise = sync.OnceValue(func() *[grades]float32 {
	var table [grades]float32
	for g := range table {
		table[g] = float32(entropyTerm(float64(grade(g).chance())))
	}
	return &table
})

func entropyTerm(p float64) float64 {
	if p <= 0 {
		return 0
	}
	return -p * math.Log(p)
}

// lookAhead stretches the chance of change over so many spans, keeping its split between the classes.
func (d *doubt) lookAhead(spans float64, classes int) {
	unit := models.MaxUncertainty / math.Log(float64(max(classes, 2)))
	for g := range gradeOf(1) + 1 {
		p := float64(g.chance())
		q := -math.Expm1(spans * math.Log1p(-p))
		d.byGrade[g].fixed = float32(unit * (entropyTerm(1-q) + entropyTerm(q) + q*math.Log(p)))
		d.byGrade[g].factor = float32(unit * q / p)
	}
}

func (d *doubt) measure(w models.Window, parts []part) {
	terms := surprise()
	for i := range parts {
		p := &parts[i]
		for site, change := range p.grades[0] {
			var sum float32
			for _, grades := range p.grades[1:] {
				sum += terms[grades[site]]
			}
			value := uint8(min(max(d.byGrade[change].fixed+d.byGrade[change].factor*sum+0.5, 0), models.MaxUncertainty))
			for spot := range p.spots(site) {
				d.cells[w.Cell(spot)] = value
			}
		}
	}
}

// snapshot returns the uncertainty so far. Protected land is sure to stay.
func (d *doubt) snapshot(protected models.Mask) []uint8 {
	cells := slices.Clone(d.cells)
	for i := range cells {
		if protected.Has(i) && cells[i] != models.NoUncertainty {
			cells[i] = 0
		}
	}
	return cells
}
