package ingest

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landsat"
	"github.com/landcast-maps/landcast/styles"
)

// builtLegend is the legend of maps that only say what is built.
var builtLegend = models.Legend{
	{Name: "open", Title: "Open land", Code: 1, Color: "#e8e2d0"},
	{Name: "built", Title: "Built", Role: models.Built, Code: 2, Color: styles.RoleColors[string(models.Built)][0]},
}

func (r *Region) loadFirstBuilt(years []int) error {
	band, err := r.band(r.FirstBuilt.Source)
	if err != nil {
		return err
	}
	r.History.Legend = builtLegend
	// firstMap holds the position in years, from 1, of the first map on which a cell is built. Past them, it never is.
	firstMap := make([]uint8, r.History.Grid.Len())
	// No data means never built, so it is read as a value. In whole numbers, only what lies beyond the file is NaN.
	never := band.NoData
	band.NoData = math.NaN()
	// The mode of years would favour "never", which is one value against many.
	err = band.Align(r.Raster, raster.Samples, func(first int, strip []float64) error {
		for i, year := range strip {
			built := year > 0 && year != never
			if built && year < 1000 {
				return fmt.Errorf("%s holds %g, which is not a year. Each cell must hold the year in which it was first built on, or 0", r.FirstBuilt.Path, year)
			}
			if built {
				at, _ := slices.BinarySearchFunc(years, year, func(mapped int, year float64) int { return cmp.Compare(float64(mapped), year) })
				firstMap[first+i] = uint8(at + 1)
			} else if !math.IsNaN(year) || !band.Integer {
				firstMap[first+i] = uint8(len(years) + 1)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, year := range years {
		var classOf [256]uint8
		copy(classOf[1:], slices.Concat(slices.Repeat([]uint8{landsat.Built}, i+1), slices.Repeat([]uint8{landsat.Open}, len(years)-i)))
		r.addMap(year, translated(firstMap, &classOf))
	}
	return r.noteAlignment("first_built", band, raster.Samples)
}
