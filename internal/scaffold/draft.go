package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/landcast-maps/landcast/internal/ingest"
	"github.com/landcast-maps/landcast/internal/legends"
	"github.com/landcast-maps/landcast/internal/regionfile"
)

// draft is a region file that is being worked out.
type draft struct {
	File
	ctx     context.Context
	options Options
}

// FromFiles writes the region file for some maps, among which may be drivers and a legend, and proves it by loading
// it. If that fails the file is still written, with no classes, and the error speaks of its lines.
func FromFiles(ctx context.Context, paths []string, options Options) (File, error) {
	if err := options.checkOut(); err != nil {
		return File{}, err
	}
	d := &draft{ctx: ctx, options: options}
	d.Legend, d.Maps, d.Drivers = options.Legend, map[string]regionfile.Source{}, map[string]regionfile.DriverSpec{}
	found, err := d.survey(openFolders(paths))
	if err != nil {
		return File{}, err
	}
	if err := options.date(found); err != nil {
		return File{}, err
	}
	slices.SortFunc(found, func(a, b *candidate) int { return cmp.Compare(a.year, b.year) })
	if err := d.addMaps(found); err != nil {
		return File{}, err
	}
	d.chooseForecast(found)
	d.relativise()
	if err := d.addClasses(found); err != nil {
		return File{}, fmt.Errorf("%s does not build yet:\n%w", options.Out, err)
	}
	suggestRoles(d.Classes)
	return d.File, options.save(d.File)
}

func (d *draft) addMaps(found []*candidate) (err error) {
	for _, c := range found {
		if c.shapes {
			if c.source.Field, err = d.options.chooseField(c.source.Path); err != nil {
				return err
			}
		}
		d.Maps[strconv.Itoa(c.year)] = c.source
	}
	if newest := found[len(found)-1]; newest.shapes {
		d.Grid.Cell, err = chooseCell(newest.source.Path)
	}
	return err
}

// chooseForecast looks one and two intervals ahead. A single year's change is mostly noise, so none is under five years.
func (d *draft) chooseForecast(found []*candidate) {
	const least = 5
	if len(found) < 2 {
		return
	}
	newest := found[len(found)-1].year
	interval := newest - found[len(found)-2].year
	step := min(max(interval, least), 50)
	d.Forecast = []int{newest + step, newest + 2*step}
	if interval < least && newest-found[0].year >= 2*least {
		d.Horizon = least
	}
}

func (d *draft) relativise() {
	for year, source := range d.Maps {
		source.Path = d.options.relative(source.Path)
		d.Maps[year] = source
	}
	for name, driver := range d.Drivers {
		driver.Path = d.options.relative(driver.Path)
		d.Drivers[name] = driver
	}
	for i, path := range d.Unused {
		d.Unused[i] = d.options.relative(path)
	}
	if legends.IsFile(d.Legend) {
		d.Legend = d.options.relative(d.Legend)
	}
}

// addClasses spells out the classes that a build would find, under the legend that the maps' names point to.
func (d *draft) addClasses(found []*candidate) error {
	guessed := d.Legend == ""
	if guessed {
		d.Legend = legends.Recognise(found[len(found)-1].about)
	}
	err := d.load()
	if errors.Is(err, ingest.ErrHiddenClass) {
		for _, c := range found {
			if source := d.Maps[strconv.Itoa(c.year)]; c.zeroTag {
				source.NoData = "none"
				d.Maps[strconv.Itoa(c.year)] = source
			}
		}
		err = d.load()
	}
	if err == nil && guessed && !d.fitsLegend() {
		d.Legend = ""
		err = d.load()
	}
	return err
}

func (d *draft) load() error {
	d.Classes, d.Ignore = nil, nil
	if err := d.options.save(d.File); err != nil {
		return err
	}
	spec, err := regionfile.Read(d.options.Out)
	if err != nil {
		return err
	}
	inputs, err := ingest.Fetch(d.ctx, spec, nil)
	if err != nil {
		return err
	}
	loaded, err := inputs.Load()
	if err != nil {
		return err
	}
	d.Classes, d.Codes, d.Ignore = loaded.History.Legend, loaded.Codes, loaded.Ignored
	return loaded.Close()
}

// fitsLegend is false for maps that bear a product's name, but were regrouped into codes of their own.
func (d *draft) fitsLegend() bool {
	if d.Legend == "" {
		return true
	}
	legend, _ := legends.Open(d.Legend) // it has just been loaded
	codes := slices.Concat(d.Codes...)
	known := slices.DeleteFunc(slices.Clone(codes), func(code regionfile.Code) bool { return legend[legends.Key(string(code))].Title == "" })
	// CORINE's rasters count their classes from 1, as regrouped maps do, but seldom hold each of the first few alone.
	counted := codes[0] == "1" && codes[len(codes)-1] == regionfile.Code(strconv.Itoa(len(codes))) && len(codes) > 2 && len(codes) < 20
	return 10*len(known) >= 8*len(codes) && !counted
}
