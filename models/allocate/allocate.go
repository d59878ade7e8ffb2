// Package allocate says where land changes: it places each transition's quota on the cells that score best for it.
package allocate

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Scorer offers the free cells of a window. It runs on many windows at once, and may be asked for a window again.
type Scorer func(models.Window, *Offers) error

// Land is a map that is being changed.
type Land struct {
	Grid models.Grid
	// Origin is the starting map, clipped to the region. Cover is the present one, with the land around it.
	Origin, Cover []uint8
	Scenario      models.Scenario
	// Seed breaks ties.
	Seed uint32
}

// Free reports whether a cell may still change. None changes twice.
func (l *Land) Free(cell int) bool { return l.Origin[cell] != 0 && l.Cover[cell] == l.Origin[cell] }

// FreeSpots lists a window's free cells by class, reusing the slices in spots.
func (l *Land) FreeSpots(w models.Window, spots *[256][]models.Spot) {
	for class := range spots {
		spots[class] = spots[class][:0]
	}
	for y := range w.Height {
		cover := models.Row(l.Cover, w, y)
		for x, class := range models.Row(l.Origin, w, y) {
			if class != 0 && cover[x] == class {
				spots[class] = append(spots[class], models.SpotAt(x, y))
			}
		}
	}
}

// Clipped returns a copy of the present map, clipped to the region.
func (l *Land) Clipped() []uint8 {
	cells := slices.Clone(l.Cover)
	for i, class := range l.Origin {
		if class == 0 {
			cells[i] = 0
		}
	}
	return cells
}

// offerBudget is about how many offers are shortlisted at once, unless the quotas themselves need more.
const offerBudget = 6 << 20

// Place changes cells, best score first, until each quota off the diagonal is met or has no offer left.
// It counts the quotas down, so what remains in them is the shortfall.
func (l *Land) Place(quotas models.Table[int], score Scorer) error {
	for quotas.Changed() > 0 {
		m := l.openMarket(quotas)
		if err := l.Grid.EachWindow(func(w models.Window) error { return m.collect(w, score) }); err != nil {
			return err
		}
		again := make([]bool, len(quotas))
		err := models.Parallel(len(quotas), func(from int) error {
			again[from] = l.settle(m.lists[from], m.targets[from], quotas[from])
			return nil
		})
		if err != nil || !slices.Contains(again, true) {
			return err
		}
	}
	return nil
}

func (l *Land) openMarket(quotas models.Table[int]) *market {
	m := &market{land: l, lists: make([][]shortlist, len(quotas)), targets: make([][]int, len(quotas))}
	transitions := 0
	for from, row := range quotas {
		for to, quota := range row {
			if quota > 0 && to != from {
				m.targets[from] = append(m.targets[from], to)
				transitions++
			}
		}
	}
	for from, targets := range m.targets {
		m.lists[from] = make([]shortlist, len(quotas))
		for _, to := range targets {
			// At worst, the class's other transitions take all the cells that this one would like best.
			m.lists[from][to].size = min(quotas.Lost(from), max(2*quotas[from][to], offerBudget/transitions))
		}
	}
	return m
}

// settle takes the offers for one start class in descending order. It reports whether a quota is still open
// although offers for it were dropped, which calls for another round.
func (l *Land) settle(lists []shortlist, targets, quotas []int) (again bool) {
	for _, to := range targets {
		lists[to].trim()
		slices.Sort(lists[to].keys)
	}
	for {
		var best key
		winner := 0
		for _, to := range targets {
			if keys := lists[to].keys; quotas[to] > 0 && len(keys) > 0 && (winner == 0 || keys[len(keys)-1] > best) {
				winner, best = to, keys[len(keys)-1]
			}
		}
		if winner == 0 {
			return slices.ContainsFunc(targets, func(to int) bool { return quotas[to] > 0 && lists[to].floor > 0 })
		}
		lists[winner].keys = lists[winner].keys[:len(lists[winner].keys)-1]
		if cell := models.Unhash(uint32(best), l.Seed); l.Free(cell) {
			l.Cover[cell] = uint8(winner)
			quotas[winner]--
		}
	}
}
