package region

import (
	"fmt"
	"image/color"
	"math"
	"strconv"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
)

// codedMap is a map before its codes are grouped into classes.
type codedMap struct {
	key    string
	source Source
	// cells holds a position in codes, from 1, or 0 for no data.
	cells  []uint8
	codes  []Code
	colors []color.NRGBA
}

const maxCodes = 255

func (r *Region) loadMaps() error {
	years, _ := r.years() // checked on reading
	if r.FirstBuilt != nil {
		return r.problem("first_built", r.loadFirstBuilt(years))
	}
	coded := make([]codedMap, len(years))
	err := models.Parallel(len(years), func(i int) error {
		year := strconv.Itoa(years[i])
		coded[i] = codedMap{key: "maps." + year, source: r.Maps[year]}
		return r.problem(coded[i].key, r.readCodes(&coded[i]))
	})
	if err != nil {
		return err
	}
	numbers, err := r.makeLegend(coded)
	if err != nil {
		return err
	}
	for i, m := range coded {
		if err := r.classify(m, numbers); err != nil {
			return r.problem(m.key, err)
		}
		r.History.Maps = append(r.History.Maps, models.Map{Year: years[i], Cells: m.cells, Context: m.cells})
	}
	return nil
}

func (r *Region) readCodes(m *codedMap) error {
	m.cells = make([]uint8, r.History.Grid.Len())
	if r.isVector(m.source) {
		return r.readPolygons(m)
	}
	band, err := r.band(m.source)
	if err != nil {
		return err
	}
	m.colors = band.Colors
	positions := map[float64]uint8{}
	return band.Align(r.Raster, raster.Codes, func(first int, strip []float64) error {
		last, position := math.NaN(), uint8(0)
		for i, value := range strip {
			if math.IsNaN(value) {
				continue
			}
			if value != last {
				if last, position = value, positions[value]; position == 0 {
					if len(m.codes) == maxCodes || value != math.Trunc(value) {
						return fmt.Errorf("%s holds values such as %g, so it is not a map of classes. Was it resampled with another method than nearest neighbour?", m.source.Path, value)
					}
					m.codes = append(m.codes, numberCode(value))
					position = uint8(len(m.codes))
					positions[value] = position
				}
			}
			m.cells[first+i] = position
		}
		return nil
	})
}

func (r *Region) readPolygons(m *codedMap) error {
	cells, labels, err := r.vector(m.source).Labels(r.Raster, m.source.Field)
	if err != nil {
		return err
	}
	if len(labels) > maxCodes {
		return fmt.Errorf("the field %q of %s has %d different values, too many for classes", m.source.Field, m.source.Path, len(labels))
	}
	for _, label := range labels {
		m.codes = append(m.codes, Code(label))
	}
	for i, position := range cells {
		m.cells[i] = uint8(position)
	}
	return nil
}

// classify turns a map's cells into class numbers, in place.
func (r *Region) classify(m codedMap, numbers map[Code]int) error {
	counts, valid := models.Count(m.cells, len(m.codes)), 0
	for _, count := range counts {
		valid += count
	}
	if valid == 0 {
		return r.missesMaps(m.source)
	}
	var classOf [256]uint8
	for i, code := range m.codes {
		number, listed := numbers[code]
		classOf[i+1] = uint8(number)
		switch share := 100 * float64(counts[i+1]) / float64(valid); {
		case listed:
		case share >= 1:
			return fmt.Errorf("%s holds code %s on %.1f%% of its cells, and no class lists it.\nAdd it to a class, or to ignore = [%[2]s] if it means no data", m.source.Path, code, share)
		default:
			r.note("%s: %d cells of code %s, which no class lists, count as no data.", m.key, counts[i+1], code)
		}
	}
	for i, position := range m.cells {
		m.cells[i] = classOf[position]
	}
	return nil
}

// builtLegend is the legend of maps that only say what is built.
var builtLegend = models.Legend{
	{Name: "open", Title: "Open land", Code: 1, Color: "#e8e2d0"},
	{Name: "built", Title: "Built", Role: models.Built, Code: 2, Color: roleColors[models.Built][0]},
}

func (r *Region) loadFirstBuilt(years []int) error {
	band, err := r.band(r.FirstBuilt.Source)
	if err != nil {
		return err
	}
	r.History.Legend = builtLegend
	for _, year := range years {
		cells := make([]uint8, r.History.Grid.Len())
		r.History.Maps = append(r.History.Maps, models.Map{Year: year, Cells: cells, Context: cells})
	}
	// No data means never built, so it is read as a value. Only what lies beyond the file is NaN.
	never := band.NoData
	band.NoData = math.NaN()
	return band.Align(r.Raster, raster.Codes, func(first int, strip []float64) error {
		for _, m := range r.History.Maps {
			for i, year := range strip {
				if year > 0 && year <= float64(m.Year) && year != never {
					m.Cells[first+i] = 2
				} else if !math.IsNaN(year) || !band.Integer {
					m.Cells[first+i] = 1
				}
			}
		}
		return nil
	})
}
