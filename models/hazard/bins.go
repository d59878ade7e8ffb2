package hazard

import (
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/boost"
	"github.com/landcast-maps/landcast/models/features"
)

// binTable holds the binned features of several lists of a window's cells, one list after the other.
type binTable struct {
	bins [][]uint8
	// firsts holds each list's first row.
	firsts  []int
	rowAt   [models.Side * models.Side]int32
	values  [models.Side * models.Side]float32
	spots   []models.Spot
	rows    []int32
	chances []float32
}

var tables = sync.Pool{New: func() any { return new(binTable) }}

// read fills the table for lists that share no cell. Each feature is read once for all of them.
func (t *binTable) read(o *Outlook, view *features.View, lists [][]models.Spot) error {
	clear(t.rowAt[:])
	t.firsts, t.spots, t.rows = t.firsts[:0], t.spots[:0], t.rows[:0]
	length := 0
	for _, list := range lists {
		for i, spot := range list {
			t.rowAt[spot] = int32(length + i + 1)
		}
		t.firsts, length = append(t.firsts, length), length+boost.Padded(len(list))
	}
	if length == 0 {
		return nil
	}
	for spot, row := range &t.rowAt {
		if row > 0 {
			t.spots, t.rows = append(t.spots, models.Spot(spot)), append(t.rows, row-1)
		}
	}
	t.bins = append(t.bins, make([][]uint8, max(len(o.predictor.Columns)-len(t.bins), 0))...)
	for c, column := range o.predictor.Columns {
		t.bins[c] = slices.Grow(t.bins[c][:0], length)[:length]
		feature, count := o.model.Features[column.Feature].Feature, len(t.spots)
		if view.Constant(feature) {
			count = 1
		}
		if err := view.Read(feature, t.spots[:count], t.values[:]); err != nil {
			return err
		}
		if column.Bin(t.values[:], t.rows[:count], t.bins[c]); count == 1 {
			t.bins[c][0] = t.bins[c][t.rows[0]]
			for filled := 1; filled < length; filled *= 2 {
				copy(t.bins[c][filled:], t.bins[c][:filled])
			}
		}
	}
	return nil
}
