package web

import (
	"errors"
	"io"
	"net/http"

	"github.com/gorilla/mux"
	"gonum.org/v1/gonum/floats"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/internal/zonal"
	"github.com/landcast-maps/landcast/styles"
)

const (
	maxGeoJSONBytes = 8 << 20
	// rampBands is how many classes the steps of a ramp are reported in.
	rampBands = 4
)

type statistics struct {
	// Hectares leaves out the cells with no data.
	Hectares float64 `json:"hectares"`
	Classes  []share `json:"classes"`
	// Mean is weighted by area. A class layer has none.
	Mean *float64 `json:"mean,omitempty"`
}

type share struct {
	styles.Entry
	Hectares float64 `json:"hectares"`
}

// stats measures a layer within the GeoJSON of a POST, or all of it for a GET.
func (s *Server) stats(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	if query.Get("layer") == "" {
		return refuse(http.StatusBadRequest, "name the layer to measure, such as layer=cover-2020")
	}
	query.Del("classes") // what a map hides is still there
	layer, err := s.styled(mux.Vars(r)["region"], query.Get("layer"), query)
	if err != nil {
		return err
	}
	source, err := layer.Raster()
	if err != nil {
		return err
	}
	area, err := requestedArea(w, r, source)
	if err != nil {
		return err
	}
	tally, err := area.Tally(r.Context(), source, layer.style.Bin)
	if err != nil {
		return err
	}
	result := statistics{Hectares: floats.Sum(tally.Hectares[:]), Classes: shares(layer.style, tally)}
	if layer.Kind != styles.Classes && result.Hectares > 0 {
		result.Mean = new(tally.Weighted / result.Hectares)
	}
	return sendJSON(w, r, result)
}

func requestedArea(w http.ResponseWriter, r *http.Request, source *raster.Pyramid) (zonal.Area, error) {
	if r.Method != http.MethodPost {
		return zonal.Whole(source.Grid), nil
	}
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxGeoJSONBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the GeoJSON is over %d MiB. Simplify it", maxGeoJSONBytes>>20)
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the GeoJSON did not arrive whole")
	}
	shape, err := zonal.ParseGeoJSON(text)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "%w", err)
	}
	area, err := zonal.Within(source, shape)
	if errors.Is(err, zonal.ErrIntricate) {
		return nil, refuse(http.StatusRequestEntityTooLarge, "%w", err)
	}
	return area, err
}

func shares(style *styles.Style, tally *zonal.Tally) (list []share) {
	if style.Legend.Type == styles.ByRamp {
		return bands(style, tally)
	}
	for i, entry := range style.Legend.Entries {
		list = append(list, share{entry, tally.Hectares[i+1]})
	}
	if style.Legend.Type == styles.ByLevels {
		list = append(list, share{belowLevels, tally.Hectares[0]})
	}
	return list
}

// bands joins a ramp's steps. The first and the last band are open, as a ramp's ends are.
func bands(style *styles.Style, tally *zonal.Tally) (list []share) {
	steps := style.Legend.Entries
	for band := range rampBands {
		first, end := band*len(steps)/rampBands, (band+1)*len(steps)/rampBands
		entry := styles.Entry{Value: steps[first].Value, Color: steps[(first+end)/2].Color}
		switch {
		case first == 0:
			entry.Title = "under " + style.Label(steps[end].Value)
		case end == len(steps):
			entry.Title = style.Label(entry.Value) + " or more"
		default:
			entry.Title = style.Label(entry.Value) + " to " + style.Label(steps[end].Value)
		}
		entry.Name = entry.Title
		list = append(list, share{entry, floats.Sum(tally.Hectares[first+1 : end+1])})
	}
	return list
}
