package ingest

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/models"
)

// notation is a way to write numbers.
type notation struct {
	pattern *regexp.Regexp
	plain   *strings.Replacer
}

var (
	decimalPoint = notation{regexp.MustCompile(`^\+?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?$`), strings.NewReplacer(",", "")}
	decimalComma = notation{regexp.MustCompile(`^\+?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$`), strings.NewReplacer(".", "", ",", ".")}
)

// bare drops a per cent sign, and the spaces and apostrophes that only ever group thousands.
func bare(field string) string {
	return strings.NewReplacer("%", "", "'", "", "’", "").Replace(strings.Join(strings.Fields(field), ""))
}

func isFigure(field string) bool {
	figure := bare(field)
	return figure != "" && (decimalPoint.pattern.MatchString(figure) || decimalComma.pattern.MatchString(figure))
}

// chances reads the figures in whichever notation fits them all, unless both do and disagree.
func (m *matrixReader) chances(entries []entry, comma rune) (models.Table[float64], error) {
	pointed, pointErr := m.chancesIn(decimalPoint, entries)
	other, commaErr := m.chancesIn(decimalComma, entries)
	hasComma := slices.ContainsFunc(entries, func(e entry) bool { return strings.Contains(e.figure, ",") })
	switch {
	case !hasComma && (comma == ',' || commaErr != nil), pointErr == nil && commaErr != nil:
		return pointed, pointErr
	case pointErr != nil || floats.EqualApprox(slices.Concat(pointed...), slices.Concat(other...), 1e-9):
		return other, commaErr
	}
	unclear := entries[slices.IndexFunc(entries, func(e entry) bool { return strings.ContainsAny(e.figure, ".,") })]
	return nil, fmt.Errorf("%q may hold a decimal mark or a thousands separator. Save the table with commas between its columns, and no thousands separators", unclear.figure)
}

func (m *matrixReader) chancesIn(n notation, entries []entry) (models.Table[float64], error) {
	table := models.NewTable[float64](len(m.legend))
	for _, e := range entries {
		value, err := strconv.ParseFloat(n.plain.Replace(e.figure), 64)
		if err != nil || !n.pattern.MatchString(e.figure) || value > 1e15 {
			return nil, fmt.Errorf("%s to %s: %q is not a number of 0 or more", m.legend.Class(e.from).Name, m.legend.Class(e.to).Name, e.figure)
		}
		table[e.from][e.to] += value
	}
	if err := m.checkShares(table); err != nil {
		return nil, err
	}
	for from, row := range table {
		if sum := table.From(from); sum > 0 {
			floats.Scale(1/sum, row)
		} else if from != 0 {
			row[from] = 1
		}
	}
	return table, nil
}

// checkShares catches a slip in a table of shares or percentages: one row that does not add up, or rows and columns swapped.
func (m *matrixReader) checkShares(table models.Table[float64]) error {
	for _, whole := range []float64{1, 100} {
		addsUp := func(sum float64) bool { return math.Abs(sum-whole) <= 0.02*whole }
		var rows, columns []int
		for class := range table {
			if table.From(class) > 0 {
				rows = append(rows, class)
			}
			if addsUp(table.To(class)) {
				columns = append(columns, class)
			}
		}
		wrong := slices.DeleteFunc(slices.Clone(rows), func(class int) bool { return addsUp(table.From(class)) })
		switch {
		case len(wrong) == 0:
		case len(columns) >= len(rows):
			return fmt.Errorf("its columns add up to %v, and its rows do not. Put the start classes in the rows", whole)
		case 2*len(wrong) <= len(rows):
			return fmt.Errorf("the row for %s adds up to %.4g, and the others to %v", m.legend.Class(wrong[0]).Name, table.From(wrong[0]), whole)
		}
	}
	return nil
}
