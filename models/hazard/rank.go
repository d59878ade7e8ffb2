package hazard

import (
	"math"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
)

// StepsPerPercentile is how finely ranks are kept.
const StepsPerPercentile = 2

// Unranked marks a cell that cannot make a group's change.
const Unranked = math.MaxUint8

// Scale ranks a group's chances against a reference: the cells that could make its change when the model was fitted.
type Scale struct {
	Group
	// Cells is the size of the reference.
	Cells int `json:"cells"`
	// Quantiles holds the lowest chance that reaches each step from percentile 0 to 100.
	Quantiles [100*StepsPerPercentile + 1]float32 `json:"quantiles"`
}

// Scales takes the outlook's own cells as each group's reference.
// With L of n scores below a cell's, and R at or below it, its percentile is 100·(L+R)/2n.
func (o *Outlook) Scales(groups []Group) ([]Scale, error) {
	var mu sync.Mutex
	histograms := make([][grades]int, len(groups))
	err := o.history.Grid.EachWindow(func(w models.Window) error {
		parts, err := o.window(w)
		for _, p := range parts {
			for g, group := range groups {
				if !group.From.Has(p.from()) {
					continue
				}
				grades := p.groupGrades(group)
				mu.Lock()
				for _, grade := range grades {
					histograms[g][grade] += p.cellsPerSite()
				}
				mu.Unlock()
			}
		}
		return err
	})
	scales := make([]Scale, len(groups))
	for g, group := range groups {
		scales[g] = scaleOf(group, &histograms[g])
	}
	return scales, err
}

func scaleOf(group Group, histogram *[grades]int) Scale {
	scale := Scale{Group: group}
	for _, cells := range histogram {
		scale.Cells += cells
	}
	step, below := 0, 0
	for g, cells := range histogram {
		for ; step < len(scale.Quantiles) && 100*StepsPerPercentile*(2*below+cells) >= step*2*scale.Cells; step++ {
			scale.Quantiles[step] = grade(g).chance()
		}
		below += cells
	}
	return scale
}

// steps returns the percentile of every grade, in steps.
func (s *Scale) steps() *[grades]uint8 {
	var steps [grades]uint8
	step := 0
	for g := range steps {
		for step+1 < len(s.Quantiles) && s.Quantiles[step+1] <= grade(g).chance() {
			step++
		}
		steps[g] = uint8(step)
	}
	return &steps
}

// Ranks holds two planes for one group.
type Ranks struct {
	// Percentiles counts in steps, or is Unranked.
	Percentiles []uint8
	// Reasons holds, for the cells near the top, the position in Themes, from 1, of what raised the cell's score most.
	Reasons []uint8
}

// windowRanks is a window's Percentiles followed by its Reasons, both by Spot.
type windowRanks [2 * spotCount]uint8

const spotCount = models.Side * models.Side

// Rank places every cell on each scale, gives those at or above a percentile their reason, and emits one scale's planes at a time.
func (o *Outlook) Rank(scales []Scale, explainFrom float64, emit func(scale int, ranks Ranks)) error {
	if len(scales) == 0 {
		return nil
	}
	_, themeOf := o.model.Themes()
	r := ranker{Outlook: o, scales: scales, explainer: boost.NewExplainer(o.predictor, themeOf), lowest: uint8(explainFrom * StepsPerPercentile)}
	for i := range scales {
		r.steps = append(r.steps, scales[i].steps())
	}
	// All scales are ranked in one pass, and wait their turn compressed, so that memory does not grow with their number.
	grid := o.history.Grid
	packed := make([][]models.Packed, len(grid.Windows()))
	err := grid.EachWindow(func(w models.Window) error {
		planes, err := r.rankWindow(w)
		for i := range planes {
			packed[w.Index] = append(packed[w.Index], models.Pack(planes[i][:]))
		}
		return err
	})
	for i := 0; i < len(scales) && err == nil; i++ {
		ranks := Ranks{make([]uint8, grid.Len()), make([]uint8, grid.Len())}
		for _, w := range grid.Windows() {
			planes := packed[w.Index][i]()
			for y := range w.Height {
				copy(models.Row(ranks.Percentiles, w, y), planes[y*models.Side:])
				copy(models.Row(ranks.Reasons, w, y), planes[spotCount+y*models.Side:])
			}
		}
		emit(i, ranks)
	}
	return err
}

type ranker struct {
	*Outlook
	scales    []Scale
	steps     []*[grades]uint8
	explainer *boost.Explainer
	// lowest is the first step that gets a reason.
	lowest uint8
}

var unrankedWindow = slices.Repeat([]uint8{Unranked}, spotCount)

func (r *ranker) rankWindow(w models.Window) ([]windowRanks, error) {
	parts, err := r.window(w)
	if err != nil {
		return nil, err
	}
	planes, questions := make([]windowRanks, len(r.scales)), make([][]question, len(parts))
	for s, scale := range r.scales {
		copy(planes[s][:], unrankedWindow)
		for i := range parts {
			p := &parts[i]
			if !scale.From.Has(p.from()) {
				continue
			}
			outcomes := p.outcomesOf(scale.Group)
			for site, grade := range p.groupGrades(scale.Group) {
				step := r.steps[s][grade]
				for spot := range p.spots(site) {
					planes[s][spot] = step
				}
				if step >= r.lowest && len(outcomes) > 0 {
					questions[i] = append(questions[i], question{int32(site), int32(s), uint8(p.likeliest(site, outcomes))})
				}
			}
		}
	}
	return planes, r.explain(w, parts, questions, planes)
}
