package region

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
)

// Region is a region file's inputs, cleaned and on one grid.
type Region struct {
	*Spec
	Raster  raster.Grid
	History models.History
	// Scenarios holds the departures from the trend, in the file's order.
	Scenarios []models.Scenario
	// Notes says what was done to the inputs that a reader of the results should know.
	Notes []string

	mu      sync.Mutex
	scratch []io.Closer
}

// Load reads every input. Close the region when its drivers are no longer needed.
func (s *Spec) Load() (*Region, error) {
	r := &Region{Spec: s, History: models.History{Fill: s.FillGaps, BuiltReverts: s.BuiltReverts}}
	for _, step := range []func() error{r.chooseGrid, r.loadMaps, r.clip, r.loadZones, r.loadDrivers, r.loadScenarios} {
		if err := step(); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	slices.Sort(r.Notes)
	return r, nil
}

// Close frees the scratch files that hold the drivers.
func (r *Region) Close() (err error) {
	for _, file := range r.scratch {
		err = errors.Join(err, file.Close())
	}
	return err
}

func (r *Region) note(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Region) loadZones() error {
	if r.Zones == nil {
		return nil
	}
	cells, names, err := r.vector(*r.Zones).Labels(r.Raster, r.Zones.Field)
	if err == nil && slices.Max(cells) == 0 {
		err = r.missesMaps(*r.Zones)
	}
	r.History.Zones = models.Zones{Names: names, Cells: cells}
	return r.problem("zones", err)
}
