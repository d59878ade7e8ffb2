package raster

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"github.com/airbusgeo/godal"
)

// Values says what a band holds, which decides how it is resampled.
type Values int

// The kinds of values.
const (
	Codes   Values = iota // by mode from a source at least twice as fine, else by nearest neighbour
	Numbers               // by mean from a source at least twice as fine, else bilinearly
	Counts                // summed, so that the total is kept
	Samples               // by nearest neighbour, which keeps the share of each value
)

// Method is a way to resample. GDAL knows it by this name.
type Method string

// The methods. Copy is for cells that coincide.
const (
	Copy     Method = ""
	Nearest  Method = "near"
	Mode     Method = "mode"
	Bilinear Method = "bilinear"
	Mean     Method = "average"
	Sum      Method = "sum"
)

const (
	// slack allows for two projections that measure the same ratio of cell sizes differently.
	slack = 0.05
	// maxSamples is the most samples each way from which a cell's commonest class is found.
	maxSamples = 64
	// maxValues bounds what is read at once.
	maxValues = 1 << 20
)

// Method says how the band gets onto a grid.
func (b Band) Method(grid Grid, values Values) (Method, error) {
	if _, ok := b.Grid.NorthFirst().Offset(grid.NorthFirst()); ok {
		return Copy, nil
	}
	across, down, err := b.cellsIn(grid)
	finer := min(across, down) > 2-slack
	switch {
	case values == Counts:
		return Sum, err
	case values == Codes && finer:
		return Mode, err
	case values != Numbers, b.signedBytes:
		return Nearest, err
	case finer:
		return Mean, err
	}
	return Bilinear, err
}

// cellsIn returns how many of the band's cells span one of a grid's.
func (b Band) cellsIn(grid Grid) (across, down float64, err error) {
	fromWidth, fromHeight, err := b.Grid.CellMetres()
	if err != nil {
		return 0, 0, fmt.Errorf("%s: %w", b.Path, err)
	}
	toWidth, toHeight, err := grid.CellMetres()
	return toWidth / fromWidth, toHeight / fromHeight, err
}

// Align reads the band onto a grid, a strip of rows at a time, and passes each to visit with its first cell's index.
// Values are as stored, before scale and offset, with NaN for no data.
func (b Band) Align(grid Grid, values Values, visit func(first int, strip []float64) error) error {
	return Stack{b}.Align(grid, values, func(_ int, piece image.Rectangle, cells []float64) error {
		return visit(piece.Min.Y*grid.Width, cells)
	})
}

// Stack holds bands of one file with one nodata value. They are read together, so the file is decoded only once.
type Stack []Band

// Align is Band.Align for every band, a piece of the grid at a time. Pieces begin on a multiple of BlockSide columns,
// and none crosses a multiple of BlockSide rows.
func (s Stack) Align(grid Grid, values Values, visit func(band int, piece image.Rectangle, cells []float64) error) error {
	dataset, err := open(s[0].Path, godal.RasterOnly(), rasterDrivers)
	if err != nil {
		return err
	}
	defer release(dataset)

	view, err := s.view(dataset)
	if err != nil {
		return err
	}
	defer release(view)
	read, err := s.reader(dataset, view, grid, values)
	if err != nil {
		return err
	}

	size := s.pieceSize(grid, dataset.Structure().BlockSizeX < s[0].Grid.Width)
	buffer := make([]float64, size.X*size.Y*len(s))
	for _, piece := range cut(grid.Rect(), size) {
		count := piece.Dx() * piece.Dy()
		if err := read(piece, buffer[:count*len(s)]); err != nil {
			return s[0].damaged(err)
		}
		for i := range s {
			if err := visit(i, piece, buffer[i*count:][:count]); err != nil {
				return err
			}
		}
	}
	return nil
}

// reader fills dst with a piece of a grid, band after band.
type reader func(piece image.Rectangle, dst []float64) error

