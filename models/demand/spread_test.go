package demand_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"gonum.org/v1/gonum/stat"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
)

func TestTheTransitionsOfOneClassVaryTogether(t *testing.T) {
	// Each of the six transitions is a sixth of the change, so with one interval its spread is 0.9 − 0.65/6.
	const spread, shared = 0.9 - 0.65/6, 0.25
	before, after := []uint8{1, 1, 1, 2, 2, 2, 3, 3, 3}, slices.Repeat([]uint8{1, 2, 3}, 3)
	h := models.History{Legend: make(models.Legend, 3)}
	h.Add(2010, before)
	h.Add(2020, after)
	trend := demand.FitTrend(h)
	runs := trend.Factors(4000)
	logs := func(from, to int) (logs []float64) {
		for _, factors := range runs {
			logs = append(logs, math.Log(factors[from][to]))
		}
		return logs
	}
	mean, deviation := stat.MeanStdDev(logs(1, 2), nil)
	assert.InDelta(t, spread, deviation, 0.02)
	assert.InDelta(t, -spread*spread/2, mean, 0.02, "the factor's own mean is 1")
	own := spread*spread - shared*shared
	assert.InDelta(t, shared*shared+own/2, stat.Covariance(logs(1, 2), logs(3, 2), nil), 0.03, "gains rise together")
	assert.InDelta(t, shared*shared-own, stat.Covariance(logs(1, 2), logs(2, 1), nil), 0.03, "and losses then fall")
}
