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
)

// writeTables waits for the layers, and adds the tables and the metrics.
func (j *job) writeTables() error {
	m := j.metrics
	areas := [][]any{{"zone", "source", "scenario", "year", "class", "hectares", "percent"}}
	for _, a := range m.Areas {
		for z, hectares := range append([][]float64{a.Hectares}, a.ByZone...) {
			zone, total := "", max(floats.Sum(hectares), 1e-9)
			if z > 0 {
				zone = m.Zones[z-1]
			}
			for i, class := range m.Classes {
				areas = append(areas, []any{zone, cmp.Or(a.Model, "observed"), a.Scenario, a.Year, class.Name, hectares[i], 100 * hectares[i] / total})
			}
		}
	}
	transitions := [][]any{{"source", "scenario", "from_year", "to_year", "from_class", "to_class", "cells", "hectares", "percent_of_from_class"}}
	for _, t := range m.Transitions {
		for from, row := range t.Hectares {
			for to, hectares := range row {
				if hectares > 0 {
					transitions = append(transitions, []any{
						cmp.Or(t.Model, "observed"), t.Scenario, t.From, t.To, m.Classes[from].Name, m.Classes[to].Name,
						t.Cells[from][to], hectares, 100 * hectares / floats.Sum(row),
					})
				}
			}
		}
	}
	return errors.Join(
		j.writers.Wait(),
		j.writeCSV("areas", "Hectares by class and year", areas),
		j.writeCSV("transitions", "Transitions between classes", transitions),
		j.writeScenarioTable(),
		j.writeJSON("metrics", "All figures and scores", m),
	)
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
		return strconv.FormatFloat(v, 'f', 4, 64)
	case string:
		// A spreadsheet would run such a text as a formula.
		if strings.IndexAny(v, "=+-@\t\r") == 0 {
			return "'" + v
		}
	}
	return fmt.Sprint(value)
}
