package score_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/landcast-maps/landcast/models/score"
)

// hundredCells were given chances of 5, 20 and 70 %.
func hundredCells() *score.Tally {
	return &score.Tally{500: {Changed: 2, Stayed: 58}, 2000: {Changed: 9, Stayed: 21}, 7000: {Changed: 6, Stayed: 4}}
}

func TestProbabilityScores(t *testing.T) {
	s := hundredCells().Scores()
	fromScikitLearn := []float64{0.350934, 0.1105, 0.822466, 0.430294, 0.962712, 0.047025}
	assert.InDeltaSlice(t, fromScikitLearn, []float64{s.LogLoss, s.Brier, s.AUC, s.AveragePrecision, s.CalibrationSlope, s.CalibrationIntercept}, 1e-5)
	assert.InDelta(t, 16.0/17, s.Amount, 1e-9)
	// Six bins are off by 1/60, three by 0.1, and the last by 0.1.
	assert.InDelta(t, 0.05, s.CalibrationError, 1e-9)
	assert.InDeltaSlice(t, []float64{0.7, 0.6}, []float64{s.Reliability[9].Forecast, s.Reliability[9].Observed}, 1e-9)
}

func TestConformalSets(t *testing.T) {
	// The earlier scores are 58 of 0.05, 21 of 0.2 and then 6 of 0.3, so the 81st is 0.3.
	later := &score.Tally{3000: {Changed: 1, Stayed: 5}, 3001: {Stayed: 1}, 9000: {Changed: 3}}
	assert.Equal(t, score.Coverage{Target: 0.8, Threshold: 0.3, Overall: 0.8, Changed: 0.75, Stayed: 5.0 / 6}, later.Conformal(hundredCells(), 0.8))
	assert.InDelta(t, 1, later.Conformal(&score.Tally{}, 0.8).Overall, 0, "with nothing to go by, a set holds both outcomes")
}

func TestNothingChanged(t *testing.T) {
	s := (&score.Tally{100: {Stayed: 50}}).Scores()
	assert.InDelta(t, 0.0100503, s.LogLoss, 1e-6)
	_, err := json.Marshal(s)
	assert.NoError(t, err, "every score is finite")
}
