package raster

import (
	"image"
	"math"
	"slices"
)

// Census sums up the values of a raster.
type Census struct {
	// Counts holds how many cells have each value, if the values are a few whole numbers. Otherwise it is nil.
	Counts map[float64]int
	// Low and High are the extremes that were seen. Low is the greater if there is no data at all.
	Low, High float64
}

const (
	// maxCodes is the most values that pass for classes, and maxTableCodes the most in a file with a colour table.
	maxCodes      = 64
	maxTableCodes = 255
	// sampleCells is the most cells in a level that stands for the whole raster.
	sampleCells = 4 << 20
	chunkCells  = 1 << 18
)

// Survey opens a GeoTIFF that nothing describes. It reads every cell of a class map, so that no class is missed,
// and a sample of a surface. It leaves a class map's overviews unused if they invent classes or shift their shares.
func Survey(path string) (*Pyramid, Census, error) {
	p, err := OpenPyramid(path)
	if err != nil {
		return nil, Census{}, err
	}
	full, err := p.census(0)
	level := slices.IndexFunc(p.levels, func(size image.Point) bool { return size.X*size.Y <= sampleCells })
	if err != nil || full.Counts != nil && p.overviews == 0 {
		return p, full, err
	}
	if full.Counts == nil {
		err = p.scan(level, func(values []float64) bool {
			full.add(values)
			return true
		})
		return p, full, err
	}
	level = max(level, 1)
	sample, err := p.census(level)
	share := float64(p.levels[level].X*p.levels[level].Y) / float64(p.levels[0].X*p.levels[0].Y)
	if err == nil && !full.sampledBy(sample, share) {
		p.Close()
		p, err = openPyramid(path, withoutOverviews, gridOf)
	}
	return p, full, err
}

// census counts a level's values, and stops as soon as they cannot be classes.
func (p *Pyramid) census(level int) (Census, error) {
	c, limit := Census{map[float64]int{}, math.Inf(1), math.Inf(-1)}, maxCodes
	if p.Colors != nil {
		limit = maxTableCodes
	}
	err := p.scan(level, func(values []float64) bool {
		if c.add(values); len(c.Counts) > limit || p.Scale != 1 {
			c.Counts = nil
		}
		return c.Counts != nil
	})
	return c, err
}

// add counts values a run at a time.
func (c *Census) add(values []float64) {
	for start, end := 0, 0; start < len(values); start = end {
		value := values[start]
		for end < len(values) && math.Float64bits(values[end]) == math.Float64bits(value) {
			end++
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			continue
		}
		c.Low, c.High = min(c.Low, value), max(c.High, value)
		if value != math.Trunc(value) || math.Abs(value) > math.MaxUint32 {
			c.Counts = nil
		}
		if c.Counts != nil {
			c.Counts[value] += end - start
		}
	}
}

// sampledBy reports whether another census could be that of a share of the cells, picked without regard to their class.
func (c Census) sampledBy(sample Census, share float64) bool {
	for value := range sample.Counts {
		if c.Counts[value] == 0 {
			return false
		}
	}
	for value, count := range c.Counts {
		expected := float64(count) * share
		if math.Abs(float64(sample.Counts[value])-expected) > 1+4*math.Sqrt(expected)+0.02*expected {
			return false
		}
	}
	return sample.Counts != nil
}

// scan visits a level's values, in chunks of whole blocks, until visit returns false.
func (p *Pyramid) scan(level int, visit func(values []float64) bool) error {
	chunk := image.Pt(p.block.X, min(p.block.Y, 2*BlockSide))
	chunk.Y *= max(chunkCells/(chunk.X*chunk.Y), 1)
	values := make([]float64, chunk.X*chunk.Y)
	for _, cells := range cut(image.Rectangle{Max: p.levels[level]}, chunk) {
		if err := p.Read(level, cells, values); err != nil || !visit(values[:cells.Dx()*cells.Dy()]) {
			return err
		}
	}
	return nil
}
