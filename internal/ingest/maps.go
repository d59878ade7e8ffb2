package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/internal/text"
)

// maxUnlisted is the per cent of a map's cells that may hold codes which no class lists.
const maxUnlisted = 1

func (r *Region) loadMaps() error {
	years := r.Years()
	if r.FirstBuilt != nil {
		return r.Problem("first_built", r.loadFirstBuilt(years))
	}
	if r.Landsat != nil {
		return r.Problem("landsat", r.loadLandsat(years))
	}
	var coded []*codedMap
	for _, year := range years {
		coded = append(coded, &codedMap{year: year, key: fmt.Sprint("maps.", year), source: r.Maps[strconv.Itoa(year)]})
	}
	r.readCodes(coded)
	var problems []error
	coded = slices.DeleteFunc(coded, func(m *codedMap) bool {
		problems = append(problems, r.Problem(m.key, m.err))
		return m.err != nil
	})
	numbers, err := r.makeLegend(coded)
	if err != nil {
		return regionfile.Gather(append(problems, err)...)
	}
	for _, m := range coded {
		problems = append(problems, r.Problem(m.key, cmp.Or(m.checkHiddenClass(numbers, len(r.History.Legend)), r.classify(m, numbers))))
	}
	return regionfile.Gather(problems...)
}

// ErrHiddenClass is the error for a map whose file calls one of its classes no data.
var ErrHiddenClass = errors.New("a class is tagged as no data")

// checkHiddenClass refuses a nodata tag that is the code of a class, or that is 0 and leaves only one class,
// as in the many built / not-built maps that are saved so.
func (m *codedMap) checkHiddenClass(numbers map[string]int, classes int) error {
	tag := regionfile.NumberCode(m.band.NoData)
	hidden := numbers[tag.Key()] != 0 || tag == "0" && classes == 1 && len(m.codes) == 1
	if !hidden || m.band.Path == "" || m.source.NoData != "" || !slices.Contains(m.positions(), 0) {
		return nil
	}
	return fmt.Errorf(`%w: %s says that %s means no data. If it is land, write { path = %[2]q, nodata = "none" }; if not, nodata = %[3]s`,
		ErrHiddenClass, m.source.Path, tag)
}

// classify adds a map to the history, in class numbers.
func (r *Region) classify(m *codedMap, numbers map[string]int) error {
	var classOf [256]uint8
	var unlisted []string
	var valid, unlistedCells, classified int
	for i, code := range m.codes {
		number, listed := numbers[code.Key()]
		classOf[i+1], valid = uint8(number), valid+m.counts[i]
		if !listed && m.counts[i] > 0 {
			unlisted, unlistedCells = append(unlisted, code.Literal()), unlistedCells+m.counts[i]
		} else if number != 0 {
			classified += m.counts[i]
		}
	}
	slices.Sort(unlisted)
	codes := strings.Join(unlisted, ", ")
	switch share := 100 * float64(unlistedCells) / float64(valid); {
	case valid == 0:
		return r.missesMaps(m.source)
	case share >= maxUnlisted:
		return fmt.Errorf("%s holds code %s on %.1f%% of its cells, and no class lists it.\nAdd it to a class, or to ignore = [%[2]s] if it means no data", m.source.Path, codes, share)
	case classified == 0:
		return fmt.Errorf("%s holds only codes that mean no data", m.source.Path)
	case unlistedCells > 0:
		r.note("%s: code %s is in no class, and counts as no data (cells: %s).", m.key, codes, text.Sprintf("%d", unlistedCells))
	}
	r.addMap(m.year, translated(m.positions(), &classOf))
	m.positions = nil
	return nil
}

func translated(cells []uint8, table *[256]uint8) []uint8 {
	result := make([]uint8, len(cells))
	for i, value := range cells {
		result[i] = table[value]
	}
	return result
}