func (s Stack) reader(dataset, view *godal.Dataset, grid Grid, values Values) (reader, error) {
	// What lies beyond a file in degrees may lie within it a turn of the globe away, which only a warp finds.
	at, coincide := s[0].Grid.Offset(grid)
	if coincide && !s[0].masked && (!grid.CRS.Geographic || grid.Rect().Add(at).In(s[0].Grid.Rect())) {
		return func(piece image.Rectangle, dst []float64) error { return s.copy(dataset, piece.Add(at), dst) }, nil
	}
	method, err := s[0].Method(grid, values)
	if err != nil || method != Mode {
		return func(piece image.Rectangle, dst []float64) error { return s.warp(view, grid.Part(piece), method, dst) }, err
	}
	across, down, err := s[0].cellsIn(grid)
	if err != nil {
		return nil, err
	}
	times := image.Pt(int(min(math.Ceil(across-slack), maxSamples)), int(min(math.Ceil(down-slack), maxSamples)))
	fine, err := s.reader(dataset, view, grid.Finer(times), Samples)
	return commonest(fine, times, len(s)), err
}

// pieceSize bounds the memory of a piece, in the shape that lets a file's blocks be decoded least often.
func (s Stack) pieceSize(grid Grid, tiled bool) image.Point {
	size := image.Pt(grid.Width, BlockSide)
	if tiled && len(s) > 1 {
		size.X = min(size.X, max(maxValues/len(s)/BlockSide/BlockSide, 1)*BlockSide)
		return size
	}
	for size.Y > 1 && size.X*size.Y*len(s) > maxValues {
		size.Y /= 2
	}
	return size
}

// copy reads a rectangle of the file's own cells, which may reach beyond it.
func (s Stack) copy(dataset *godal.Dataset, within image.Rectangle, dst []float64) error {
	inside := within.Intersect(s[0].Grid.Rect())
	if inside != within {
		for i := range dst {
			dst[i] = math.NaN()
		}
	}
	if inside.Empty() {
		return nil
	}
	var positions []int
	for _, band := range s {
		positions = append(positions, band.Number-1)
	}
	at := inside.Min.Sub(within.Min)
	err := dataset.Read(inside.Min.X, inside.Min.Y, dst[at.Y*within.Dx()+at.X:], inside.Dx(), inside.Dy(), godal.Bands(positions...),
		godal.PixelStride(1), godal.LineStride(within.Dx()), godal.BandStride(within.Dx()*within.Dy()), quiet)
	s[0].clean(dst)
	return err
}

// view returns a dataset of only these bands, with the nodata value that they have now.
func (s Stack) view(dataset *godal.Dataset) (*godal.Dataset, error) {
	first, noData, mask := s[0], "none", "none"
	switch {
	case first.signedBytes: // GDAL takes them for unsigned, so they are cleaned after the warp
	case !math.IsNaN(first.NoData):
		noData = strconv.FormatFloat(first.NoData, 'g', -1, 64)
	case !first.Integer:
		noData = "nan"
	}
	if first.masked {
		mask = "mask," + strconv.Itoa(first.Number)
	}
	switches := []string{"-a_nodata", noData, "-mask", mask, "-colorinterp", "gray"}
	for _, band := range s {
		switches = append(switches, "-b", strconv.Itoa(band.Number))
	}
	for range s[1:] {
		switches[5] += ",gray"
	}
	return dataset.Translate("", switches, godal.VRT, quiet)
}

func (s Stack) warp(view *godal.Dataset, grid Grid, method Method, dst []float64) error {
	target, err := grid.canvases(godal.Float64, len(s))
	if err != nil {
		return err
	}
	defer release(target)
	// GDAL leaves the target untouched if the source misses it altogether.
	for _, band := range target.Bands() {
		if err := band.Fill(math.NaN(), 0, quiet); err != nil {
			return err
		}
	}
	if method == Copy {
		method = Nearest
	}
	switches := []string{"-r", string(method), "-ovr", "NONE", "-et", "0.01", "-dstnodata", "nan", "-wo", "INIT_DEST=NO_DATA", "-wo", "UNIFIED_SRC_NODATA=NO"}
	if err := target.WarpInto([]*godal.Dataset{view}, switches, quiet); err != nil {
		return err
	}
	err = target.Read(0, 0, dst, grid.Width, grid.Height, godal.BandInterleaved(), quiet)
	if method == Nearest {
		s[0].clean(dst)
	}
	return err
}

// Numbers reads the whole band onto a grid, with its scale and offset applied.
func (b Band) Numbers(grid Grid, values Values) ([]float32, error) {
	cells := make([]float32, grid.Width*grid.Height)
	return cells, b.Align(grid, values, func(first int, strip []float64) error {
		for i, value := range strip {
			cells[first+i] = float32(value*b.Scale + b.Offset)
		}
		return nil
	})
}
