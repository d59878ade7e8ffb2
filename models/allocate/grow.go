package allocate

import (
	"math"
	"math/rand/v2"

	"github.com/landcast-maps/landcast/models"
)

// Patching says how change comes about in patches, each of which starts at a seed and spreads over its class.
type Patching struct {
	// Seeds ranks each transition's cells, best first.
	Seeds Lists
	// Sizes holds the sizes to draw from, in cells. A transition with none comes in single cells.
	Sizes Lists
	// A seed is drawn from the best Depth times the quota. The best share x of those gives the share x^Focus of the seeds.
	Depth int
	Focus float64
}

// Grow meets the quotas by chance, patch by patch, in time that grows with the change and not with the grid.
// Like Place, it leaves the shortfall in the quotas.
func (l *Land) Grow(quotas models.Table[int], patching Patching, random *rand.Rand) {
	drift := newDrift(l.Grid, random)
	quotas.EachChange(func(from, to, quota int) {
		seeds, sizes := patching.Seeds[from][to], patching.Sizes[from][to]
		g := grower{
			Land: l, from: uint8(from), to: uint8(to), random: random, drift: drift,
			focus: patching.Focus, likely: seeds[:min(len(seeds), patching.Depth*quota)], spare: seeds,
		}
		for quota > 0 && g.sow() {
			// Where seeds run short, patches must be larger.
			size := 1 + (quota-1)/len(g.spare)
			if len(sizes) > 0 {
				size = max(size, int(sizes[random.IntN(len(sizes))]))
			}
			quota -= g.spread(min(size, quota))
		}
		quotas[from][to] = quota
	})
}

// grower grows the patches of one transition.
type grower struct {
	*Land
	from, to uint8
	random   *rand.Rand
	drift    *drift
	focus    float64
	// likely holds the seeds to draw from, and spare those to take in order when draws fail.
	likely, spare []int32
	// rim holds the cells beside the patch, once for each of its cells that they touch.
	rim    []int
	around [8]int
}

// sow starts a patch, if a seed is left. It looks for one clear of other patches, which would merge and overstate sizes.
func (g *grower) sow() bool {
	const draws = 40
	for range min(draws, len(g.likely), len(g.spare)) {
		rank := float64(len(g.likely)) * math.Exp(-g.random.ExpFloat64()/g.focus)
		seed := int(g.likely[min(int(rank), len(g.likely)-1)])
		if g.random.Float64() < g.drift.favour(seed) && g.Free(seed) && g.clear(seed) {
			g.rim = append(g.rim[:0], seed)
			return true
		}
	}
	for ; len(g.spare) > 0; g.spare = g.spare[1:] {
		if seed := int(g.spare[0]); g.Free(seed) {
			g.rim = append(g.rim[:0], seed)
			return true
		}
	}
	return false
}

func (g *grower) clear(seed int) bool {
	for _, cell := range g.neighbours(seed) {
		if g.Cover[cell] != g.Origin[cell] {
			return false
		}
	}
	return true
}

// spread grows the patch to a size, or as far as it can, and returns the size that it reached.
func (g *grower) spread(size int) (grown int) {
	for grown < size && len(g.rim) > 0 {
		cell := g.takeFromRim()
		if !g.Free(cell) {
			continue
		}
		g.Cover[cell] = g.to
		grown++
		for _, next := range g.neighbours(cell) {
			if g.Origin[next] == g.from && g.Cover[next] == g.from && g.Scenario.Weight(next, int(g.to)) > 0 {
				g.rim = append(g.rim, next)
			}
		}
	}
	return grown
}

// takeFromRim draws two cells and takes the one with more appeal, so that patches hug the land that they become.
func (g *grower) takeFromRim() int {
	i, rival := g.random.IntN(len(g.rim)), g.random.IntN(len(g.rim))
	if i != rival && g.Free(g.rim[i]) && g.appeal(g.rim[rival]) > g.appeal(g.rim[i]) {
		i = rival
	}
	cell, last := g.rim[i], len(g.rim)-1
	g.rim[i], g.rim = g.rim[last], g.rim[:last]
	return cell
}

func (g *grower) appeal(cell int) float32 {
	alike := 1
	for _, next := range g.neighbours(cell) {
		if g.Origin[next] == g.to {
			alike++
		}
	}
	return float32(alike) * g.Scenario.Weight(cell, int(g.to))
}

// neighbours lists the cells that touch a cell. The list holds until the next call.
func (g *grower) neighbours(cell int) []int {
	width, cells := g.Grid.Width, g.around[:0]
	x, y := cell%width, cell/width
	if x > 0 && x < width-1 && y > 0 && y < g.Grid.Height-1 {
		above, below := cell-width, cell+width
		return append(cells, above-1, above, above+1, cell-1, cell+1, below-1, below, below+1)
	}
	for row := max(y-1, 0); row <= min(y+1, g.Grid.Height-1); row++ {
		for column := max(x-1, 0); column <= min(x+1, width-1); column++ {
			if row != y || column != x {
				cells = append(cells, row*width+column)
			}
		}
	}
	return cells
}
