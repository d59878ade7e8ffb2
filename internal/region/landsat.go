package region

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/sources"
	"github.com/landcast-maps/landcast/internal/text"
	"github.com/landcast-maps/landcast/models/landsat"
)

// LandsatSpec names the scenes that built-up maps are made from.
type LandsatSpec struct {
	// Scenes is a folder. Without it, the scenes come from the catalogue of the public source "landsat".
	Scenes string `toml:"scenes"`
	Years  []int  `toml:"years"`
	Index  string `toml:"index"`
	// Threshold replaces Otsu's in every epoch.
	Threshold *float64 `toml:"threshold"`
	// Reference holds maps to score against, by year, and ReferenceBuilt the codes that mean built in them.
	Reference      map[string]Source `toml:"reference"`
	ReferenceBuilt []float64         `toml:"reference_built"`

	// Chosen is set by Fetch, by year. Its checksums stand for the scenes in the digest.
	Chosen map[int]metrics.SceneChoice `toml:"-"`
	files  map[int][]sources.View
	// unsaved is why the choice could not be frozen.
	unsaved error
}

func (l *LandsatSpec) index() (landsat.Index, error) {
	var names []string
	for _, index := range landsat.Indices {
		if l.Index == "" || text.Fold(l.Index) == index.Name {
			return index, nil
		}
		names = append(names, index.Name)
	}
	return landsat.Index{}, fmt.Errorf("there is no index %q. %s", l.Index, text.Suggest(l.Index, names))
}

// checkLandsat finds the mistakes that would otherwise show only after the downloads.
func (s *Spec) checkLandsat() error {
	if s.Landsat == nil {
		return nil
	}
	for year := range s.Landsat.Reference {
		if !slices.Contains(s.Landsat.Years, yearOf(year)) {
			return s.problem("landsat.reference."+year, fmt.Errorf("%s is not one of the years %v", year, s.Landsat.Years))
		}
	}
	_, err := s.Landsat.index()
	return s.problem("landsat.index", err)
}

// scenesFrame returns the grid of the newest local scene, widened to hold them all.
func (f fetcher) scenesFrame() (frame raster.Grid, err error) {
	scenes, err := sources.FindScenes(f.locate(f.Landsat.Scenes))
	if scenes = sources.Near(scenes, f.Landsat.Years...); len(scenes) == 0 {
		return frame, cmp.Or(err, sources.NoScene(f.Landsat.Years[0]))
	}
	for _, scene := range slices.Backward(scenes) {
		grid, err := scene.Grid()
		if err != nil {
			return frame, err
		}
		frame = cmp.Or(frame, grid)
		box, err := grid.BoundIn(frame.CRS.WKT)
		if err != nil {
			return frame, err
		}
		frame = frame.Part(frame.Rect().Union(frame.Around(box)))
	}
	return frame, nil
}

// chooseScenes settles each epoch's scenes, and freezes the choice in a file beside the region's.
func (f fetcher) chooseScenes() error {
	if f.Landsat == nil {
		return nil
	}
	survey, err := f.survey()
	if err != nil {
		return f.problem("landsat", err)
	}
	list, err := survey.OpenList(strings.TrimSuffix(f.Path, filepath.Ext(f.Path)) + ".scenes.json")
	if err != nil {
		return err
	}
	l := f.Landsat
	l.Chosen, l.files = list.Epochs, map[int][]sources.View{}
	for _, year := range l.Years {
		if l.files[year], err = survey.Scenes(f.ctx, list, year); err != nil {
			return f.problem("landsat", err)
		}
	}
	l.unsaved = list.Save()
	return nil
}

func (f fetcher) survey() (survey sources.Survey, err error) {
	public, err := sources.Find("landsat", f.Sources)
	if err != nil {
		return survey, err
	}
	f.credit(public)
	if err := f.loadBounds(); err != nil {
		return survey, err
	}
	survey.Grid, survey.Epochs, survey.Inside = f.Raster, f.Landsat.Years, f.inside()
	if f.Landsat.Scenes == "" {
		survey.Catalogue = &sources.Catalogue{Source: public, Cache: f.cache}
	} else {
		survey.Local, err = sources.FindScenes(f.locate(f.Landsat.Scenes))
	}
	return survey, err
}

// inside is 1 for the land that is within the boundary and not excluded.
func (r *Region) inside() []uint8 {
	cells := make([]uint8, r.History.Grid.Len())
	for cell := range cells {
		if (r.History.Inside == nil || r.History.Inside.Has(cell)) && !r.excluded.Has(cell) {
			cells[cell] = 1
		}
	}
	return cells
}
