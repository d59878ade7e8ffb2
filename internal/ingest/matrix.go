package ingest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/internal/text"
	"github.com/landcast-maps/landcast/models"
)

var errNoClassRow = errors.New("no row names the classes. Begin with a row such as: from,forest,pasture,urban")

// readMatrix reads a table with a row for each start class and a column for each end class, in any unit.
func (r *Region) readMatrix(path string) (models.Table[float64], error) {
	content, err := text.ReadFile(r.Locate(path))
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
	labels := map[string]int{"total": 0, "totals": 0, "sum": 0, "grand total": 0}
	for _, code := range r.Ignore {
		labels[code.Key()] = 0
	}
	for i, class := range r.History.Legend {
		labels[strconv.Itoa(class.Code)] = i + 1
		for _, code := range r.Classes[class.Name].Codes {
			labels[code.Key()] = i + 1
		}
		labels[regionfile.Code(class.Title).Key()] = i + 1
	}
	for i, class := range r.History.Legend {
		labels[regionfile.Code(class.Name).Key()] = i + 1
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
	for i, header := range rows {
		if first := slices.IndexFunc(header, m.isClass); first >= 0 && slices.ContainsFunc(header[first+1:], m.isClass) {
			entries, err := m.entries(header, rows[i+1:])
			if err != nil {
				return nil, err
			}
			return m.chances(entries, comma)
		}
	}
	return nil, errNoClassRow
}

func (m *matrixReader) isClass(label string) bool { return m.labels[regionfile.Code(label).Key()] != 0 }

// labelColumn finds the column that names the most classes, and is not itself headed by one.
func (m *matrixReader) labelColumn(header []string, rows [][]string) (best int, err error) {
	most := 0
	for column, label := range header {
		named := map[string]bool{}
		for _, row := range rows {
			if !m.isClass(label) && column < len(row) && m.isClass(row[column]) {
				named[row[column]] = true
			}
		}
		if len(named) > most {
			best, most = column, len(named)
		}
	}
	if most == 0 {
		return 0, errors.New("no column names the start classes. Begin each row of figures with its class")
	}
	return best, nil
}

func (m *matrixReader) entries(header []string, rows [][]string) (entries []entry, err error) {
	column, err := m.labelColumn(header, rows)
	if err != nil {
		return nil, err
	}
	header, seen := slices.Delete(slices.Clone(header), column, column+1), map[string]bool{}
	for _, row := range rows {
		if len(row) <= column {
			continue
		}
		label, figures := row[column], slices.Delete(slices.Clone(row), column, column+1)
		// Notes, units and the header again on a new page are no rows of the matrix.
		if !m.isClass(label) && (!slices.ContainsFunc(figures, isFigure) || slices.Equal(figures, header)) {
			continue
		}
		if seen[regionfile.Code(label).Key()] {
			return nil, fmt.Errorf("there are two rows for %s", label)
		}
		seen[regionfile.Code(label).Key()] = true
		more, err := m.row(label, header, figures)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

// row pairs a row's figures with the classes above them.
func (m *matrixReader) row(label string, header, figures []string) (entries []entry, err error) {
	from, known := m.labels[regionfile.Code(label).Key()]
	switch {
	case !known:
		return nil, unknownClass(label, m.legend)
	case from == 0:
		return nil, nil
	case slices.ContainsFunc(figures[min(len(header), len(figures)):], isFigure):
		return nil, fmt.Errorf("the row for %s is longer than the row of classes above it", label)
	}
	for i, field := range figures[:min(len(header), len(figures))] {
		to, known := m.labels[regionfile.Code(header[i]).Key()]
		if !known && isFigure(field) && strings.TrimSpace(header[i]) != "" {
			return nil, unknownClass(header[i], m.legend)
		}
		if figure := bare(field); to != 0 && strings.Trim(figure, "-–—") != "" {
			entries = append(entries, entry{from, to, figure})
		}
	}
	if !slices.ContainsFunc(entries, func(e entry) bool { return e.to == from }) {
		return nil, fmt.Errorf("the row for %s does not say how much of it stays %[1]s", label)
	}
	return entries, nil
}
