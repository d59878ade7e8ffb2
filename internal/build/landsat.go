package build

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/ingest"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landsat"
	"github.com/landcast-maps/landcast/styles"
)

// publishImagery adds the index layers and the quality tables of a region whose maps come from Landsat.
func (j *job) publishImagery() error {
	imagery := j.region.Imagery
	if imagery == nil {
		return nil
	}
	j.metrics.Landsat = &imagery.Landsat
	for id, asset := range j.item.Assets {
		if asset.Topic == catalog.Cover || asset.Topic == catalog.Change {
			asset.Verdict = imagery.Verdict
			j.item.Assets[id] = asset
		}
	}
	for _, plane := range imagery.Planes {
		if err := j.writeIndex(plane, imagery.Inside); err != nil {
			return err
		}
	}
	return errors.Join(
		j.writeCSV("landsat-quality", "Quality of each epoch's imagery", qualityRows(imagery.Epochs)),
		j.writeCSV("landsat-scenes", "Landsat scenes used", sceneRows(imagery.Epochs)),
	)
}

func (j *job) writeIndex(plane ingest.IndexPlane, inside []uint8) error {
	cells := make([]uint16, len(inside))
	err := j.history.Grid.EachWindow(func(w models.Window) error {
		values := new([models.Side * models.Side]float32)
		err := plane.Read(w, values)
		for y := range w.Height {
			row, shown := models.Row(cells, w, y), models.Row(inside, w, y)
			for x, value := range values[y*models.Side:][:w.Width] {
				if row[x] = noData[uint16](); shown[x] != 0 && !math.IsNaN(float64(value)) {
					row[x] = plane.Level(value)
				}
			}
		}
		return err
	})
	writeNumbers(j, fmt.Sprint(plane.Name, "-", plane.Year), catalog.Asset{
		Title:       fmt.Sprint(plane.Title, " ", plane.Year),
		Description: "From the median of the clear Landsat scenes of the epoch.",
		Kind:        styles.Index, Topic: catalog.Context, Year: plane.Year, Range: plane.Usual,
	}, cells, plane.Step(), -plane.Limit)
	return err
}

func qualityRows(epochs []metrics.Epoch) [][]any {
	header := []any{"year", "first_month", "months", "scenes", "percent_covered", "threshold", "cells_unconfirmed", "cells_restored", "withheld_because", "f1_map"}
	for _, index := range landsat.Indices {
		header = append(header, "f1_"+strings.ReplaceAll(index.Name, "-", "_"))
	}
	rows := [][]any{header}
	for _, e := range epochs {
		row := []any{e.Year, e.From, e.Months, len(e.Scenes), 100 * e.Coverage, e.Threshold, e.Unconfirmed, e.Restored, e.Withheld, ""}
		if e.MapScore != nil {
			row[len(row)-1] = e.MapScore.F1
		}
		for _, index := range landsat.Indices {
			var f1 any = ""
			if scores, ok := e.IndexScores[index.Name]; ok {
				f1 = scores.F1
			}
			row = append(row, f1)
		}
		rows = append(rows, row)
	}
	return rows
}

func sceneRows(epochs []metrics.Epoch) [][]any {
	rows := [][]any{{"year", "scene", "percent_clear", "sha256"}}
	for _, e := range epochs {
		for _, scene := range e.Scenes {
			rows = append(rows, []any{e.Year, scene.ID, 100 * scene.Coverage, scene.SHA256})
		}
	}
	return rows
}
