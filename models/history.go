package models

import (
	"slices"
)

// Shelf keeps numbers out of memory, and returns the function that fetches them. Any goroutine may call either.
type Shelf func(values []uint16) (fetch func() ([]uint16, error), err error)

// History is all that a model may know: a region up to its origin, the year of the newest map.
type History struct {
	Grid   Grid
	Legend Legend
	// Inside marks the land within the boundary. It is nil without one.
	Inside Mask
	// Maps holds what was observed, oldest first, with gaps left open. Add extends it.
	Maps    []Observed
	Drivers []Driver
	Zones   Zones
	Fill    GapFill
	// BuiltReverts allows built land to become anything else.
	BuiltReverts bool
	// Shelf is where a model may put what it will need again. Without one, that stays in memory.
	Shelf Shelf
}

// Newest returns the map at the origin.
func (h History) Newest() Observed { return h.Maps[len(h.Maps)-1] }

// Previous returns the map before the newest.
func (h History) Previous() Observed { return h.Maps[len(h.Maps)-2] }

// Origin is the year that forecasts start from.
func (h History) Origin() int { return h.Newest().Year }

// Until returns the history as it was known in the given year.
func (h History) Until(year int) History {
	h.Maps = slices.DeleteFunc(slices.Clone(h.Maps), func(m Observed) bool { return m.Year > year })
	h.Drivers = slices.DeleteFunc(slices.Clone(h.Drivers), func(d Driver) bool { return d.Year > year })
	return h
}

// HoldOut returns the history without its newest map, and that map.
func (h History) HoldOut() (History, Observed) {
	return h.Until(h.Previous().Year), h.Newest()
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
