package features

import (
	"sync"

	"github.com/landcast-maps/landcast/models"
)

// A view's planes hold a window and its halo, after one empty row and column that summed-area tables start from.
const (
	margin = Reach + 1
	stride = models.Side + 2*margin
)

type plane[T any] [stride * stride]T

func offset(spot models.Spot) int {
	x, y := spot.XY()
	return (y+margin)*stride + x + margin
}

// View reads the features of one window. It works out only what is asked for, and belongs to one goroutine.
type View struct {
	scene  *Scene
	window models.Window
	// was holds a cell's earlier class if it changed in the last interval, and 0 otherwise.
	now, was              plane[uint8]
	present, gained, lost models.ClassSet
	// whole is true if no cell of the window or its halo lacks data.
	whole  bool
	sums   map[Subject]*plane[uint16]
	spare  []*plane[uint16]
	gaps   plane[uint16]
	driver [models.Side * models.Side]float32
	hull   hull
}

var views = sync.Pool{New: func() any { return &View{sums: map[Subject]*plane[uint16]{}} }}

// View opens a window of the scene. Close it to have its buffers used again.
func (s *Scene) View(w models.Window) *View {
	v := views.Get().(*View)
	v.scene, v.window = s, w
	v.now, v.was = plane[uint8]{}, plane[uint8]{}
	v.present, v.gained, v.lost = models.ClassSet{}, models.ClassSet{}, models.ClassSet{}
	west, east := max(w.X-Reach, 0), min(w.X+w.Width+Reach, s.Grid.Width)
	north, south := max(w.Y-Reach, 0), min(w.Y+w.Height+Reach, s.Grid.Height)
	for y := north; y < south; y++ {
		v.loadRow((y-w.Y+margin)*stride+west-w.X+margin, y*s.Grid.Width+west, east-west)
	}
	v.whole = !v.present.Has(0) && east-west == w.Width+2*Reach && south-north == w.Height+2*Reach
	return v
}

func (v *View) loadRow(at, first, length int) {
	now := v.scene.Now[first:][:length]
	copy(v.now[at:], now)
	last := -1
	for _, class := range now {
		if int(class) != last {
			last = int(class)
			v.present.Add(last)
		}
	}
	if v.scene.Before == nil {
		return
	}
	for i, before := range v.scene.Before[first:][:length] {
		if before != now[i] && before != 0 && now[i] != 0 {
			v.was[at+i] = before
			v.lost.Add(int(before))
			v.gained.Add(int(now[i]))
		}
	}
}

// Close ends the use of a view.
func (v *View) Close() {
	for _, sums := range v.sums {
		v.spare = append(v.spare, sums)
	}
	clear(v.sums)
	v.scene = nil
	views.Put(v)
}

// Sees reports whether the subject may occur within reach of the window. If not, its features are constant there.
func (v *View) Sees(subject Subject) bool {
	if subject.Was.Empty() {
		return subject.Is.Meets(v.present)
	}
	return subject.Is.Meets(v.gained) && subject.Was.Meets(v.lost)
}

// Read puts a feature's value at each of the spots, which must ascend, into out.
func (v *View) Read(feature Feature, spots []models.Spot, out []float32) error {
	out = out[:len(spots)]
	switch feature.Kind {
	case Share:
		v.Shares(feature.Subject, feature.Side, spots, out)
	case Distance:
		v.distances(feature.Subject, spots, out)
	case DriverValue:
		return v.driverValues(feature.Driver, spots, out)
	}
	return nil
}

func (v *View) driverValues(name string, spots []models.Spot, out []float32) error {
	driver, err := v.scene.driver(name)
	if err != nil {
		return err
	}
	if err := driver.Read(v.window, &v.driver); err != nil {
		return err
	}
	for i, spot := range spots {
		out[i] = v.driver[spot]
	}
	return nil
}

// flags returns tables such that a cell belongs to the subject if is[now] & was[earlier] is 1.
func (s Subject) flags() (is, was *[256]uint8) {
	if s.Was.Empty() {
		return s.Is.Flags(), anyValue
	}
	return s.Is.Flags(), s.Was.Flags()
}

var (
	everything = models.ClassSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	anyValue   = everything.Flags()
	validCells = Subject{Is: everything.Without(models.Classes(0))}
)
