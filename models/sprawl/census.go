package sprawl

import (
	"math"
	"slices"

	"github.com/landcast-maps/landcast/models"
)

// Census is the people of the region, and then of each zone, as a population driver counted them in some year.
type Census struct {
	Year   int
	People []float64
}

// CensusAt counts the people that were known of in the year of one of a history's maps. It is nil if none were.
// A population with no date is taken to be that of the newest map.
func CensusAt(h models.History, year int) (*Census, error) {
	drivers := h.Until(year).CurrentDrivers()
	i := slices.IndexFunc(drivers, func(d models.Driver) bool { return d.Kind == models.Population && (d.Year != 0 || year == h.Origin()) })
	if i < 0 {
		return nil, nil
	}
	census, region := &Census{drivers[i].Year, make([]float64, 1+len(h.Zones.Names))}, h.Start().Cells
	counts, inRegion := new([models.Side * models.Side]float32), h.Legend.All().Flags()
	for _, w := range h.Grid.Windows() {
		if err := drivers[i].Read(w, counts); err != nil {
			return nil, err
		}
		for _, spot := range spotsOf(w, region, inRegion, nil) {
			if people := float64(counts[spot]); people > 0 {
				for _, area := range h.Zones.Holding(w.Cell(spot)) {
					census.People[area] += people
				}
			}
		}
	}
	return census, nil
}

// Dated is the indicators of the region and of each zone in one year, with its census if it has one.
type Dated struct {
	Year   int
	Areas  []Indicators
	Census *Census
}

// AddPeople sets the indicators that need a census. SDG 11.3.1 compares yearly rates since an earlier date, as maps
// and censuses need not be of the same years.
func (d Dated) AddPeople(earlier Dated) {
	if d.Census == nil {
		return
	}
	for i, people := range d.Census.People {
		a := &d.Areas[i]
		a.PeoplePerBuiltKm2 = ifFinite(100 * people / a.BuiltHectares)
		if earlier.Census == nil {
			continue
		}
		consumption := math.Log(a.BuiltHectares/earlier.Areas[i].BuiltHectares) / float64(d.Year-earlier.Year)
		if growth := ifFinite(math.Log(people/earlier.Census.People[i]) / float64(d.Census.Year-earlier.Census.Year)); growth != nil {
			a.SDG1131 = ifFinite(consumption / *growth)
		}
	}
}

func ifFinite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
