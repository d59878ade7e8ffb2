package metrics

import "fmt"

const notBacktested = "Not backtested in time, so its skill is unknown."

// fewChanges is the number of changed cells below which a test says nothing.
const fewChanges = 100

// Verdict says in plain words how a model's forecast map did in the backtest, whichever way that fell.
func (m *Metrics) Verdict(model string) string {
	if model == SprawlModel {
		return m.Sprawl.Verdict
	}
	b := m.Backtest
	if b == nil || b.Models[model].Confusion == nil {
		return notBacktested
	}
	scores := b.Models[model]
	changed := scores.Hits + scores.Misses + scores.WrongHits
	if changed < fewChanges {
		return fmt.Sprintf("Too few cells changed from %d to %d (%d) to tell how skilful it is.", b.From, b.To, changed)
	}
	rival := BlockMarkov
	if b.Baselines[Random].FigureOfMerit > b.Baselines[rival].FigureOfMerit {
		rival = Random
	}
	outcome := "beats"
	if scores.FigureOfMerit <= b.Baselines[rival].FigureOfMerit {
		outcome = "does not beat"
	}
	return fmt.Sprintf("Tested on %d to %d, it forecast %.2f times the change that happened and placed %.0f%% of that change in the right cell. "+
		"Its figure of merit of %.3f %s the best naive rule (%s, %.3f).",
		b.From, b.To, scores.Amount, 100*float64(scores.Hits)/float64(changed),
		scores.FigureOfMerit, outcome, Titles[rival], b.Baselines[rival].FigureOfMerit)
}
