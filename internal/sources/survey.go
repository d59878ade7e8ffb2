package sources

import (
	"cmp"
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
	Epochs []int
	// The scenes come from Catalogue or, if that is nil, from Local.
	Catalogue *Catalogue
	Local     []Scene
}

// NoScene explains that an epoch has nothing to make a composite of.
func NoScene(epoch int) error {
	return fmt.Errorf("no Tier 1 scene from %d to %d, and no nearer to another of the years, shows any of the area free of cloud. Scenes must be Collection 2 Level-2, with the file names that USGS gave them", epoch-1, epoch+1)
}

// choose picks an epoch's period, reading only the quality files of the candidates.
func (s Survey) choose(ctx context.Context, epoch int) (choice metrics.SceneChoice, err error) {
	candidates, err := s.candidates(ctx, epoch)
	if err != nil {
		return choice, err
	}
	// No two epochs share a scene, which would hide the change between them and show a backtest its answer.
	candidates = slices.DeleteFunc(candidates, func(scene Scene) bool { return landsat.NearestEpoch(scene.Date, s.Epochs) != epoch })
	local, err := s.download(ctx, candidates, qualityFile)
	if err != nil {
		return choice, err
	}
	seen, shares, err := s.look(ctx, local, epoch)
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

// download places the scenes on the grid, with local paths for their files from a position on.
func (s Survey) download(ctx context.Context, scenes []Scene, firstFile int) ([]View, error) {
	views := make([]View, len(scenes))
	return views, InParallel(ctx, len(scenes), func(ctx context.Context, i int) (err error) {
		local := scenes[i]
		for file := firstFile; file < sceneFiles && s.Catalogue != nil; file++ {
			if local.Files[file], err = s.Catalogue.crop(ctx, local.Files[file], s.Grid); err != nil {
				return err
			}
		}
		views[i], err = local.on(s.Grid)
		return err
	})
}

// look counts the area's cells by the months in which they are seen, and returns the share that each view shows.
func (s Survey) look(ctx context.Context, views []View, epoch int) (seen map[landsat.Months]int, shares []float64, err error) {
	var mu sync.Mutex
	seen, shares = map[landsat.Months]int{}, make([]float64, len(views))
	for _, square := range s.Grid.Squares(squareSide) {
		var inside []uint8
		for y := square.Min.Y; y < square.Max.Y; y++ {
			inside = append(inside, s.Inside[y*s.Grid.Width+square.Min.X:][:square.Dx()]...)
		}
		months := make([]landsat.Months, len(inside))
		err := models.Parallel(len(views), func(i int) error {
			cells, err := views[i].clearCells(square)
			month := landsat.MonthOf(views[i].Date, epoch)
			mu.Lock()
			defer mu.Unlock()
			for cell, isClear := range cells {
				if isClear && inside[cell] != 0 {
					months[cell] |= month
					shares[i]++
				}
			}
			return err
		})
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		for cell, when := range months {
			seen[when] += int(inside[cell])
		}
	}
	area := max(models.Count(s.Inside, 1)[1], 1)
	for i := range shares {
		shares[i] /= float64(area)
	}
	return seen, shares, nil
}
