// Package features describes each cell by the land around it, a window at a time. Every model reads its inputs here.
package features

import (
	"fmt"
	"slices"
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// Reach is how many cells a feature sees in each direction. Distances saturate there.
const Reach = 31

// MaxSide is the widest square that a share is exact over. Wider ones are rounded to whole blocks of cells.
const MaxSide = 2*Reach + 1

// Subject is the kind of cell that a feature looks for.
type Subject struct {
	Is models.ClassSet `json:"is"`
	// Was, unless empty, narrows the subject to cells that changed from one of these classes in the last interval.
	Was models.ClassSet `json:"was,omitzero"`
}

// Kind is what a feature measures.
type Kind string

const (
	// Share is the subject's share of the valid cells in a square of an odd Side around the cell.
	Share Kind = "share"
	// Distance is the metres to the nearest cell of the subject, up to Reach cells.
	Distance Kind = "distance"
	// Sides is how many of the four cells that share a side with the cell are of the subject's classes.
	Sides Kind = "sides"
	// DriverValue is the value of the named Driver, or NaN.
	DriverValue Kind = "driver"
	// DriverCategory is 1 where the named Driver holds Code, and 0 elsewhere.
	DriverCategory Kind = "category"
)

// Feature is one number about a cell.
type Feature struct {
	Kind    Kind    `json:"kind"`
	Subject Subject `json:"subject,omitzero"`
	Side    int     `json:"side,omitempty"`
	Driver  string  `json:"driver,omitempty"`
	Code    float32 `json:"code,omitempty"`
}

// Scene is the land as a model sees it at one date.
type Scene struct {
	Grid models.Grid
	// Now and Before include the land around the boundary. Before is the map one interval earlier, or nil.
	Now, Before []uint8
	Drivers     []models.Driver
	// blockSums holds the tables for wide shares, by subject.
	blockSums sync.Map
}

// SceneAt returns the scene at a history's origin.
func SceneAt(h models.History) *Scene {
	scene := &Scene{Grid: h.Grid, Now: h.Start().Context, Drivers: h.CurrentDrivers()}
	if len(h.Maps) > 1 {
		scene.Before = h.Previous().Context()
	}
	return scene
}

func (s *Scene) driver(name string) (models.Driver, error) {
	i := slices.IndexFunc(s.Drivers, func(d models.Driver) bool { return d.Name == name })
	if i < 0 {
		return models.Driver{}, fmt.Errorf("the driver %q is not known at this date", name)
	}
	return s.Drivers[i], nil
}

// Table returns a column for each feature, with a row for each of the cells, which must ascend.
func (s *Scene) Table(cells []int32, features []Feature) ([][]float32, error) {
	columns := make([][]float32, len(features))
	for i := range columns {
		columns[i] = make([]float32, len(cells))
	}
	windows := len(s.Grid.Windows())
	rows, spots := make([][]int32, windows), make([][]models.Spot, windows)
	for row, cell := range cells {
		window, spot := s.Grid.Locate(int(cell))
		rows[window], spots[window] = append(rows[window], int32(row)), append(spots[window], spot)
	}
	return columns, s.Grid.EachWindow(func(w models.Window) error {
		if len(rows[w.Index]) == 0 {
			return nil
		}
		view := s.View(w)
		defer view.Close()
		values := make([]float32, len(rows[w.Index]))
		for i, feature := range features {
			if err := view.Read(feature, spots[w.Index], values); err != nil {
				return err
			}
			for j, row := range rows[w.Index] {
				columns[i][row] = values[j]
			}
		}
		return nil
	})
}
