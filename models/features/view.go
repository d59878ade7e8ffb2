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

// contents is the classes that some land holds, and those that it gained and lost in the last interval.
type contents struct{ present, gained, lost models.ClassSet }

func (c *contents) mayHold(subject Subject) bool {
	if subject.Was.Empty() {
		return subject.Is.Meets(c.present)
	}
	return subject.Is.Meets(c.gained) && subject.Was.Meets(c.lost)
}

// View reads the features of one window. It works out only what is asked for, and belongs to one goroutine.
type View struct {
	scene  *Scene
	window models.Window
	// was holds a cell's earlier class if it changed in the last interval, and 0 otherwise.
	now, was plane[uint8]
	all      contents
	rows     [stride]contents
	// whole is true if no cell of the window or its halo lacks data.
	whole   bool
	derived map[derivation]*plane[uint16]
	spare   []*plane[uint16]
	// driver holds the window's values of the driver called driverName.
	driver     [models.Side * models.Side]float32
	driverName string
	hull       hull
}

// derivation names a plane that all of a subject's features of one kind are read from.
type derivation struct {
	kind    Kind
	subject Subject
}

// derive returns such a plane, which it has fill work out the first time.
func (v *View) derive(kind Kind, subject Subject, fill func(*plane[uint16], Subject)) *plane[uint16] {
	if cells, ok := v.derived[derivation{kind, subject}]; ok {
		return cells
	}
	if len(v.spare) == 0 {
		v.spare = append(v.spare, new(plane[uint16]))
	}
	cells := v.spare[len(v.spare)-1]
	v.spare, v.derived[derivation{kind, subject}] = v.spare[:len(v.spare)-1], cells
	fill(cells, subject)
	return cells
}

var views = sync.Pool{New: func() any { return &View{derived: map[derivation]*plane[uint16]{}} }}

// View opens a window of the scene. Close it to have its buffers used again.
func (s *Scene) View(w models.Window) *View {
	v := views.Get().(*View)
	v.scene, v.window = s, w
	v.now, v.was = plane[uint8]{}, plane[uint8]{}
	v.all, v.rows = contents{}, [stride]contents{}
	west, east := max(w.X-Reach, 0), min(w.X+w.Width+Reach, s.Grid.Width)
	north, south := max(w.Y-Reach, 0), min(w.Y+w.Height+Reach, s.Grid.Height)
	for y := north; y < south; y++ {
		row := v.loadRow((y-w.Y+margin)*stride+west-w.X+margin, y*s.Grid.Width+west, east-west)
		v.rows[y-w.Y+margin] = row
		v.all = contents{v.all.present.With(row.present), v.all.gained.With(row.gained), v.all.lost.With(row.lost)}
	}
	v.whole = !v.all.present.Has(0) && east-west == w.Width+2*Reach && south-north == w.Height+2*Reach
	return v
}

func (v *View) loadRow(at, first, length int) (row contents) {
	now := v.scene.Now[first:][:length]
	copy(v.now[at:], now)
	last := -1
	for _, class := range now {
		if int(class) != last {
			last = int(class)
			row.present.Add(last)
		}
	}
	if v.scene.Before == nil {
		return row
	}
	for i, before := range v.scene.Before[first:][:length] {
		if before != now[i] && before != 0 && now[i] != 0 {
			v.was[at+i] = before
			row.lost.Add(int(before))
			row.gained.Add(int(now[i]))
		}
	}
	return row
}

// Close ends the use of a view.
func (v *View) Close() {
	for _, cells := range v.derived {
		v.spare = append(v.spare, cells)
	}
	clear(v.derived)
	v.scene, v.driverName = nil, ""
	views.Put(v)
}

// Sees reports whether the subject may occur within reach of the window.
func (v *View) Sees(subject Subject) bool { return v.all.mayHold(subject) }

// Read puts a feature's value at each of the spots, which must ascend, into out.
func (v *View) Read(feature Feature, spots []models.Spot, out []float32) error {
	out = out[:len(spots)]
	switch feature.Kind {
	case Share:
		v.Shares(feature.Subject, feature.Side, spots, out)
	case Distance:
		v.distances(feature.Subject, spots, out)
	case Sides:
		v.sides(feature.Subject, spots, out)
	case DriverValue, DriverCategory:
		return v.driverValues(feature, spots, out)
	}
	return nil
}

// Constant reports whether a feature is known to have one value all over the window.
func (v *View) Constant(feature Feature) bool {
	return feature.Driver == "" && feature.Side <= MaxSide && !v.Sees(feature.Subject)
}

func (v *View) driverValues(feature Feature, spots []models.Spot, out []float32) error {
	if v.driverName != feature.Driver {
		driver, err := v.scene.driver(feature.Driver)
		if err != nil {
			return err
		}
		if err := driver.Read(v.window, &v.driver); err != nil {
			return err
		}
		v.driverName = feature.Driver
	}
	for i, spot := range spots {
		switch {
		case feature.Kind == DriverValue:
			out[i] = v.driver[spot]
		case v.driver[spot] == feature.Code:
			out[i] = 1
		default:
			out[i] = 0
		}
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
