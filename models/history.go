package models

import (
	"regexp"
	"slices"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Map is the land cover of one year, as class numbers. Its planes are shared and never written to.
type Map struct {
	Year int
	// Cells is clipped to the region. Areas, demand, training and scores use it.
	Cells []uint8
	// Context also holds the land around the boundary, which only features look at.
	Context []uint8
	// Revisions lists the cells that were corrected in the light of later maps.
	Revisions []Revision
}

// GapFill says where a cell with no data takes its class from, for display and for a forecast's start.
type GapFill string

// The ways to fill gaps.
const (
	FillPrevious GapFill = "previous"
	FillLatest   GapFill = "latest"
	FillNone     GapFill = "none"
)

// Zones divides a region into named districts.
type Zones struct {
	Names []string
	// Cells holds a position in Names counted from 1, or 0 outside every zone. It is nil without zones.
	Cells []uint16
}

// Plane is a grid of numbers that is read a window at a time, from any number of goroutines.
type Plane interface {
	// Read fills dst, which is indexed by Spot. NaN means no data.
	Read(w Window, dst *[Side * Side]float32) error
}

// Shelf keeps numbers out of memory, and returns the function that fetches them. Any goroutine may call either.
type Shelf func(values []uint16) (fetch func() ([]uint16, error), err error)

// DriverKind says what a driver's numbers mean.
type DriverKind string

// The kinds of driver.
const (
	Quantity   DriverKind = "quantity"
	Elevation  DriverKind = "elevation"  // metres
	Slope      DriverKind = "slope"      // degrees
	Aspect     DriverKind = "aspect"     // one component of the unit downhill vector
	Distance   DriverKind = "distance"   // metres
	Category   DriverKind = "category"   // codes with no order
	Population DriverKind = "population" // people in the cell
)

// Driver is one plane of numbers that may explain change.
type Driver struct {
	Name string
	Kind DriverKind
	// Year is the first year in which the values were known, or 0 if they always hold.
	Year int
	Plane
}

// History is all that a model may know: a region up to its origin, the year of the newest map.
type History struct {
	Grid   Grid
	Legend Legend
	// Maps holds what was observed, oldest first, with gaps left open.
	Maps    []Map
	Drivers []Driver
	Zones   Zones
	Fill    GapFill
	// BuiltReverts allows built land to become anything else.
	BuiltReverts bool
	// Shelf is where a model may put what it will need again. Without one, that stays in memory.
	Shelf Shelf
}

// Newest returns the map at the origin.
func (h History) Newest() Map { return h.Maps[len(h.Maps)-1] }

// Origin is the year that forecasts start from.
func (h History) Origin() int { return h.Newest().Year }

// Until returns the history as it was known in the given year.
func (h History) Until(year int) History {
	h.Maps = slices.DeleteFunc(slices.Clone(h.Maps), func(m Map) bool { return m.Year > year })
	h.Drivers = slices.DeleteFunc(slices.Clone(h.Drivers), func(d Driver) bool { return d.Year > year })
	return h
}

// HoldOut returns the history without its newest map, and that map.
func (h History) HoldOut() (History, Map) {
	return h.Until(h.Maps[len(h.Maps)-2].Year), h.Newest()
}

// CurrentDrivers returns the newest version of each driver that was known at the origin.
func (h History) CurrentDrivers() []Driver {
	var current []Driver
	for _, driver := range h.Drivers {
		if driver.Year > h.Origin() {
			continue
		}
		i := slices.IndexFunc(current, func(d Driver) bool { return d.Name == driver.Name })
		if i < 0 {
			current = append(current, driver)
		} else if driver.Year > current[i].Year {
			current[i] = driver
		}
	}
	return current
}

// Start returns the map that forecasts start from: the newest, with its gaps filled.
func (h History) Start() Map { return h.Filled(len(h.Maps) - 1) }

// Filled returns Maps[i] with its gaps filled. A filled cell must never be learnt from or scored.
func (h History) Filled(i int) Map {
	m := h.Maps[i]
	donors := h.Maps[:i]
	switch h.Fill {
	case FillLatest:
		donors = h.Maps
	case FillNone:
		return m
	}
	unclipped := &m.Cells[0] == &m.Context[0]
	m.Cells = fillGaps(m.Cells, donors, func(m Map) []uint8 { return m.Cells })
	if unclipped {
		m.Context = m.Cells
	} else {
		m.Context = fillGaps(m.Context, donors, func(m Map) []uint8 { return m.Context })
	}
	return m
}

// fillGaps takes each gap's class from the last donor that has one. It copies cells only if it fills any.
func fillGaps(cells []uint8, donors []Map, plane func(Map) []uint8) []uint8 {
	copied := false
	for _, donor := range slices.Backward(donors) {
		from := plane(donor)[:len(cells)]
		for i := range from {
			if cells[i] != 0 || from[i] == 0 {
				continue
			}
			if !copied {
				cells, copied = slices.Clone(cells), true
			}
			cells[i] = from[i]
		}
	}
	return cells
}

var bandSuffix = regexp.MustCompile(` band \d+$`)

// Title says in a planner's words what a driver measures. The bands of an embedding share one title.
func (d Driver) Title() string {
	switch d.Kind {
	case Slope:
		return "Slope"
	case Aspect:
		return "Aspect"
	case Distance:
		return "Distance to " + d.Name
	default:
		return cases.Title(language.Und, cases.NoLower).String(bandSuffix.ReplaceAllString(d.Name, ""))
	}
}
