package models

import (
	"regexp"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Plane is a grid of numbers that is read a window at a time, from any number of goroutines.
type Plane interface {
	// Read fills dst, which is indexed by Spot. NaN means no data.
	Read(w Window, dst *[Side * Side]float32) error
}

// Values is a Plane that is held in memory, row by row.
type Values []float32

// Read implements Plane.
func (v Values) Read(w Window, dst *[Side * Side]float32) error {
	for y := range w.Height {
		copy(dst[y*Side:], Row(v, w, y))
	}
	return nil
}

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
