package build

import (
	"maps"
	"slices"

	"github.com/landcast-maps/landcast/internal/report"
)

// writeReport publishes the report and the animation, which are drawn from the layers already written.
func (j *job) writeReport() error {
	page, film, err := report.Draw(report.Build{
		Metrics: j.metrics, Item: j.item, Folder: j.draft.Path(""),
		Grid: j.history.Grid, CRS: j.region.Raster.CRS.Code, Drivers: slices.Sorted(maps.Keys(j.spec.Drivers)),
	})
	if err != nil {
		return err
	}
	if err := j.writeFile("report", "report.html", "text/html", "Report", page); err != nil || film == nil {
		return err
	}
	return j.writeFile("animation", "animation.gif", "image/gif", "Land cover through the years", film)
}
