package build

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/landcast-maps/landcast/internal/audit"
	"github.com/landcast-maps/landcast/internal/ingest"
	"github.com/landcast-maps/landcast/internal/metrics"
	"github.com/landcast-maps/landcast/internal/regionfile"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/models/demand"
	"github.com/landcast-maps/landcast/models/sprawl"
)

// Checkup is what can be said of a region without fitting a model.
type Checkup struct {
	// Region is closed, so its drivers cannot be read.
	Region *ingest.Region
	// Audit is nil if the maps show no change.
	Audit *metrics.Audit
	// Models says in sentences which models suit the region.
	Models []string
	// Time is a rough estimate of a full build's, on Cores cores.
	Time  time.Duration
	Cores int
}

// Check reads a region's inputs as a build would, and lists all the problems that it can reach.
// Progress may be nil.
func Check(ctx context.Context, path string, progress func(download string)) (*Checkup, error) {
	spec, readErr := regionfile.Read(path)
	if spec == nil {
		return nil, readErr
	}
	if readErr != nil && ingest.NeedsFetch(spec) {
		return nil, readErr
	}
	inputs, err := ingest.Fetch(ctx, spec, progress)
	if err != nil {
		return nil, err
	}
	r, err := inputs.Load()
	if err != nil {
		return nil, regionfile.Also(readErr, err)
	}
	if err := errors.Join(readErr, r.Close(), ctx.Err()); err != nil {
		return nil, err
	}
	h := r.History
	c := &Checkup{Region: r, Cores: runtime.GOMAXPROCS(0)}
	if reason := whyNoForecast(h); reason != "" {
		c.Models = []string{reason}
	} else {
		trend := demand.FitTrend(h)
		c.Audit, c.Models, err = audit.Of(h, trend, slices.Max(r.Forecast)), suitedModels(r), r.CheckScenarios(trend)
	}
	c.Time = estimateTime(r, c.Cores)
	return c, err
}

// whyNoForecast returns a sentence if no cell was seen to change, and otherwise "".
func whyNoForecast(h models.History) string {
	if len(h.Maps) == 0 {
		return "There is no forecast: there is no map."
	}
	if len(h.Maps) == 1 {
		return "There is no forecast: one map shows no change to learn from. Add a map of another year."
	}
	for i, after := range h.Maps[1:] {
		if models.CrossTabulate(h.Maps[i].Cells(), after.Cells(), len(h.Legend)).Changed() > 0 {
			return ""
		}
	}
	return "There is no forecast: the maps are identical where both have data, so they show no change to learn from."
}

func suitedModels(r *ingest.Region) []string {
	h := r.History
	built := h.Legend.WithRole(models.Built)
	growth := models.CrossTabulate(h.Maps[0].Cells(), h.Newest().Cells(), len(h.Legend)).Between(h.Legend.All().Without(built), built)
	urban := "sprawl: the chance that open land is built on."
	if built.Empty() {
		urban = `sprawl: left out, as no class has role = "built".`
	} else if growth < sprawl.MinGrowth {
		urban = fmt.Sprintf("sprawl: indicators only, as %d cells were built on and a forecast takes %d.", growth, sprawl.MinGrowth)
	}
	backtest := "There is no backtest in time, which takes three maps."
	if len(h.Maps) > 2 {
		backtest = fmt.Sprintf("Each is backtested on the map of %d.", h.Origin())
	}
	var years []string
	for _, year := range r.Forecast {
		years = append(years, strconv.Itoa(year))
	}
	return []string{fmt.Sprintf("markov: CA-Markov forecasts for %s.", strings.Join(years, ", ")), "hazard: boosted-tree hazards and forecasts.", urban, backtest}
}

// estimateTime rests on the processor time of builds of 0.2 to 10 million cells. It is right to a factor of about three.
func estimateTime(r *ingest.Region, cores int) time.Duration {
	const fixed, perMap, perForecast = 2 * time.Second, 40 * time.Nanosecond, 2 * time.Microsecond
	forecasts := 1 + len(r.Forecast)*(1+len(r.Scenarios))
	perCell := perMap*time.Duration(len(r.History.Maps)+len(r.History.Drivers)) + perForecast*time.Duration(forecasts)
	return ((fixed + perCell*time.Duration(r.History.Grid.Len())) / time.Duration(cores)).Truncate(5*time.Second) + 5*time.Second
}
