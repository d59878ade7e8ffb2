package sources

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/landsat"
)

// Survey finds the scenes that show an area.
type Survey struct {
	Grid raster.Grid
	// Inside is 1 for the cells that must be seen, and 0 for the rest.
	Inside []uint8
	// The scenes come from Catalogue or, if that is nil, from Local.
	Catalogue *Catalogue
	Local     []Scene
}

// NoScene explains that an epoch has nothing to make a composite of.
func NoScene(epoch int) error {
	return fmt.Errorf("no Tier 1 scene from %d to %d shows any of the area free of cloud. Scenes must be Collection 2 Level-2, with the file names that USGS gave them", epoch-1, epoch+1)
}

// choose picks an epoch's period, reading only the quality files of the candidates.
func (s Survey) choose(ctx context.Context, epoch int) (choice metrics.SceneChoice, err error) {
	candidates, err := s.candidates(ctx, epoch)
	if err != nil {
		return choice, err
	}
	local, err := s.download(ctx, candidates, qualityFile)
	if err != nil {
		return choice, err
	}
	seen, shares, err := s.look(local, epoch)
	if err != nil {
		return choice, err
	}
	period := landsat.ChoosePeriod(seen)
	if period.Coverage == 0 {
		return choice, NoScene(epoch)
	}
	choice = metrics.SceneChoice{From: period.Start(epoch).Format("2006-01"), Months: period.Length, Coverage: period.Coverage}
	for i, scene := range candidates {
		if shares[i] == 0 || landsat.MonthOf(scene.Date, epoch)&period.Months() == 0 {
			continue
		}
		record := metrics.Scene{ID: scene.ID, Coverage: shares[i]}
		if s.Catalogue != nil {
			record.Addresses = scene.Files[:]
		}
		choice.Scenes = append(choice.Scenes, record)
	}
	return choice, nil
}

func (s Survey) candidates(ctx context.Context, epoch int) (scenes []Scene, err error) {
	area, err := s.Grid.LonLatBound()
	if err != nil {
		return nil, err
	}
	if s.Catalogue != nil {
		return s.Catalogue.search(ctx, area, epoch)
	}
	for _, scene := range Near(s.Local, epoch) {
		grid, err := scene.Grid()
		if err != nil {
			return nil, err
		}
		box, err := grid.LonLatBound()
		if err != nil {
			return nil, err
		}
		if box.Intersects(area) || max(box.Right(), area.Right()) > 180 {
			scenes = append(scenes, scene)
		}
	}
	return scenes, nil
}

// download returns the scenes with local paths for their files from a position on.
func (s Survey) download(ctx context.Context, scenes []Scene, firstFile int) ([]Scene, error) {
	local := slices.Clone(scenes)
	return local, InParallel(ctx, len(scenes), func(ctx context.Context, i int) error {
		err := scenes[i].check()
		for file := firstFile; file < sceneFiles && s.Catalogue != nil && err == nil; file++ {
			local[i].Files[file], err = s.Catalogue.crop(ctx, scenes[i].Files[file], s.Grid)
		}
		return err
	})
}

// look counts the area's cells by the months in which they are seen, and returns the share that each scene shows.
func (s Survey) look(scenes []Scene, epoch int) (seen map[landsat.Months]int, shares []float64, err error) {
	var mu sync.Mutex
	months, area := make([]landsat.Months, len(s.Inside)), models.Count(s.Inside, 1)[1]
	shares = make([]float64, len(scenes))
	err = models.Parallel(len(scenes), func(i int) error {
		cells, err := scenes[i].clearCells(s.Grid)
		month, shown := landsat.MonthOf(scenes[i].Date, epoch), 0
		mu.Lock()
		defer mu.Unlock()
		for cell, isClear := range cells {
			if isClear && s.Inside[cell] != 0 {
				months[cell] |= month
				shown++
			}
		}
		shares[i] = float64(shown) / float64(max(area, 1))
		return err
	})
	seen = map[landsat.Months]int{}
	for cell, when := range months {
		seen[when] += int(s.Inside[cell])
	}
	return seen, shares, err
}
