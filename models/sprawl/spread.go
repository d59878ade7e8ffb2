package sprawl

import (
	"math"
	"sync"

	"github.com/landcast-maps/landcast/models/gp"
)

// spreads tabulates gp.Spread, by the square roots of twice the chance and of variance / (1 + variance).
var spreads = sync.OnceValue(func() *[spreadBins + 1][spreadBins + 1]float32 {
	var table [spreadBins + 1][spreadBins + 1]float32
	for i := range table {
		for j := range table[i] {
			a, b := float64(i)/spreadBins, min(float64(j)/spreadBins, 0.999)
			table[i][j] = float32(gp.Spread(a*a/2, b*b/(1-b*b)))
		}
	}
	return &table
})

const spreadBins = 200

// spreadOf is the standard deviation of a chance whose latent value has the given variance.
func spreadOf(chance, variance float64) float64 {
	bin := func(square float64) int { return int(math.Sqrt(max(square, 0))*spreadBins + 0.5) }
	return float64(spreads()[bin(1-math.Abs(1-2*chance))][bin(variance/(1+variance))])
}
