package models

import "slices"

// Scenario is a departure from the trend. Its zero value is the trend itself.
type Scenario struct {
	Name string
	// Protected is not zero where nothing may change. It is nil if there is no such land.
	Protected []uint8
	// Drivers replace those of the same name.
	Drivers []Driver
}

// Weight is what a cell's score for becoming a class is multiplied by. Zero rules the change out.
func (s *Scenario) Weight(cell, _ int) float32 {
	if s.Protected != nil && s.Protected[cell] != 0 {
		return 0
	}
	return 1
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
