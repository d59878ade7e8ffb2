package models

import "slices"

// Scenario is a departure from the trend. Its zero value is the trend itself.
type Scenario struct {
	Name, Title string

	// Matrix, if set, stands in for the trend. Rates then scale it, and Areas overrule both.
	Matrix *Matrix
	Rates  []RateChange
	Areas  []AreaTarget
	// Forbidden changes never show between the origin and a forecast, whichever classes they might pass through.
	Forbidden []Change

	// Protected is where nothing may change. It is nil if there is no such land.
	Protected  Mask
	Incentives []Incentive
	// Drivers replace those of the same name.
	Drivers []Driver
}

// Change is every transition from a class of one set to a different class of another.
type Change struct{ From, To ClassSet }

// Holds reports whether a transition is part of the change.
func (c Change) Holds(from, to int) bool { return from != to && c.From.Has(from) && c.To.Has(to) }

// Matrix holds the chance that a cell of each class is of each class so many Years later.
type Matrix struct {
	Years   float64
	Chances Table[float64]
}

// RateChange multiplies the amount of a change between the origin and each forecast year.
type RateChange struct {
	Change
	Times float64
}

// AreaTarget is the area that a class must have in a year.
type AreaTarget struct {
	Class, Year int
	Hectares    float64
}

// Incentive draws change towards a zone or, with Times below 1, away from it. It leaves the amount of change alone.
type Incentive struct {
	Zone  Mask
	To    ClassSet
	Times float32
}

// Forbids reports whether a transition is ruled out everywhere.
func (s *Scenario) Forbids(from, to int) bool {
	return slices.ContainsFunc(s.Forbidden, func(c Change) bool { return c.Holds(from, to) })
}

// Weighs reports whether any cell may have a Weight other than 1.
func (s *Scenario) Weighs() bool { return s.Protected != nil || s.Incentives != nil }

// Weight is what a cell's score for becoming a class is multiplied by. Zero rules the change out.
func (s *Scenario) Weight(cell, to int) float32 {
	if s.Protected.Has(cell) {
		return 0
	}
	weight := float32(1)
	for i := range s.Incentives {
		if incentive := &s.Incentives[i]; incentive.Zone.Has(cell) && incentive.To.Has(to) {
			weight *= incentive.Times
		}
	}
	return weight
}

// MaxWeight is no less than the Weight of any cell for becoming a class.
func (s *Scenario) MaxWeight(to int) float32 {
	weight := float32(1)
	for _, incentive := range s.Incentives {
		if incentive.To.Has(to) {
			weight *= max(incentive.Times, 1)
		}
	}
	return weight
}

// Open returns those of the classes for which a cell's Weight is not zero.
func (s *Scenario) Open(cell int, classes ClassSet) ClassSet {
	if s.Protected.Has(cell) {
		return ClassSet{}
	}
	for i := range s.Incentives {
		if incentive := &s.Incentives[i]; incentive.Times == 0 && incentive.Zone.Has(cell) {
			classes = classes.Without(incentive.To)
		}
	}
	return classes
}

// Replace returns the drivers with the scenario's own in place of their namesakes.
func (s *Scenario) Replace(drivers []Driver) []Driver {
	drivers = slices.Clone(drivers)
	for i, driver := range drivers {
		if j := slices.IndexFunc(s.Drivers, func(d Driver) bool { return d.Name == driver.Name }); j >= 0 {
			drivers[i] = s.Drivers[j]
		}
	}
	return drivers
}
