package build

import (
	"bytes"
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
	if len(h.Maps) > 0 {
		j.start = h.Start()
	}
	for i, m := range h.Maps {
		filled := h.Filled(i)
		areas := j.areasOf(filled)
		areas.Year, areas.FilledCells = m.Year, countGaps(m.Cells())-countGaps(filled)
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
		j.canForecast, j.trend = true, demand.FitTrend(h)
		j.metrics.Audit = audit.Of(h, j.trend, slices.Max(j.spec.Forecast))
		if err := j.openScenarios(); err != nil {
			return err
		}
	}
	return j.publishImagery()
}

func (j *job) observeChange(before, after models.Observed) {
	was, is := before.Cells(), after.Cells()
	j.metrics.Transitions = append(j.metrics.Transitions, j.transitionsOf(before.Year, after.Year, was, is))
	changed := make([]uint8, len(is))
	models.EachDifference(was, is, func(cell int) {
		if was[cell] != 0 {
			changed[cell] = is[cell]
		}
	})
	j.writeClasses(fmt.Sprintf("change-%d-%d", before.Year, after.Year), catalog.Asset{
		Title:       fmt.Sprintf("Change %d to %d", before.Year, after.Year),
		Description: "The new class, where the land changed.",
		Topic:       catalog.Change, Since: before.Year, Year: after.Year,
	}, j.history.Legend, changed)
}

func countGaps(cells []uint8) int { return bytes.Count(cells, []byte{0}) }

func (j *job) areasOf(cells []uint8) metrics.Areas {
	h := j.history
	areas := metrics.Areas{Hectares: make([]float64, len(h.Legend))}
	for range h.Zones.Names {
		areas.ByZone = append(areas.ByZone, make([]float64, len(h.Legend)))
	}
	h.Zones.EachRun(h.Grid, cells, func(zone, first, end int, hectares float64) {
		if class := cells[first]; class != 0 {
			hectares *= float64(end - first)
			if areas.Hectares[class-1] += hectares; zone != 0 {
				areas.ByZone[zone-1][class-1] += hectares
			}
		}
	})
	return areas
}

func (j *job) transitionsOf(from, to int, before, after []uint8) metrics.Transitions {
	classes := len(j.history.Legend)
	return metrics.Transitions{
		From: from, To: to,
		Cells:    byLegend(models.CrossTabulate(before, after, classes)),
		Hectares: byLegend(j.history.Grid.CrossHectares(before, after, classes)),
	}
}

// byLegend drops a table's row and column for no data.
func byLegend[T int | float64](table models.Table[T]) (rows [][]T) {
	for _, row := range table[1:] {
		rows = append(rows, row[1:])
	}
	return rows
}
