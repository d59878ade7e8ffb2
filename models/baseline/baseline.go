// Package baseline holds the naive rules that every model is backtested beside.
package baseline

import (
	"math"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/allocate"
	"github.com/landcast-maps/landcast/models/demand"
)

// NoChange forecasts that the map at the origin stays as it is.
type NoChange struct{ History models.History }

// Forecast implements models.Forecaster.
func (n NoChange) Forecast(years []int, _ models.Scenario, emit func(models.Forecast) error) error {
	cells := n.History.Start().Cells
	for _, year := range years {
		if err := emit(models.Forecast{Year: year, Cells: cells}); err != nil {
			return err
		}
	}
	return nil
}

// Rule places the trend's demand by a score that is the same throughout each square block of cells.
type Rule struct {
	history models.History
	trend   demand.Trend
	// rates holds each transition's score by block. It is nil where all blocks score alike.
	rates   [][][]float32
	columns int
}

// blockSide divides models.Side, so that no block straddles two windows.
const blockSide = 32

// Random places change anywhere, by chance.
func Random(h models.History, trend demand.Trend) *Rule { return &Rule{history: h, trend: trend} }

// BlockMarkov places change in the blocks where it was most frequent in the last interval.
func BlockMarkov(h models.History, trend demand.Trend) *Rule {
	// A block's rate is shrunk towards the region's, as if it had this many more cells that changed at that rate.
	const prior = 20
	before, after := h.Previous().Cells(), h.Newest().Cells()
	r := &Rule{history: h, trend: trend, columns: (h.Grid.Width + blockSide - 1) / blockSide}
	region := models.CrossTabulate(before, after, len(h.Legend))
	r.rates = make([][][]float32, len(region))
	for from, row := range region {
		r.rates[from] = make([][]float32, len(region))
		for to, cells := range row {
			if cells > 0 || to == from {
				r.rates[from][to] = make([]float32, r.columns*((h.Grid.Height+blockSide-1)/blockSide))
			}
		}
	}
	for y := range h.Grid.Height {
		for x, from := range before[y*h.Grid.Width:][:h.Grid.Width] {
			if to := after[y*h.Grid.Width+x]; from != 0 && to != 0 {
				r.rates[from][to][y/blockSide*r.columns+x/blockSide]++
			}
		}
	}
	for from, row := range r.rates {
		totals := make([]float32, len(row[from]))
		for _, counts := range row {
			for block, cells := range counts {
				totals[block] += cells
			}
		}
		for to, counts := range row {
			regional := float32(region[from][to]) / float32(max(region.From(from), 1))
			for block, cells := range counts {
				counts[block] = (cells + prior*regional) / (totals[block] + prior)
			}
		}
	}
	return r
}

// Score is the rule's score for a cell's change from one class to another.
func (r *Rule) Score(cell, from, to int) float32 { return r.rate(r.blockOf(cell), from, to) }

func (r *Rule) blockOf(cell int) int {
	width := r.history.Grid.Width
	return cell/width/blockSide*r.columns + cell%width/blockSide
}

func (r *Rule) rate(block, from, to int) float32 {
	switch {
	case r.rates == nil:
		return 1
	case r.rates[from][to] == nil:
		return 0
	}
	return r.rates[from][to][block]
}

// Forecast implements models.Forecaster.
func (r *Rule) Forecast(years []int, scenario models.Scenario, emit func(models.Forecast) error) error {
	plan, err := demand.NewPlan(r.history, r.trend, scenario)
	if err != nil {
		return err
	}
	return allocate.Simulate(plan, years, math.MaxInt32, r.scorer, emit)
}

func (r *Rule) scorer(step allocate.Step) allocate.Scorer {
	return func(w models.Window, offers *allocate.Offers) error {
		var free [256][]models.Spot
		step.FreeSpots(w, &free)
		for from := range step.Quotas {
			for spots := free[from]; len(spots) > 0; {
				// These cells are in one row of one block.
				n := 1
				for n < len(spots) && spots[n]/blockSide == spots[0]/blockSide {
					n++
				}
				block := r.blockOf(w.Cell(spots[0]))
				for _, to := range offers.Targets(from) {
					offers.OfferAll(w, spots[:n], from, to, r.rate(block, from, to))
				}
				spots = spots[n:]
			}
		}
		return nil
	}
}
