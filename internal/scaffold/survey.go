package scaffold

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gosimple/slug"

	"github.com/landcast-maps/landcast/internal/legends"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/regionfile"
)

// candidate is a band or a file of shapes that may be a map.
type candidate struct {
	source regionfile.Source
	shapes bool
	// zeroTag is true if the file says that 0 means no data.
	zeroTag bool
	clues   []string
	// about holds all that may give away the product that the map is from.
	about string
	year  int
}

func (c *candidate) String() string {
	if c.source.Band > 0 {
		return fmt.Sprintf("band %d of %s", c.source.Band, c.source.Path)
	}
	return c.source.Path
}

// driverWords gives the kind of driver that a raster's name may point to.
var driverWords = []struct {
	kind  string
	words *regexp.Regexp
}{
	{"", regexp.MustCompile(`(?i)(^|[^a-z])(slope|aspect|dist(ance)?)([^a-z]|$)`)},
	{"dem", regexp.MustCompile(`(?i)(^|[^a-z])((nasa)?dem|dtm|srtm|elev(ation)?|altitude)([^a-z]|$)`)},
	{"population", regexp.MustCompile(`(?i)(^|[^a-z])(world)?pop(ulation)?([^a-z]|$)`)},
}

// survey sorts the files into a legend, drivers and candidates for maps. It passes over what else a folder holds.
func (d *draft) survey(paths []string) (found []*candidate, err error) {
	var problems []error
	for _, path := range paths {
		_, missing := os.Stat(path)
		known := raster.IsGeodata(path)
		switch {
		case legends.IsFile(path):
			if d.Legend == "" && !isSidecar(path, paths) {
				d.Legend = path
			}
		case known && raster.IsVector(path):
			found = append(found, &candidate{source: regionfile.Source{Path: path}, shapes: true, clues: clues(path, raster.Band{}, false), about: filepath.Base(path)})
		case known || missing != nil || isPicture(path):
			bands, err := d.surveyRaster(path)
			found, problems = append(found, bands...), append(problems, err)
		}
	}
	if slices.ContainsFunc(found, func(c *candidate) bool { return !c.shapes }) {
		found = slices.DeleteFunc(found, func(c *candidate) bool {
			undated := c.shapes && yearsIn(c.clues[0]) == nil
			if undated {
				d.Unused = append(d.Unused, c.source.Path)
			}
			return undated
		})
	}
	if err = errors.Join(problems...); err == nil && len(found) == 0 {
		err = errors.New("none of these files is a land-cover map")
	}
	return found, err
}

// openFolders puts the files of each folder in its place, but for its previews and the tables that are no legends.
func openFolders(paths []string) (files []string) {
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path)
		}
		for _, entry := range entries {
			file := filepath.Join(path, entry.Name())
			if !strings.HasPrefix(entry.Name(), ".") && !isPicture(file) && !isOtherTable(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func isOtherTable(path string) bool {
	if !legends.IsFile(path) {
		return false
	}
	_, err := legends.Open(path)
	return errors.Is(err, legends.ErrNoHeader)
}

func isPicture(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path)))
}

// isSidecar reports whether a file is read along with one of the others.
func isSidecar(path string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		files, _ := raster.Files(other) // a missing file is reported when its turn comes
		return slices.Index(files, path) > 0
	})
}

func (d *draft) surveyRaster(path string) (found []*candidate, err error) {
	bands, err := raster.Bands(path)
	if err != nil {
		return nil, err
	}
	for _, driver := range driverWords {
		if driver.words.MatchString(filepath.Base(path)) && bands[0].Colors == nil {
			name := driverName(path)
			if _, taken := d.Drivers["elevation"]; driver.kind == "dem" && !taken {
				name = "elevation"
			}
			d.Drivers[name] = regionfile.DriverSpec{Source: regionfile.Source{Path: path}, Kind: driver.kind}
			return nil, nil
		}
	}
	for _, band := range bands {
		c := &candidate{source: regionfile.Source{Path: path}, zeroTag: band.NoData == 0, clues: clues(path, band, len(bands) > 1)}
		c.about = fmt.Sprint(filepath.Base(path), " ", band.Description, " ", slices.Sorted(maps.Values(band.Metadata)))
		if len(bands) > 1 {
			c.source.Band = band.Number
		}
		found = append(found, c)
	}
	if span := yearsIn(filepath.Base(path)); len(span) == 2 && span[1]-span[0] == len(bands)-1 {
		for i, c := range found {
			c.clues = append(c.clues, strconv.Itoa(span[0]+i))
		}
	}
	// GDAL marks any three bands of bytes as a picture, so only a file with no sign of years is refused.
	if bands[0].Picture && d.options.Years == nil && yearsIn(strings.Join(found[0].clues, " ")) == nil {
		return nil, fmt.Errorf("%s is a picture (RGB), which holds colours and not classes. If each band is a map, list their years, as in --years 2000,2010,2020", path)
	}
	return found, nil
}

func driverName(path string) string {
	return slug.Make(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}
