package markov

import (
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/features"
)

// Neighbourhood is a distance-weighted window: a blend of three nested squares, so that near cells count most.
// A cell with none of a class in its middle square is remote from that class, whatever the outer square holds.
type Neighbourhood struct {
	Sides   [3]int     `json:"sides"`
	Weights [3]float32 `json:"weights"`
}

// middle is the position of that square. It reaches no further than blockSide.
const middle = 1

// remote is the score of a remote cell. It is not zero, so that incentives rank such cells too.
const remote = 1e-6

// scorer scores the land as it is now. Most land is far from most classes, and is looked at only if the rest will not do.
func (n Neighbourhood) scorer(land *allocate.Land) allocate.Scorer {
	scene := &features.Scene{Grid: land.Grid, Now: land.Cover}
	blocks := survey(land.Grid, land.Cover)
	return func(w models.Window, offers *allocate.Offers) error {
		s := sweeps.Get().(*sweep)
		defer sweeps.Put(s)
		s.land, s.window, s.offers, s.nearOnly = land, w, offers, offers.Defer()
		blocks.each(w, s.sortBlock)
		s.offerNear(scene, n)
		s.land, s.offers = nil, nil
		return nil
	}
}

// sweep makes one window's offers.
type sweep struct {
	land     *allocate.Land
	window   models.Window
	offers   *allocate.Offers
	nearOnly bool
	// near lists, by target, the free cells that may not be remote from it.
	near           [models.MaxClasses + 1][]models.Spot
	inBlock        []models.Spot
	scores, shares [models.Side * models.Side]float32
}

var sweeps = sync.Pool{New: func() any { return new(sweep) }}

// sortBlock lists a block's free cells under the targets that are near it, and offers them as remote for the others.
func (s *sweep) sortBlock(b block) {
	for from := range b.eachClass {
		var spots []models.Spot
		for _, to := range s.offers.Targets(from) {
			near := b.near.Has(to)
			if !near && (s.nearOnly || s.offers.Floor(from, to) > remote) {
				continue
			}
			if spots == nil {
				spots = s.freeIn(b, from)
			}
			if near {
				s.near[to] = append(s.near[to], spots...)
			} else {
				s.offers.OfferAll(s.window, spots, from, to, remote)
			}
		}
	}
}

func (s *sweep) freeIn(b block, class int) []models.Spot {
	spots := s.inBlock[:0]
	for y := b.y; y < min(b.y+blockSide, s.window.Height); y++ {
		origin, cover := models.Row(s.land.Origin, s.window, y), models.Row(s.land.Cover, s.window, y)
		for x := b.x; x < min(b.x+blockSide, len(origin)); x++ {
			if int(origin[x]) == class && int(cover[x]) == class {
				spots = append(spots, models.SpotAt(x, y))
			}
		}
	}
	s.inBlock = spots
	return spots
}

// offerNear scores the cells that sortBlock listed, and empties the lists.
func (s *sweep) offerNear(scene *features.Scene, n Neighbourhood) {
	var view *features.View
	for to, spots := range s.near {
		if len(spots) == 0 {
			continue
		}
		if view == nil {
			view = scene.View(s.window)
		}
		s.offer(view, n, to, spots)
		s.near[to] = spots[:0]
	}
	if view != nil {
		view.Close()
	}
}

func (s *sweep) offer(view *features.View, n Neighbourhood, to int, spots []models.Spot) {
	target, near := features.Subject{Is: models.Classes(to)}, spots[:0]
	view.Shares(target, n.Sides[middle], spots, s.shares[:])
	for i, spot := range spots {
		if s.shares[i] > 0 {
			s.scores[len(near)] = remote + n.Weights[middle]*s.shares[i]
			near = append(near, spot)
		} else if !s.nearOnly {
			s.offers.Offer(s.window.Cell(spot), to, remote)
		}
	}
	for _, ring := range [...]int{middle - 1, middle + 1} {
		view.Shares(target, n.Sides[ring], near, s.shares[:])
		for i := range near {
			s.scores[i] += n.Weights[ring] * s.shares[i]
		}
	}
	for i, spot := range near {
		s.offers.Offer(s.window.Cell(spot), to, s.scores[i])
	}
}
