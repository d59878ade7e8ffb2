package ingest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/internal/sources"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landsat"
	"github.com/landcast-maps/landcast/models/score"
)

// Imagery is what the Landsat step gives besides the maps.
type Imagery struct {
	metrics.Landsat
	// Planes holds every index of every epoch.
	Planes []IndexPlane
	// Inside is 1 for the cells that are published.
	Inside []uint8
}

// IndexPlane is one index in one epoch.
type IndexPlane struct {
	landsat.Index
	Year int
	models.Plane
}

// epoch is a year of imagery on its way to a map.
type epoch struct {
	*metrics.Epoch
	surfaces []landsat.Surface
	// cells is nil if the map is withheld, and truth is nil without a reference map.
	cells, truth []uint8
}

// loadLandsat makes a map of built land for each year whose imagery supports one, which may be none.
func (r *Region) loadLandsat(years []int) error {
	index, _ := r.Landsat.BuiltIndex() // checked on reading
	r.History.Legend = builtLegend
	r.Imagery = &Imagery{Landsat: metrics.Landsat{Index: index.Name, Epochs: make([]metrics.Epoch, len(years))}, Inside: r.inside()}
	var mapped []epoch
	for i, year := range years {
		e := epoch{Epoch: &r.Imagery.Epochs[i]}
		e.Year, e.SceneChoice = year, r.Landsat.Chosen[year]
		if err := r.readEpoch(&e); err != nil {
			return err
		}
		if e.cells != nil {
			mapped = append(mapped, e)
		}
	}
	r.keepMaps(mapped)
	if r.unfrozen != nil {
		r.note("The choice of Landsat scenes is not frozen, so a rebuild may use others: %v.", r.unfrozen)
	}
	return nil
}

func (r *Region) readEpoch(e *epoch) error {
	composite, err := sources.Composite(r.scenes[e.Year], r.Raster)
	if err != nil {
		return err
	}
	e.surfaces = composite.Surfaces()
	if reference, ok := r.Landsat.Reference[strconv.Itoa(e.Year)]; ok {
		if e.truth, err = r.readReference(reference); err != nil {
			return fmt.Errorf("the reference of %d: %w", e.Year, err)
		}
		e.IndexScores = map[string]score.ClassAgreement{}
	}
	for _, index := range landsat.Indices {
		values := index.Plane(composite)
		plane, err := r.spool(func(y int, row []float32) { copy(row, values[y*len(row):]) })
		if err != nil {
			return err
		}
		r.Imagery.Planes = append(r.Imagery.Planes, IndexPlane{index, e.Year, plane})
		if index.Name == "ndbi" || index.Name == "savi" {
			r.History.Drivers = append(r.History.Drivers, models.Driver{Name: strings.ToUpper(index.Name), Kind: models.Quantity, Year: e.Year, Plane: plane})
		}
		if index.Name == r.Imagery.Index {
			r.classifyEpoch(e, index, values)
		}
		if e.truth != nil {
			threshold := index.Threshold(values, e.surfaces, r.Imagery.Inside)
			e.IndexScores[index.Name] = builtScore(e.truth, index.Classify(values, e.surfaces, threshold.Value))
		}
	}
	return nil
}

func (r *Region) classifyEpoch(e *epoch, index landsat.Index, values []float32) {
	threshold := index.Threshold(values, e.surfaces, r.Imagery.Inside)
	if r.Landsat.Threshold != nil {
		threshold = landsat.Threshold{Value: *r.Landsat.Threshold}
	}
	if e.Threshold, e.Withheld = threshold.Value, threshold.Doubt; e.Withheld == "" {
		e.cells = index.Classify(values, e.surfaces, e.Threshold)
		return
	}
	r.note("There is no map of built land for %d, only the indices: %s. If there is a town, look at the layer %s-%[1]d and set threshold in [landsat].",
		e.Year, e.Withheld, index.Name)
}

// keepMaps corrects the epochs' maps against each other, and adds them to the history.
func (r *Region) keepMaps(epochs []epoch) {
	var maps []landsat.Map
	var surfaces [][]landsat.Surface
	for _, e := range epochs {
		maps, surfaces = append(maps, landsat.Map{Year: e.Year, Cells: e.cells}), append(surfaces, e.surfaces)
	}
	reversals, scores := landsat.Correct(maps, r.Imagery.Inside), []string{}
	for i, e := range epochs {
		if e.Reversals = reversals[i]; e.truth != nil {
			e.MapScore = new(builtScore(e.truth, e.cells))
			scores = append(scores, fmt.Sprintf("%.2f in %d", e.MapScore.F1, e.Year))
		}
	}
	landsat.DropWater(maps, surfaces)
	for _, m := range maps {
		r.addMap(m.Year, m.Cells, m.Revisions...)
	}
	if len(epochs) > 0 {
		r.Imagery.Verdict = imageryVerdict(r.Imagery.Index, scores)
		r.note("%s", r.Imagery.Verdict)
	}
}

func imageryVerdict(index string, scores []string) string {
	if len(scores) == 0 {
		return "The maps of built land are unvalidated pseudo-labels: a threshold on " + strings.ToUpper(index) + " can take bare soil for town."
	}
	return "The maps of built land come from Landsat. Against the reference, their F1 score is " + strings.Join(scores, ", ") + "."
}

// readReference returns a reference map as open and built land, within the boundary. Polygons outline what is built.
func (r *Region) readReference(source regionfile.Source) (truth []uint8, err error) {
	if r.isVector(source) {
		truth, err = r.mask(source)
		for i := range truth {
			truth[i] += landsat.Open
		}
	} else {
		truth, err = r.readBuiltCodes(source)
	}
	if err != nil {
		return nil, err
	}
	for cell, inside := range r.Imagery.Inside {
		truth[cell] *= inside
	}
	if !slices.Contains(truth, landsat.Built) || !slices.Contains(truth, landsat.Open) {
		return nil, fmt.Errorf(`%s must show both built and open land within the region. Check its place, reference_built, and whether it needs nodata = "none"`, source.Path)
	}
	return truth, nil
}

func (r *Region) readBuiltCodes(source regionfile.Source) ([]uint8, error) {
	band, err := r.band(source)
	if err != nil {
		return nil, err
	}
	truth, built := make([]uint8, r.History.Grid.Len()), r.Landsat.ReferenceBuilt
	return truth, band.Align(r.Raster, raster.Codes, func(first int, strip []float64) error {
		for i, code := range strip {
			switch {
			case math.IsNaN(code):
			case built == nil && code != 0 && code != 1:
				return fmt.Errorf("%s holds code %g. Say which codes mean built, as in reference_built = [%[2]g]", source.Path, code)
			case built == nil && code == 1 || slices.Contains(built, code):
				truth[first+i] = landsat.Built
			default:
				truth[first+i] = landsat.Open
			}
		}
		return nil
	})
}

func builtScore(truth, cells []uint8) score.ClassAgreement {
	return score.Agree(models.CrossTabulate(truth, cells, len(builtLegend))).Classes[landsat.Built-1]
}
