// Package score measures forecasts against what happened.
package score

import (
	"math"

	"github.com/landcast-maps/landcast/models"
)

// Outcome is how a forecast fared in one cell, as a class number. Zero means that the cell cannot be scored.
type Outcome = uint8

// The outcomes of a forecast.
const (
	Hit        Outcome = iota + 1 // changed as forecast
	Miss                          // changed, but was forecast to stay
	WrongHit                      // changed to another class than forecast
	FalseAlarm                    // stayed, but was forecast to change
	Stayed                        // stayed as forecast
)

// Outcomes compares a forecast with the truth, cell by cell. Start and truth must be observed maps, with gaps unfilled.
func Outcomes(start, truth, forecast []uint8) []Outcome {
	outcomes := make([]Outcome, len(start))
	for i, was := range start {
		switch is, said := truth[i], forecast[i]; {
		case was == 0 || is == 0 || said == 0:
		case is == was && said == was:
			outcomes[i] = Stayed
		case is == was:
			outcomes[i] = FalseAlarm
		case said == was:
			outcomes[i] = Miss
		case said == is:
			outcomes[i] = Hit
		default:
			outcomes[i] = WrongHit
		}
	}
	return outcomes
}

// Map holds the scores of a forecast map. Counts are cells, and a ratio with nothing to divide by is 0.
type Map struct {
	Hits        int `json:"hits"`
	Misses      int `json:"misses"`
	WrongHits   int `json:"wrong_hits"`
	FalseAlarms int `json:"false_alarms"`
	// FigureOfMerit is the hits' share of the four counts above.
	FigureOfMerit float64 `json:"figure_of_merit"`
	// Amount is the change that was forecast, divided by the change that happened.
	Amount float64 `json:"amount"`
	Agreement
}

// Compare scores a forecast on the cells that have an outcome.
func Compare(outcomes []Outcome, truth, forecast []uint8, classes int) Map {
	counts := models.Count(outcomes, int(Stayed))
	m := Map{Hits: counts[Hit], Misses: counts[Miss], WrongHits: counts[WrongHit], FalseAlarms: counts[FalseAlarm]}
	m.FigureOfMerit = ratio(m.Hits, m.Hits+m.Misses+m.WrongHits+m.FalseAlarms)
	m.Amount = ratio(m.Hits+m.WrongHits+m.FalseAlarms, m.Hits+m.WrongHits+m.Misses)
	confusion := models.CrossTabulate(truth, forecast, classes)
	for i, outcome := range outcomes {
		if outcome == 0 && truth[i] != 0 && forecast[i] != 0 {
			confusion[truth[i]][forecast[i]]--
		}
	}
	m.Agreement = Agree(confusion)
	return m
}

// Agreement holds the scores that follow from a confusion matrix.
type Agreement struct {
	// Confusion has a row for each true class and a column for each forecast one, in the legend's order.
	Confusion        [][]int `json:"confusion"`
	Accuracy         float64 `json:"accuracy"`
	BalancedAccuracy float64 `json:"balanced_accuracy"`
	Kappa            float64 `json:"kappa"`
	// Quantity and Allocation split 1 - Accuracy into wrong amounts and wrong places (Pontius and Millones 2011).
	Quantity   float64 `json:"quantity_disagreement"`
	Allocation float64 `json:"allocation_disagreement"`
	// PairwiseAUC is Hand and Till's one-against-one AUC, with the forecast class as the score.
	PairwiseAUC float64          `json:"one_against_one_auc"`
	Classes     []ClassAgreement `json:"classes"`
}

// ClassAgreement scores one class.
type ClassAgreement struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	// F2 is F-beta with β = 2, which weighs a missed cell more than a false one.
	F2 float64 `json:"f2"`
}

// Agree scores a table of cells by true class and forecast class.
func Agree(confusion models.Table[int]) Agreement {
	var a Agreement
	var present []int
	total, chance := confusion.Total(), 0.0
	for class := 1; class < len(confusion); class++ {
		right, actual, said := confusion[class][class], confusion.From(class), confusion.To(class)
		a.Confusion = append(a.Confusion, confusion[class][1:])
		a.Classes = append(a.Classes, ClassAgreement{
			ratio(right, said), ratio(right, actual), ratio(2*right, actual+said), ratio(5*right, 4*actual+said),
		})
		a.Quantity += math.Abs(ratio(actual-said, total)) / 2
		chance += ratio(actual, total) * ratio(said, total)
		if actual > 0 {
			present = append(present, class)
		}
	}
	a.Accuracy = ratio(total-confusion.Changed(), total)
	a.Allocation = max(ratio(confusion.Changed(), total)-a.Quantity, 0)
	a.Kappa = ratio(a.Accuracy-chance, 1-chance)
	for _, class := range present {
		recall := a.Classes[class-1].Recall
		a.BalancedAccuracy += recall / float64(len(present))
		for _, other := range present {
			if other != class {
				auc := (1 + recall - ratio(confusion[other][class], confusion.From(other))) / 2
				a.PairwiseAUC += auc / float64(len(present)*(len(present)-1))
			}
		}
	}
	return a
}

func ratio[T int | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
