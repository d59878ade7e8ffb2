// Package styles decides which colour each value of a layer is drawn in. Tiles and legends share that one table.
package styles

import (
	"cmp"
	"fmt"
	"image/color"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Kind says what a layer's values mean.
type Kind string

// The kinds of layer.
const (
	Classes     Kind = "class"
	Percentile  Kind = "percentile"
	Probability Kind = "probability"
	Uncertainty Kind = "uncertainty"
	Index       Kind = "index"
)

// Class is one value of a class layer.
type Class struct {
	Value       float64
	Name, Title string
	Color       color.NRGBA
}

// Layer is what a style needs to know of a layer.
type Layer struct {
	Kind    Kind
	Classes []Class
	// Range and Ramp override the kind's defaults unless they are zero.
	Range [2]float64
	Ramp  string
}

// Level is a step of risk: the cells at or above a percentile.
type Level struct {
	Name, Title string
	Cut         float64
	Color       color.NRGBA
}

// Levels lists the steps of risk, highest first.
var Levels = []Level{
	{"high", "High", 95, rgb(0xb10026)},
	{"elevated", "Elevated", 90, rgb(0xfc6a2a)},
	{"moderate", "Moderate", 85, rgb(0xfecc5c)},
}

// Entry is one colour of a style, and what it stands for.
type Entry struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Color string `json:"color"`
	// Value is a class's code, or the lowest value of a level or of a ramp's step.
	Value float64 `json:"value"`
}

// Style sorts values into bins and colours them. Bin 0 is transparent, and bin i is Entries[i-1].
type Style struct {
	// Bin returns a value's bin, and 0 for NaN.
	Bin func(value float64) uint8
	// Binning is equal for two styles of a layer if their Bin is.
	Binning string
	Palette []color.NRGBA
	Entries []Entry
	// Continuous is true if the entries are the steps of a ramp.
	Continuous bool
}

func (s *Style) add(entry Entry, c color.NRGBA) {
	entry.Color = Hex(c)
	s.Entries, s.Palette = append(s.Entries, entry), append(s.Palette, c)
}

// New returns a layer's style under the options of a request.
func New(layer Layer, options url.Values) (*Style, error) {
	s := &Style{Palette: []color.NRGBA{{}}}
	switch look := options.Get("style"); {
	case layer.Kind == Classes && look == "":
		return s, s.byClass(layer.Classes, options.Get("classes"))
	case layer.Kind == Percentile && (look == "" || look == "levels"):
		return s, s.byLevel(options.Get("cuts"))
	case look == "" || look == "ramp":
		return s, s.byRamp(layer, options.Get("ramp"), options.Get("range"))
	default:
		return nil, fmt.Errorf("style=%s does not suit a %s layer", look, layer.Kind)
	}
}

func (s *Style) byClass(classes []Class, only string) error {
	bins := map[float64]uint8{}
	for i, class := range classes {
		bins[class.Value] = uint8(i + 1)
		s.add(Entry{Name: class.Name, Title: class.Title, Value: class.Value}, class.Color)
	}
	s.Bin, s.Binning = func(value float64) uint8 { return bins[value] }, "classes"
	if only == "" {
		return nil
	}
	shown := make([]color.NRGBA, len(s.Palette))
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(classes, func(c Class) bool { return c.Name == name })
		if i < 0 {
			return fmt.Errorf("classes: the layer has no class %q", name)
		}
		shown[i+1] = s.Palette[i+1]
	}
	s.Palette = shown
	return nil
}

func (s *Style) byLevel(text string) error {
	cuts, err := numbers(text, Levels[0].Cut, Levels[1].Cut, Levels[2].Cut)
	if err != nil || cuts[0] > 100 || cuts[0] < cuts[1] || cuts[1] < cuts[2] || cuts[2] < 0 {
		return fmt.Errorf("cuts=%s is not three falling percentiles such as 95,90,85", text)
	}
	for i, level := range Levels {
		s.add(Entry{Name: level.Name, Title: level.Title, Value: cuts[i]}, level.Color)
	}
	s.Binning = fmt.Sprint("levels", cuts)
	s.Bin = func(value float64) uint8 {
		return uint8(slices.IndexFunc(cuts, func(cut float64) bool { return value >= cut-1e-9 }) + 1)
	}
	return nil
}

// rampSteps is how many colours a ramp is drawn in.
const rampSteps = 100

func (s *Style) byRamp(layer Layer, name, text string) error {
	usual := map[Kind]string{Percentile: "ylorrd", Probability: "ylorrd", Uncertainty: "purples"}
	stops, ok := ramps[cmp.Or(name, layer.Ramp, usual[layer.Kind], "viridis")]
	if !ok {
		return fmt.Errorf("ramp=%s is not one of %s", name, strings.Join(slices.Sorted(maps.Keys(ramps)), ", "))
	}
	whole := cmp.Or(layer.Range, map[Kind][2]float64{Percentile: {0, 100}}[layer.Kind], [2]float64{0, 1})
	ends, err := numbers(text, whole[:]...)
	if err != nil || ends[0] >= ends[1] {
		return fmt.Errorf("range=%s is not two rising numbers such as 0,1", text)
	}
	low, step := ends[0], (ends[1]-ends[0])/rampSteps
	for i := range rampSteps {
		s.add(Entry{Value: low + float64(i)*step}, along(stops, float64(i)/(rampSteps-1)))
	}
	s.Continuous, s.Binning = true, fmt.Sprint("ramp", ends)
	s.Bin = func(value float64) uint8 {
		if math.IsNaN(value) {
			return 0
		}
		return 1 + uint8(min(max((value-low)/step, 0), rampSteps-1))
	}
	return nil
}

// numbers reads a list of as many finite numbers as there are defaults, which an empty text stands for.
func numbers(text string, defaults ...float64) ([]float64, error) {
	if text == "" {
		return defaults, nil
	}
	var list []float64
	for field := range strings.SplitSeq(text, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(number-number) {
			return nil, strconv.ErrSyntax
		}
		list = append(list, number)
	}
	if len(list) != len(defaults) {
		return nil, strconv.ErrSyntax
	}
	return list, nil
}
