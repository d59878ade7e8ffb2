package build

import (
	"fmt"
	"slices"

	"github.com/landcast-maps/landcast/internal/audit"
	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
)

// observe publishes the maps and the change between them, and learns the trend.
func (j *job) observe() error {
	h := j.history
	for i, m := range h.Maps {
		filled := h.Filled(i).Cells
		areas := j.areasOf(filled)
		areas.Year, areas.FilledCells = m.Year, countGaps(m.Cells)-countGaps(filled)
		j.metrics.Areas = append(j.metrics.Areas, areas)
		asset := catalog.Asset{Title: fmt.Sprint("Land cover ", m.Year), Topic: catalog.Cover, Year: m.Year}
		j.writeClasses(fmt.Sprint("cover-", m.Year), asset, h.Legend, filled)
		if i > 0 {
			j.observeChange(h.Maps[i-1], m)
		}
	}
	switch reason := whyNoForecast(h); {
	case len(h.Maps) == 0:
	case reason != "":
		j.note("%s", reason)
	default:
		j.trend = demand.FitTrend(h)
		j.metrics.Audit = audit.Of(h, j.trend, slices.Max(j.spec.Forecast))
		if err := j.openScenarios(); err != nil {
			return err
		}
	}
	return j.publishImagery()
}

func (j *job) observeChange(before, after models.Map) {
	j.metrics.Transitions = append(j.metrics.Transitions, j.transitionsOf(before, after))
	changed := make([]uint8, len(after.Cells))
	for i, was := range before.Cells {
		if was != 0 && was != after.Cells[i] {
			changed[i] = after.Cells[i]
		}
	}
	j.writeClasses(fmt.Sprintf("change-%d-%d", before.Year, after.Year), catalog.Asset{
		Title:       fmt.Sprintf("Change %d to %d", before.Year, after.Year),
		Description: "The new class, where the land changed.",
		Topic:       catalog.Change, Since: before.Year, Year: after.Year,
	}, j.history.Legend, changed)
}

// canForecast reports whether any cell was seen to change.
func (j *job) canForecast() bool {
	for _, t := range j.metrics.Transitions {
		if models.Table[int](t.Cells).Changed() > 0 {
			return true
		}
	}
	return false
}

func countGaps(cells []uint8) (gaps int) {
	for _, class := range cells {
		if class == 0 {
			gaps++
		}
	}
	return gaps
}

func (j *job) areasOf(cells []uint8) metrics.Areas {
	h := j.history
	areas := metrics.Areas{Hectares: h.Grid.ClassHectares(cells, len(h.Legend))[1:]}
	if h.Zones.Cells == nil {
		return areas
	}
	for range h.Zones.Names {
		areas.ByZone = append(areas.ByZone, make([]float64, len(h.Legend)))
	}
	h.Grid.EachSpan(func(first, end int, hectares float64) {
		for i := first; i < end; i++ {
			if zone, class := h.Zones.Cells[i], cells[i]; zone != 0 && class != 0 {
				areas.ByZone[zone-1][class-1] += hectares
			}
		}
	})
	return areas
}

func (j *job) transitionsOf(before, after models.Map) metrics.Transitions {
	classes := len(j.history.Legend)
	return metrics.Transitions{
		From: before.Year, To: after.Year,
		Cells:    byLegend(models.CrossTabulate(before.Cells, after.Cells, classes)),
		Hectares: byLegend(j.history.Grid.CrossHectares(before.Cells, after.Cells, classes)),
	}
}

// byLegend drops a table's row and column for no data.
func byLegend[T int | float64](table models.Table[T]) (rows [][]T) {
	for _, row := range table[1:] {
		rows = append(rows, row[1:])
	}
	return rows
}
