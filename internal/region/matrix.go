package region

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/internal/text"
	"github.com/landcast-maps/landcast/models"
)

var errNoClassRow = errors.New("no row names the classes. Begin with a row such as: from,forest,pasture,urban")

// readMatrix reads a table with a row for each start class and a column for each end class, in any unit.
func (r *Region) readMatrix(path string) (models.Table[float64], error) {
	content, err := text.ReadFile(r.locate(path))
	if err != nil {
		return nil, err
	}
	m := &matrixReader{legend: r.History.Legend, labels: r.classLabels()}
	chances, err := text.ParseCSV(content, errNoClassRow, m.read)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return chances, nil
}

// classLabels returns the class number of each code, title and name. That of a total or an ignored code is 0.
func (r *Region) classLabels() map[string]int {
	labels := map[string]int{"": 0, "total": 0, "totals": 0, "sum": 0, "grand total": 0}
	for _, code := range r.Ignore {
		labels[code.key()] = 0
	}
	for i, class := range r.History.Legend {
		labels[strconv.Itoa(class.Code)] = i + 1
		for _, code := range r.Classes[class.Name].Codes {
			labels[code.key()] = i + 1
		}
		labels[Code(class.Title).key()] = i + 1
	}
	for i, class := range r.History.Legend {
		labels[Code(class.Name).key()] = i + 1
	}
	return labels
}

type matrixReader struct {
	legend models.Legend
	labels map[string]int
}

// entry is one figure of the table, as it is written.
type entry struct {
	from, to int
	figure   string
}

func (m *matrixReader) read(rows [][]string, comma rune) (models.Table[float64], error) {
	isClass := func(label string) bool { return m.labels[Code(label).key()] != 0 }
	for i, header := range rows {
		if first := slices.IndexFunc(header, isClass); first >= 0 && slices.ContainsFunc(header[first+1:], isClass) {
			entries, err := m.entries(header, rows[i+1:])
			if err != nil {
				return nil, err
			}
			return m.chances(entries, comma)
		}
	}
	return nil, errNoClassRow
}

func (m *matrixReader) class(label string) (int, error) {
	if class, ok := m.labels[Code(label).key()]; ok {
		return class, nil
	}
	return 0, unknownClass(label, m.legend)
}

func (m *matrixReader) entries(header []string, rows [][]string) (entries []entry, err error) {
	filled := func(field string) bool { return strings.TrimSpace(field) != "" }
	seen := map[string]bool{}
	for _, row := range rows {
		first := slices.IndexFunc(row, filled)
		if first < 0 || !slices.ContainsFunc(row[first+1:], filled) || slices.Equal(row, header) {
			continue
		}
		label := Code(row[first]).key()
		if seen[label] {
			return nil, fmt.Errorf("there are two rows for %s", row[first])
		}
		seen[label] = true
		if slices.ContainsFunc(row[min(len(header), len(row)):], filled) {
			return nil, fmt.Errorf("the row for %s is longer than the row of classes above it", row[first])
		}
		more, err := m.row(header[first:], append(row[first:], make([]string, len(header))...))
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	if entries == nil {
		return nil, errors.New("there are no figures below the row of classes")
	}
	return entries, nil
}

// row pairs the figures after a row's label with the classes above them.
func (m *matrixReader) row(header, row []string) (entries []entry, err error) {
	from, err := m.class(row[0])
	if from == 0 {
		return nil, err
	}
	for i, label := range header[1:] {
		to, err := m.class(label)
		if err != nil {
			return nil, err
		}
		// Spaces and apostrophes only ever group thousands, and a dash stands for nothing.
		figure := strings.NewReplacer("%", "", "'", "", "’", "").Replace(strings.Join(strings.Fields(row[i+1]), ""))
		if to != 0 && strings.Trim(figure, "-–—") != "" {
			entries = append(entries, entry{from, to, figure})
		}
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.to == from }) {
		return nil, fmt.Errorf("the row for %s does not say how much of it stays %[1]s", row[0])
	}
	return entries, nil
}

// notation is a way to write numbers.
type notation struct {
	pattern *regexp.Regexp
	plain   *strings.Replacer
}

var (
	decimalPoint = notation{regexp.MustCompile(`^\+?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?$`), strings.NewReplacer(",", "")}
	decimalComma = notation{regexp.MustCompile(`^\+?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?$`), strings.NewReplacer(".", "", ",", ".")}
)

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
		var rows, columns, wrong []int
		for class := range table {
			if table.From(class) > 0 {
				rows = append(rows, class)
			}
			if addsUp(table.To(class)) {
				columns = append(columns, class)
			}
		}
		wrong = slices.DeleteFunc(slices.Clone(rows), func(class int) bool { return addsUp(table.From(class)) })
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
