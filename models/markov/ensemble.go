package markov

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/patches"
)

// Runs is the size of the ensemble. It divides models.MaxUncertainty.
const Runs = 25

// seedDepth is how far down the ranking a patch may start, as a multiple of its transition's quota.
const seedDepth = 16

// patchSizes lists the sizes in which each transition came in the last interval.
func patchSizes(h models.History) allocate.Lists {
	before, after := h.Previous().Cells(), h.Newest().Cells()
	sizes, parts := allocate.NewLists(len(h.Legend)), map[[2]uint8]int32{}
	for _, patch := range ChangedPatches(h.Grid, before, after) {
		clear(parts)
		patch.Each(func(cell int) { parts[[2]uint8{before[cell], after[cell]}]++ })
		for change, cells := range parts {
			sizes[change[0]][change[1]] = append(sizes[change[0]][change[1]], cells)
		}
	}
	return sizes
}

// ChangedPatches finds the patches of the cells that are valid on both maps, and differ.
func ChangedPatches(grid models.Grid, before, after []uint8) []patches.Patch {
	changed := make([]uint8, len(before))
	models.EachDifference(before, after, func(cell int) { changed[cell] = min(before[cell], after[cell], 1) })
	return patches.Find(grid, changed, models.Classes(1))
}

// ensemble holds the runs of one plan. Each has its own demand, and grows it in patches.
type ensemble struct {
	plan     *demand.Plan
	zones    models.Zones
	patching allocate.Patching
	factors  []models.Table[float64]
}

func (m *Model) newEnsemble(plan *demand.Plan, years []int) (e *ensemble, err error) {
	e = &ensemble{plan, m.History.Zones, allocate.Patching{Sizes: m.PatchSizes, Depth: seedDepth, Focus: m.Focus}, plan.Trend.Factors(Runs)}
	land := &allocate.Land{Grid: plan.Grid, Origin: plan.Start.Cells, Cover: plan.Start.Context, Scenario: plan.Scenario}
	least, most := seedCounts(plan, years)
	e.patching.Seeds, err = land.Rank(least, most, m.Neighbourhood.scorer(land))
	return e, err
}

// seedCounts says how many cells to rank for each transition. Where much land changes, memory limits the depth.
func seedCounts(plan *demand.Plan, years []int) (least, most models.Table[int]) {
	const spare, smallestBudget = 200, 2 << 20
	least, most = models.NewTable[int](len(plan.Legend)), models.NewTable[int](len(plan.Legend))
	for _, quotas := range plan.Schedule(years) {
		depth := min(max(max(plan.Grid.Len()/4, smallestBudget)/max(quotas.Changed(), 1), 1), seedDepth)
		for from, row := range quotas {
			for to, quota := range row {
				least[from][to] = max(least[from][to], min(depth, 2)*quota)
				most[from][to] = max(most[from][to], depth*quota+min(quota, 1)*spare)
			}
		}
	}
	return least, most
}

// assess runs the ensemble to a forecast's year, and sets its uncertainty to the share of the runs that disagree with it.
func (e *ensemble) assess(f *models.Forecast) {
	f.Uncertainty, f.Ensemble = models.Certain(f.Cells), &models.Ensemble{Gains: make([][][]float64, Runs)}
	var mu sync.Mutex
	var group sync.WaitGroup
	// Each worker holds a whole map, so there are few.
	workers := min(runtime.GOMAXPROCS(0), 4)
	for worker := range workers {
		group.Go(func() {
			cells := make([]uint8, len(f.Cells))
			for run := worker; run < Runs; run += workers {
				f.Ensemble.Gains[run] = e.run(run, f.Year, cells)
				if run == Runs/2 {
					f.Ensemble.Typical = slices.Clone(cells)
				}
				mu.Lock()
				models.EachDifference(cells, f.Cells, func(cell int) { f.Uncertainty[cell] += models.MaxUncertainty / Runs })
				mu.Unlock()
			}
		})
	}
	group.Wait()
}

// run draws one run's map of a year into cells, and returns the net hectares that each class gains, by zone.
func (e *ensemble) run(run, year int, cells []uint8) [][]float64 {
	origin := e.plan.Start.Cells
	copy(cells, origin)
	land := &allocate.Land{Grid: e.plan.Grid, Origin: origin, Cover: cells, Scenario: e.plan.Scenario}
	land.Grow(e.plan.Varied(e.factors[run]).Quotas(float64(year)), e.patching, rand.New(rand.NewPCG(uint64(run), 1)))

	gains := make([][]float64, len(e.zones.Names)+1)
	for zone := range gains {
		gains[zone] = make([]float64, len(e.plan.Legend)+1)
	}
	models.EachDifference(origin, cells, func(cell int) {
		hectares := e.plan.Grid.Hectares(cell)
		for _, zone := range e.zones.Holding(cell) {
			gains[zone][origin[cell]] -= hectares
			gains[zone][cells[cell]] += hectares
		}
	})
	return gains
}
