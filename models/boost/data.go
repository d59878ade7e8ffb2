package boost

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// trainingBins is the most bins that a feature is cut into for training.
const trainingBins = 64

// Data is a table of training rows with binned features. Boosters that are trained on one Data share their thresholds.
type Data struct {
	features int
	columns  []Column
	bins     [][]uint8
}

// NewData bins a table that has a column for each feature. NaN is a missing value.
func NewData(features [][]float32) *Data {
	columns, bins := make([][]Column, len(features)), make([][][]uint8, len(features))
	rows := make([]int32, len(features[0]))
	for i := range rows {
		rows[i] = int32(i)
	}
	_ = models.Parallel(len(features), func(feature int) error {
		values := features[feature]
		if edges := quantileEdges(values); slices.ContainsFunc(values, isNaN) {
			// The lowest edge sets the missing values apart from all others.
			columns[feature] = []Column{newColumn(feature, true, slices.Insert(slices.Clone(edges), 0, -math.MaxFloat32)), newColumn(feature, false, edges)}
		} else if len(edges) > 0 {
			columns[feature] = []Column{newColumn(feature, true, edges)}
		}
		for _, column := range columns[feature] {
			binned := make([]uint8, len(rows))
			column.Bin(values, rows, binned)
			bins[feature] = append(bins[feature], binned)
		}
		return nil
	})
	return &Data{len(features), slices.Concat(columns...), slices.Concat(bins...)}
}

// Example is a row of a Data to learn from.
type Example struct {
	Row     int32
	Outcome uint8
	Weight  float32
}

// table holds the bins of some examples, in their order, both by column and by row.
type table struct {
	// varying lists the columns that are not constant.
	varying  []int
	byColumn [][]uint8
	byRow    []uint8
}

func (d *Data) gather(examples []Example) table {
	t := table{byColumn: make([][]uint8, len(d.bins)), byRow: make([]uint8, len(examples)*len(d.bins))}
	for c, all := range d.bins {
		bins := make([]uint8, Padded(len(examples)))
		for i, example := range examples {
			bins[i] = all[example.Row]
			t.byRow[i*len(d.bins)+c] = bins[i]
		}
		if t.byColumn[c] = bins; slices.ContainsFunc(bins[:len(examples)], func(bin uint8) bool { return bin != bins[0] }) {
			t.varying = append(t.varying, c)
		}
	}
	return t
}
