package region

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/slug"

	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// roleColors holds the colours that map readers expect, with shades for further classes of the same role.
var roleColors = map[models.Role][]string{
	models.Crop:    {"#e6a532", "#c98a3d"},
	models.Grass:   {"#c9dd94", "#efe3a0"},
	models.Tree:    {"#1b7048", "#5aa576"},
	models.Built:   {"#b5263c", "#7d1a45"},
	models.Water:   {"#4a90d0", "#2a5d9c"},
	models.Wetland: {"#86cfcb", "#4fa3a8"},
	models.Bare:    {"#b8aca0", "#dcd5cb"},
}

// makeLegend sets the region's legend, and returns each known code's class number, which is 0 for an ignored one.
func (r *Region) makeLegend(coded []codedMap) (map[Code]int, error) {
	names, classes := inOrder(r.Spec, "classes", r.Classes), r.Classes
	if len(names) == 0 {
		names, classes = r.classPerCode(coded)
	}
	if len(names) > models.MaxClasses {
		return nil, r.problem("classes", fmt.Errorf("there are %d classes, and the limit is %d", len(names), models.MaxClasses))
	}
	numbers, keepCodes := map[Code]int{}, true
	for i, name := range names {
		spec, key := classes[name], "classes."+name
		if len(spec.Codes) == 0 {
			return nil, r.problem(key, fmt.Errorf("it lists no code. Write, for example, %s = { codes = [1] }", name))
		}
		for _, code := range spec.Codes {
			if other := numbers[code]; other != 0 && other != i+1 {
				return nil, r.problem(key, fmt.Errorf("code %s already belongs to %s", code, names[other-1]))
			}
			numbers[code] = i + 1
		}
		code, err := strconv.Atoi(string(spec.Codes[0]))
		keepCodes = keepCodes && err == nil && code >= 0 && code < 1<<16-1
		class := models.Class{Name: name, Title: cmp.Or(spec.Title, styles.TitleOf(name)), Role: spec.Role, Code: code}
		color, err := styles.ParseColor(cmp.Or(spec.Color, r.defaultColor(spec, coded)))
		if err != nil {
			return nil, r.problem(key, err)
		}
		class.Color = styles.Hex(color)
		r.History.Legend = append(r.History.Legend, class)
	}
	for i := range r.History.Legend {
		if !keepCodes {
			r.History.Legend[i].Code = i + 1
		}
	}
	for _, code := range r.Ignore {
		numbers[code] = 0
	}
	return numbers, nil
}

// classPerCode makes a class of every code that the maps hold.
func (r *Region) classPerCode(coded []codedMap) (names []string, classes map[string]ClassSpec) {
	var codes []Code
	for _, m := range coded {
		codes = append(codes, m.codes...)
	}
	slices.SortFunc(codes, func(a, b Code) int {
		x, _ := strconv.Atoi(string(a))
		y, _ := strconv.Atoi(string(b))
		return cmp.Or(cmp.Compare(x, y), strings.Compare(string(a), string(b)))
	})
	classes = map[string]ClassSpec{}
	for _, code := range slices.Compact(codes) {
		if slices.Contains(r.Ignore, code) {
			continue
		}
		name, title := slug.Make(string(code)), string(code)
		if _, err := strconv.Atoi(title); err == nil {
			name, title = title, "Class "+title
		}
		if classes[name].Codes == nil {
			names = append(names, name)
		}
		classes[name] = ClassSpec{Codes: append(classes[name].Codes, code), Title: title}
	}
	return names, classes
}

// defaultColor takes the next class's colour from the newest colour table, else from its role.
func (r *Region) defaultColor(class ClassSpec, coded []codedMap) string {
	if code, err := strconv.Atoi(string(class.Codes[0])); err == nil && code >= 0 {
		for _, m := range slices.Backward(coded) {
			if code < len(m.colors) && m.colors[code].A > 0 {
				return styles.Hex(m.colors[code])
			}
		}
	}
	for _, color := range roleColors[class.Role] {
		if !slices.ContainsFunc(r.History.Legend, func(c models.Class) bool { return c.Color == color }) {
			return color
		}
	}
	return styles.Hex(styles.Distinct(len(r.History.Legend)))
}
