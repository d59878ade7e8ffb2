package build

import (
	"errors"
	"maps"
	"slices"

	"github.com/landcast-maps/landcast/internal/report"
)

// writeReport publishes the report and the animation, which are drawn from the layers already written.
func (j *job) writeReport() error {
	written := report.Build{
		Metrics: j.metrics, Item: j.item, Folder: j.draft.Path(""),
		Grid: j.history.Grid, CRS: j.region.Raster.CRS.Code, Drivers: slices.Sorted(maps.Keys(j.spec.Drivers)),
	}
	page, err := written.HTML()
	if err = errors.Join(err, j.writeFile("report", "report.html", "text/html", "Report", page)); err != nil || len(j.history.Maps) < 2 {
		return err
	}
	film, err := written.GIF()
	return errors.Join(err, j.writeFile("animation", "animation.gif", "image/gif", "Land cover through the years", film))
}
