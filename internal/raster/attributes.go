package raster

import (
	"crypto/rand"
	"encoding/xml"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/airbusgeo/godal"
	"github.com/paulmach/orb"
	"golang.org/x/text/encoding/unicode"
)

// bandNotes is what GDAL knows of a band's classes, as it writes it into a VRT. godal binds neither part.
type bandNotes struct {
	Names   []string `xml:"VRTRasterBand>CategoryNames>Category"`
	Columns []string `xml:"VRTRasterBand>GDALRasterAttributeTable>FieldDefn>Name"`
	Rows    []struct {
		Fields []string `xml:"F"`
	} `xml:"VRTRasterBand>GDALRasterAttributeTable>Row"`
}

// Attributes returns the band's category names or else its attribute table, as rows below a header.
// The first column, "id", numbers the rows from 0, which is what they describe unless another column holds the value.
func (b Band) Attributes() ([][]string, error) {
	notes, err := b.notes()
	if slices.ContainsFunc(notes.Names, func(name string) bool { return name != "" }) {
		rows := [][]string{{"id", "name"}}
		for value, name := range notes.Names {
			rows = append(rows, []string{strconv.Itoa(value), name})
		}
		return rows, err
	}
	rows := [][]string{append([]string{"id"}, notes.Columns...)}
	for value, row := range notes.Rows {
		rows = append(rows, append([]string{strconv.Itoa(value)}, row.Fields...))
	}
	return rows, err
}

func (b Band) notes() (notes bandNotes, err error) {
	dataset, err := open(b.Path, godal.RasterOnly(), rasterDrivers)
	if err != nil {
		return notes, err
	}
	defer release(dataset)
	name := "/vsimem/" + rand.Text()
	view, err := dataset.Translate(name, []string{"-b", strconv.Itoa(b.Number)}, godal.VRT, quiet)
	if err != nil {
		return notes, err
	}
	release(view)
	defer func() { _ = godal.VSIUnlink(name) }()
	file, err := godal.VSIOpen(name)
	if err != nil {
		return notes, err
	}
	defer file.Close()
	// Old files hold names in unknown code pages. Their accents are lost, and the rest is kept.
	decoder := xml.NewDecoder(unicode.UTF8.NewDecoder().Reader(file))
	err = decoder.Decode(&notes)
	return notes, err
}

// Attributes returns the fields of the layer's features, as rows below a header. It also reads a bare .dbf file.
func (v Vector) Attributes() (rows [][]string, err error) {
	err = v.withLayer(func(_ *godal.Dataset, layer godal.Layer) error {
		return eachFeature(layer, func(feature *godal.Feature) error {
			fields := feature.Fields()
			if rows == nil {
				rows = [][]string{slices.Sorted(maps.Keys(fields))}
			}
			var row []string
			for _, name := range rows[0] {
				row = append(row, fieldText(fields[name]))
			}
			rows = append(rows, row)
			return nil
		})
	})
	return rows, err
}

// Lookup returns a field of each shape that meets a box, in the file's own CRS. It reads only what its spatial index leads to.
func Lookup(path, field string, box orb.Bound) (texts []string, err error) {
	dataset, err := open(path, godal.VectorOnly(), vectorDrivers)
	if err != nil {
		return nil, err
	}
	defer release(dataset)
	switches := words("-select", field, "-spat", box.Left(), box.Bottom(), box.Right(), box.Top())
	found, err := dataset.VectorTranslate("", switches, godal.Memory, quiet)
	if err != nil {
		return nil, err
	}
	defer release(found)
	for _, layer := range found.Layers() {
		err = errors.Join(err, eachFeature(layer, func(feature *godal.Feature) error {
			texts = append(texts, feature.Fields()[field].String())
			return nil
		}))
	}
	return texts, err
}
