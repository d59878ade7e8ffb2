package ingest

import (
	"errors"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/internal/text"
)

// The limits, which lie well above real use.
const (
	maxCells = 2_000_000_000
	// maxBands is the most bands in one driver's file.
	maxBands = 256
)

// A build takes baseBytes, and for each cell workBytes, more with a boundary, and a little for each packed map.
const (
	baseBytes     = 500e6
	workBytes     = 12
	boundaryBytes = 2
	mapBytes      = 0.25
	// Landsat needs a composite, and each epoch's map and surfaces.
	compositeBytes, epochBytes = 15, 2.5
)

// machineMemory returns the bytes that this process may use: its container's, or else the machine's.
var machineMemory = memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)

// Memory estimates the bytes that a build takes at its peak.
func (r *Region) Memory() float64 {
	years := r.Years()
	cellBytes := workBytes + mapBytes*float64(len(years))
	if r.Boundary != nil {
		cellBytes += boundaryBytes
	}
	if r.Landsat != nil {
		cellBytes += compositeBytes + epochBytes*float64(len(years))
	}
	return baseBytes + r.cells()*cellBytes
}

func (r *Region) cells() float64 { return float64(r.Raster.Width) * float64(r.Raster.Height) }

// checkSize refuses a grid that has too many cells, or too many for this machine, before any is read.
func (r *Region) checkSize() error {
	fitting, limit := float64(maxCells), text.Sprintf("the limit is %d million cells", maxCells/1_000_000)
	if memory, err := machineMemory(); err == nil && float64(memory) > baseBytes {
		if room := r.cells() * (float64(memory) - baseBytes) / (r.Memory() - baseBytes); room < fitting {
			fitting, limit = room, text.Sprintf("this machine has %.1f GB", float64(memory)/1e9)
		}
	}
	if r.cells() <= fitting {
		return nil
	}
	width, height, err := r.Raster.CellMetres()
	if err != nil {
		return err
	}
	// A tenth more, as [grid] measures a cell in the CRS's nominal metres.
	cell := 1.1 * max(width, height, r.Raster.Transform[1]*r.Raster.CRS.Metres) * math.Sqrt(r.cells()/fitting)
	step := math.Pow(10, math.Floor(math.Log10(cell))) / 2
	return errors.New(text.Sprintf("its %.0f million cells would take about %.1f GB of memory, and %s. Set a boundary, or cell = %s under [grid]",
		r.cells()/1e6, r.Memory()/1e9, limit, regionfile.NumberCode(math.Ceil(cell/step)*step)))
}
