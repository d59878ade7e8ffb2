// Package allocate says where land changes: it places each transition's quota on the cells that score best for it.
package allocate

import (
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Scorer offers the free cells of a window. It runs on many windows at once, and may be asked for a window again.
type Scorer func(models.Window, *Offers) error

// Lists holds a list of numbers for each transition, as lists[from][to].
type Lists [][][]int32

// NewLists returns empty lists for a legend of the given length.
func NewLists(classes int) Lists {
	lists := make(Lists, classes+1)
	for from := range lists {
		lists[from] = make([][]int32, classes+1)
	}
	return lists
}

// Land is a map that is being changed.
type Land struct {
	Grid models.Grid
	// Origin is the starting map, clipped to the region. Cover is the present one, with the land around it.
	Origin, Cover []uint8
	Scenario      models.Scenario

	// placed lists the cells that Place has given each transition, in the order in which it chose them.
	placed Lists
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

// Place changes cells, best score first, until each quota off the diagonal is met or has no offer left.
// It counts the quotas down, so what remains in them is the shortfall.
func (l *Land) Place(quotas models.Table[int], score Scorer) error {
	if l.placed == nil {
		l.placed = NewLists(len(quotas) - 1)
	}
	for first := true; quotas.Changed() > 0; first = false {
		m := l.openMarket(shortlistSizes(quotas), first)
		if err := m.gather(score); err != nil {
			return err
		}
		again := m.deferred.Load()
		for from, targets := range m.targets {
			l.settle(m.lists[from], targets, quotas[from], l.placed[from])
			// A quota that is still open, although offers for it were dropped, calls for another round.
			again = again || slices.ContainsFunc(targets, func(to int) bool { return quotas[from][to] > 0 && m.lists[from][to].floor > 0 })
		}
		if !again {
			break
		}
	}
	return nil
}

// shortlistSizes says how many offers to keep for each transition, so that one round is nearly always enough.
func shortlistSizes(quotas models.Table[int]) models.Table[int] {
	const budget = 6 << 20
	sizes, transitions := models.NewTable[int](len(quotas)-1), 0
	quotas.EachChange(func(_, _, _ int) { transitions++ })
	quotas.EachChange(func(from, to, quota int) {
		// At worst, the class's other transitions take all the cells that this one would like best.
		sizes[from][to] = min(quotas.Lost(from), max(2*quota, budget/transitions))
	})
	return sizes
}

// settle takes the offers for one start class in descending order.
func (l *Land) settle(lists []shortlist, targets, quotas []int, placed [][]int32) {
	for {
		var best key
		winner := 0
		for _, to := range targets {
			if keys := lists[to].keys; quotas[to] > 0 && len(keys) > 0 && (winner == 0 || keys[len(keys)-1] > best) {
				winner, best = to, keys[len(keys)-1]
			}
		}
		if winner == 0 {
			return
		}
		lists[winner].keys = lists[winner].keys[:len(lists[winner].keys)-1]
		if cell := cellOf(best, winner); l.Free(cell) {
			l.Cover[cell], placed[winner] = uint8(winner), append(placed[winner], int32(cell))
			quotas[winner]--
		}
	}
}

// Rank lists each transition's best free cells, best first, up to the number that most gives for it.
// It takes cells that the scorer would defer only as far as a list needs them to be as long as least.
func (l *Land) Rank(least, most models.Table[int], score Scorer) (Lists, error) {
	ranked, short := NewLists(len(most)-1), models.NewTable[int](len(most)-1)
	if err := l.rankInto(ranked, l.openMarket(most, true), score); err != nil {
		return nil, err
	}
	least.EachChange(func(from, to, cells int) {
		if len(ranked[from][to]) < cells {
			short[from][to] = cells
		}
	})
	if short.Changed() == 0 {
		return ranked, nil
	}
	return ranked, l.rankInto(ranked, l.openMarket(short, false), score)
}

func (l *Land) rankInto(ranked Lists, m *market, score Scorer) error {
	if err := m.gather(score); err != nil {
		return err
	}
	for from, targets := range m.targets {
		for _, to := range targets {
			keys := m.lists[from][to].keys
			ranked[from][to] = make([]int32, len(keys))
			for i, k := range keys {
				ranked[from][to][len(keys)-1-i] = int32(cellOf(k, to))
			}
		}
	}
	return nil
}
