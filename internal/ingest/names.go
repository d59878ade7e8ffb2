package ingest

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/legends"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/styles"
)

// describeCodes gathers what is known of each code: from the region's legend, then from the maps' files, newest first.
func (r *Region) describeCodes(coded []*codedMap) (legends.Legend, error) {
	described, seen := legends.Legend{}, map[string]bool{}
	if name := r.Legend; name != "" {
		if legends.IsFile(name) {
			name = r.Locate(name)
		}
		var err error
		if described, err = legends.Open(name); err != nil {
			return nil, r.Problem("legend", err)
		}
	}
	for i := range coded {
		m := coded[len(coded)-1-i]
		if seen[m.source.Path] {
			continue
		}
		seen[m.source.Path] = true
		for _, own := range r.ownLegends(m) {
			for key, entry := range own {
				known := described[key]
				known.Title, known.Color = cmp.Or(known.Title, entry.Title), cmp.Or(known.Color, entry.Color)
				described[key] = known
			}
		}
	}
	return described, nil
}

// ownLegends reads a map's QGIS style, attribute table and colour table. A fault in one of them only loses names or
// colours, so it is noted and no more.
func (r *Region) ownLegends(m *codedMap) (found []legends.Legend) {
	add := func(legend legends.Legend, err error) {
		if found = append(found, legend); err != nil && !errors.Is(err, legends.ErrNoHeader) {
			r.note("%s: some class names or colours could not be read: %v.", m.key, err)
		}
	}
	addTable := func(rows [][]string, err error) {
		legend, invalid := legends.FromTable(rows)
		add(legend, cmp.Or(err, invalid))
	}
	files, _ := raster.Files(r.Locate(m.source.Path)) // a remote file has no sidecars
	for _, file := range files {
		if strings.EqualFold(filepath.Ext(file), ".qml") {
			add(legends.Open(file))
		} else if strings.HasSuffix(strings.ToLower(file), ".vat.dbf") {
			addTable(raster.Vector{Path: file}.Attributes())
		}
	}
	if m.band.Path != "" {
		addTable(m.band.Attributes())
	}
	colors := legends.Legend{}
	for value, color := range m.band.Colors {
		if color.A > 0 && slices.Contains(m.values, float64(value)) {
			colors[strconv.Itoa(value)] = legends.Entry{Color: styles.Hex(color)}
		}
	}
	return append(found, colors)
}
