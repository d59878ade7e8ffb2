package metrics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/landcast-maps/landcast/internal/metrics"
)

func TestTheMainHazardIsTheOneThatMattersMost(t *testing.T) {
	names := []string{"any-change", "built-up-growth", "tree-loss", "tree-gain"}
	for place, c := range map[string]struct {
		changed []float64
		main    string
	}{
		"a suburb":               {[]float64{5000, 1500, 3000, 500}, "built-up-growth"},
		"a forest that regrows":  {[]float64{150_000, 40, 40_000, 100_000}, "tree-loss"},
		"change of another kind": {[]float64{150_000, 40, 300, 200}, "any-change"},
	} {
		hazards := []metrics.Hazard{{Name: "untested"}}
		for i, name := range names {
			hazards = append(hazards, metrics.Hazard{Name: name, InSpace: &metrics.RankTest{Changed: c.changed[i]}})
		}
		assert.Equal(t, c.main, metrics.ByConcern(hazards)[0].Name, place)
	}
}
