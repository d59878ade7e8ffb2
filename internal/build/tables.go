package build

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/internal/metrics"
)

// writeTables waits for the layers, and adds the tables and the metrics.
func (j *job) writeTables() error {
	return errors.Join(
		j.writers.Wait(),
		j.writeCSV("areas", "Hectares by class and year", areaRows(j.metrics)),
		j.writeCSV("transitions", "Transitions between classes", transitionRows(j.metrics)),
		j.writeScenarioTable(),
		j.writeJSON("metrics", "All figures and scores", j.metrics),
	)
}

func areaRows(m *metrics.Metrics) [][]any {
	rows := [][]any{{"zone", "source", "scenario", "year", "class", "hectares", "percent", "low_hectares", "high_hectares"}}
	for _, a := range m.Areas {
		add := func(zone string, hectares []float64, ranges []metrics.Range) {
			total := max(floats.Sum(hectares), 1e-9)
			for i, class := range m.Classes {
				var low, high any = "", ""
				if ranges != nil {
					low, high = ranges[i][0], ranges[i][1]
				}
				rows = append(rows, []any{zone, cmp.Or(a.Model, "observed"), a.Scenario, a.Year, class.Name, hectares[i], 100 * hectares[i] / total, low, high})
			}
		}
		ranges := cmp.Or(a.Ranges, &metrics.Ranges{ByZone: make([][]metrics.Range, len(a.ByZone))})
		add("", a.Hectares, ranges.Hectares)
		for z, hectares := range a.ByZone {
			add(m.Zones[z], hectares, ranges.ByZone[z])
		}
	}
	return rows
}

func transitionRows(m *metrics.Metrics) [][]any {
	rows := [][]any{{"source", "scenario", "from_year", "to_year", "from_class", "to_class", "cells", "hectares", "percent_of_from_class"}}
	for _, t := range m.Transitions {
		for from, row := range t.Hectares {
			for to, hectares := range row {
				if hectares > 0 {
					rows = append(rows, []any{
						cmp.Or(t.Model, "observed"), t.Scenario, t.From, t.To, m.Classes[from].Name, m.Classes[to].Name,
						t.Cells[from][to], hectares, 100 * hectares / floats.Sum(row),
					})
				}
			}
		}
	}
	return rows
}

// writeCSV publishes rows of texts, whole numbers and floats. The byte order mark makes spreadsheets read UTF-8.
func (j *job) writeCSV(id, title string, rows [][]any) error {
	records := make([][]string, len(rows))
	for i, row := range rows {
		for _, value := range row {
			records[i] = append(records[i], csvField(value))
		}
	}
	text := bytes.NewBufferString("\ufeff")
	if err := csv.NewWriter(text).WriteAll(records); err != nil {
		return err
	}
	return j.writeFile(id, id+".csv", "text/csv", title, text.Bytes())
}

func csvField(value any) string {
	switch v := value.(type) {
	case float64:
		return strings.Replace(strconv.FormatFloat(v, 'f', 4, 64), "-0.0000", "0.0000", 1)
	case string:
		// A spreadsheet would run such a text as a formula.
		if strings.IndexAny(v, "=+-@\t\r") == 0 {
			return "'" + v
		}
	}
	return fmt.Sprint(value)
}
