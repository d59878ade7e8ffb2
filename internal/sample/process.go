package sample

import (
	"math"
	"slices"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/features"
)

// site is all that decides what becomes of a cell.
type site struct {
	// road is a distance, as a share of the grid's width. slope is in degrees.
	road, slope, appeal float64
	// farmland and built are shares of the land around.
	farmland, built float64
}

// The log-odds of each change over five years.

func (s site) building() float64 {
	return -5.5 + s.appeal + 5*math.Sqrt(s.built) - 20*s.road - 0.12*s.slope
}
func (s site) clearing() float64   { return -1.2 + 4*s.farmland - 34*s.road - 0.14*s.slope }
func (s site) ploughing() float64  { return -1.7 - 25*s.road - 0.2*s.slope }
func (s site) abandoning() float64 { return -4.2 + 20*s.road + 0.12*s.slope }
func (s site) regrowing() float64  { return -2.2 - 3*s.farmland + 6*min(s.road, 0.1) }

func happens(logOdds, draw float64) bool { return draw*(1+math.Exp(-logOdds)) < 1 }

// settle puts the first towns, farms and hamlets on the wild land.
func (s *Island) settle(wild []uint8) []uint8 {
	s.Appeal = plane(s, func(_ int, p orb.Point) float32 { return float32(2.5 * math.Tanh(4*s.noise(appeal, p, 4, 1))) })
	return plane(s, func(cell int, p orb.Point) uint8 {
		if wild[cell] != Forest {
			return wild[cell]
		}
		town, road, slope, parcel := s.townSpan(p), s.span(s.roadMetres[cell]), float64(s.slope[cell]), int(s.parcels[cell])
		switch {
		case happens(6.5-330*town-170*road+5*s.noise(scrub+1, p, 40, 2), (s.draw(building, cell)+s.draw(building, parcel))/2):
			return Town
		case !happens(5-36*town-60*road-0.3*slope, s.draw(farming, parcel)):
			return Forest
		case happens(-2+10*s.noise(hamlets, p, 20, 2)-20*road-0.12*slope, s.draw(hamlets, cell)):
			return Town
		case happens(2.2-30*town-25*road-0.2*slope, s.draw(choice, parcel)):
			return Cropland
		}
		return Pasture
	})
}

// step returns the map of a year, given that of five years before.
func (s *Island) step(before []uint8, year int) []uint8 {
	after, scene := slices.Clone(before), features.Scene{Grid: s.History.Grid, Now: before}
	_ = scene.Grid.EachWindow(func(w models.Window) error { // no visit fails
		var spots []models.Spot
		for y := range w.Height {
			for x, class := range models.Row(before, w, y) {
				if class == Forest || class == Pasture || class == Cropland {
					spots = append(spots, models.SpotAt(x, y))
				}
			}
		}
		view := scene.View(w)
		defer view.Close()
		farmland, built := make([]float32, len(spots)), make([]float32, len(spots))
		view.Shares(features.Subject{Is: models.Classes(Pasture, Cropland)}, 15, spots, farmland)
		view.Shares(features.Subject{Is: models.Classes(Town)}, 5, spots, built)
		for i, spot := range spots {
			cell := w.Cell(spot)
			at := site{road: s.span(s.roadMetres[cell]), slope: float64(s.slope[cell]), farmland: float64(farmland[i]), built: float64(built[i])}
			if year > years[0] { // or the first map would give the appeal away
				at.appeal = float64(s.Appeal[cell])
			}
			after[cell] = s.next(before[cell], at, cell, stream(year))
		}
		return nil
	})
	return after
}

// next draws a cell's class. Houses go up a cell at a time, while a field's cells share one draw.
func (s *Island) next(class uint8, at site, cell int, year stream) uint8 {
	parcel := int(s.parcels[cell])
	draw := s.draw(farming+year, parcel)
	switch {
	case class != Forest && happens(at.building(), s.draw(building+year, cell)):
		return Town
	case class == Forest && happens(at.clearing(), draw):
		if happens(at.ploughing()+1, s.draw(choice+year, parcel)) {
			return Cropland
		}
		return Pasture
	case class == Pasture && happens(at.ploughing(), draw):
		return Cropland
	case class == Pasture && happens(at.regrowing(), 1-draw):
		return Forest
	case class == Cropland && happens(at.abandoning(), draw):
		return Pasture
	}
	return class
}
