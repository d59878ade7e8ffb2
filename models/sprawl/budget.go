package sprawl

import (
	"math"

	"github.com/landcast-maps/landcast/models/gp"
)

// Range is a number of hectares, with the 10 % and 90 % points of what it may turn out to be.
type Range struct {
	Low     float64 `json:"low"`
	Central float64 `json:"central"`
	High    float64 `json:"high"`
}

// Holds reports whether an area lies in the range.
func (r Range) Holds(hectares float64) bool { return r.Low <= hectares && hectares <= r.High }

// Budget is the land that is newly built on by some year.
type Budget struct {
	Region Range   `json:"region"`
	ByZone []Range `json:"by_zone,omitempty"`
}

// account sums a forecast over an area.
type account struct {
	// cells and hectares are expected to be built on, out of so much room.
	cells, hectares, room float64
	// swing is the change in hectares if the field were one standard deviation higher all over the area.
	swing float64
}

// ledger keeps an account for the land outside every zone, and then for each zone.
type ledger []account

func (a *account) add(b account) {
	*a = account{a.cells + b.cells, a.hectares + b.hectares, a.room + b.room, a.swing + b.swing}
}

// budget closes the accounts, given the spread of the logarithm of demand. It also returns the cells expected in all.
func (l ledger) budget(demandSpread, patchCells float64) (b Budget, cells float64) {
	var region account
	for _, a := range l {
		region.add(a)
	}
	for _, a := range l[1:] {
		b.ByZone = append(b.ByZone, a.within(region, demandSpread, patchCells))
	}
	b.Region = region.within(region, demandSpread, patchCells)
	return b, region.cells
}

// within is the account's log-normal range. It has three doubts: about demand, about the field, which only moves growth
// between this area and the rest of the region, and the luck of where single patches fall.
func (a account) within(region account, demandSpread, patchCells float64) Range {
	if a.hectares == 0 {
		return Range{}
	}
	field := a.swing / a.hectares * (1 - a.hectares/region.hectares)
	spread := math.Sqrt(demandSpread*demandSpread + field*field + math.Log1p(patchCells/a.cells))
	reach := math.Exp(gp.Probit(0.9) * spread)
	r := Range{a.hectares / reach, a.hectares, min(a.hectares*reach, a.room)}
	if math.Exp(-a.cells/patchCells) > 0.1 {
		r.Low = 0 // there may well be no patch at all
	}
	return r
}
