package models

import "math"

// Forecast is a model's map of a year after the origin. The receiver may keep its planes.
type Forecast struct {
	Year int
	// Cells holds class numbers, clipped to the region.
	Cells []uint8
	// Uncertainty runs from 0 (sure) to MaxUncertainty. It is nil if the model gives none.
	Uncertainty []uint8
	// Shortfall counts the cells that demand asked for and that found no place.
	Shortfall Table[int]
	// Ensemble is nil if the model ran none.
	Ensemble *Ensemble
}

// Ensemble holds other ways in which a forecast year might turn out.
type Ensemble struct {
	// Gains holds the net hectares that each class has gained since the origin, by run, zone and class number.
	// Zone 0 is the whole region.
	Gains [][][]float64
	// Typical is the map of the run with the middling demand.
	Typical []uint8
}

// In a plane of uncertainty, MaxUncertainty stands for 1, and NoUncertainty for no data.
const (
	MaxUncertainty = 250
	NoUncertainty  = math.MaxUint8
)

// Certain returns a plane of uncertainty that is 0 wherever a map has data.
func Certain(cells []uint8) []uint8 {
	uncertainty := make([]uint8, len(cells))
	for cell, class := range cells {
		if class == 0 {
			uncertainty[cell] = NoUncertainty
		}
	}
	return uncertainty
}

// Forecaster is a model that has been fitted to a history. A backtest is the same call on a model fitted to a shorter one.
type Forecaster interface {
	// Forecast emits a map for each of the years, which ascend and lie after the origin.
	Forecast(years []int, scenario Scenario, emit func(Forecast) error) error
}
