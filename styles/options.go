package styles

import (
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
)

// Options lists the parameters of a request that choose a style.
var Options = []string{"style", "classes", "cuts", "ramp", "range", "scale"}

// The ways to draw a layer, which are the values of the style option.
const (
	ByClasses = "classes"
	ByLevels  = "levels"
	ByRamp    = "ramp"
)

// Default is the value of the style option that stands for the usual way to draw a layer.
const Default = "default"

// chooseType takes the style option, else the type that the other options imply, else the kind's usual one.
func chooseType(kind Kind, options url.Values) string {
	switch named := options.Get("style"); {
	case named != "" && named != Default:
		return named
	case options.Get("cuts") != "":
		return ByLevels
	case options.Get("ramp")+options.Get("range")+options.Get("scale") != "":
		return ByRamp
	default:
		return kind.Types()[0]
	}
}

// unused refuses options that would have no effect.
func unused(options url.Values, names ...string) error {
	for _, name := range names {
		if options.Get(name) != "" {
			return fmt.Errorf("%s=%s does not suit this style", name, options.Get(name))
		}
	}
	return nil
}

// cutName returns the position of the longest name that starts a list, or -1, and what follows its comma.
// A name may hold commas of its own.
func cutName(list string, names []string) (position int, rest string) {
	position = -1
	for i, name := range names {
		after, named := strings.CutPrefix(strings.TrimSpace(list), strings.TrimSpace(name))
		after, whole := strings.CutPrefix(strings.TrimSpace(after), ",")
		if named && whole && (position < 0 || len(after) < len(rest)) {
			position, rest = i, after
		}
	}
	return position, rest
}

// numbers reads a list of as many finite numbers as there are defaults, which an empty text stands for.
func numbers(text string, defaults ...float64) ([]float64, error) {
	if text == "" {
		return defaults, nil
	}
	var list []float64
	for field := range strings.SplitSeq(text, ",") {
		number, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, strconv.ErrSyntax
		}
		list = append(list, number)
	}
	if len(list) != len(defaults) {
		return nil, strconv.ErrSyntax
	}
	return list, nil
}
