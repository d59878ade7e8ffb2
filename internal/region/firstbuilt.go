package region

import (
	"fmt"
	"math"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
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
	for _, year := range years {
		cells := make([]uint8, r.History.Grid.Len())
		r.History.Maps = append(r.History.Maps, models.Map{Year: year, Cells: cells, Context: cells})
	}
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
			for _, m := range r.History.Maps {
				if built && year <= float64(m.Year) {
					m.Cells[first+i] = 2
				} else if !math.IsNaN(year) || !band.Integer {
					m.Cells[first+i] = 1
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.noteAlignment("first_built", band, raster.Samples)
}
