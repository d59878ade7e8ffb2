package features

import "github.com/landcast-maps/landcast/models"

// Sample is a stratified random sample of the cells that are valid at both ends of an interval.
type Sample struct {
	// Cells ascend.
	Cells []int32
	// Weights holds the inverse of each cell's chance of being drawn.
	Weights []float32
}

// Draw takes each cell with the chance that the table gives for its transition. The seed decides which.
func Draw(before, after []uint8, chance models.Table[float64], seed uint32) Sample {
	var sample Sample
	limits := new([256][256]uint64)
	for from := 1; from < len(chance); from++ {
		for to := 1; to < len(chance); to++ {
			limits[from][to] = uint64(min(chance[from][to], 1) * (1 << 32))
		}
	}
	for cell, from := range before {
		if limit := limits[from][after[cell]]; uint64(models.Hash(cell, seed)) < limit {
			sample.Cells = append(sample.Cells, int32(cell))
			sample.Weights = append(sample.Weights, (1<<32)/float32(limit))
		}
	}
	return sample
}

// Chances returns the chances with which Draw takes about so many changed and stable cells of each class that lost any.
func Chances(counts models.Table[int], changed, stable int) models.Table[float64] {
	chance := models.NewTable[float64](len(counts) - 1)
	for from := range counts {
		lost := counts.Lost(from)
		if lost == 0 {
			continue
		}
		for to := range counts {
			chance[from][to] = float64(changed) / float64(lost)
		}
		chance[from][from] = float64(stable) / float64(max(counts[from][from], 1))
	}
	return chance
}
