package allocate

import (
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
		g := grower{from: uint8(from), to: uint8(to), sower: sower{
			Land: l, random: random, drift: drift, focus: patching.Focus, likely: seeds[:min(len(seeds), patching.Depth*quota)], spare: seeds,
		}}
		for quota > 0 {
			seed, ok := g.sow()
			if !ok {
				break
			}
			// Where seeds run short, patches must be larger.
			size := 1 + (quota-1)/len(g.spare)
			if len(sizes) > 0 {
				size = max(size, int(sizes[random.IntN(len(sizes))]))
			}
			quota -= g.spread(seed, min(size, quota))
		}
		quotas[from][to] = quota
	})
}

// grower grows the patches of one transition.
type grower struct {
	sower
	from, to uint8
	// rim holds the cells beside the patch, once for each of its cells that they touch.
	rim []int
}

// spread grows a patch to a size, or as far as it can, and returns the size that it reached.
func (g *grower) spread(seed, size int) (grown int) {
	g.rim = append(g.rim[:0], seed)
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
