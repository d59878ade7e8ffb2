package scaffold

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
)

// classField matches what a field of classes is usually called.
var classField = regexp.MustCompile(`(?i)class|clase|cover|cobert|code|codigo|label|lulc|land.?use|legend|leyenda|^dn$`)

// chooseField finds the field that holds a polygon map's classes.
func (o Options) chooseField(path string) (string, error) {
	if o.Field != "" {
		return o.Field, nil
	}
	rows, err := raster.Vector{Path: path}.Attributes()
	if err != nil {
		return "", err
	}
	if len(rows) == 0 || len(rows[0]) == 0 {
		return "", fmt.Errorf("%s has no attributes to take classes from", path)
	}
	var likely []string
	for column, name := range rows[0] {
		values := map[string]bool{}
		for _, row := range rows[1:] {
			values[row[column]] = true
		}
		// Ids and areas differ for every shape.
		if len(values) <= models.MaxClasses && (classField.MatchString(name) || len(values) > 1 && len(values) <= len(rows)/2) {
			likely = append(likely, name)
		}
	}
	if named := slices.DeleteFunc(slices.Clone(likely), func(name string) bool { return !classField.MatchString(name) }); len(named) > 0 {
		likely = named
	}
	if len(likely) == 1 {
		return likely[0], nil
	}
	return o.ask(fmt.Sprintf("%s has the fields %s", path, strings.Join(rows[0], ", ")), "Which holds the classes?", "Name the one that holds the classes with --field")
}

// chooseCell returns the finest usual cell size, in metres, that keeps polygons to a few million cells.
func chooseCell(path string) (float64, error) {
	const fewMillion = 5e6
	shapes := raster.Vector{Path: path}
	crs, err := shapes.CRS()
	if err != nil {
		return 0, err
	}
	box, err := shapes.Bound(crs)
	area := (box.Right() - box.Left()) * (box.Top() - box.Bottom()) * crs.Metres * crs.Metres
	for _, cell := range []float64{10, 30, 100, 250, 500} {
		if area/cell/cell <= fewMillion {
			return cell, err
		}
	}
	return 1000, err
}
