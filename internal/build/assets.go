package build

import (
	"encoding/json"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// noData is the value that stands for no data in a layer of numbers.
func noData[T uint8 | uint16]() T { return ^T(0) }

// writeClasses publishes a map of class numbers under the legend's codes.
func (j *job) writeClasses(id string, asset catalog.Asset, legend models.Legend, cells []uint8) {
	encoding := raster.Encoding{NoData: math.MaxUint8, Codes: []int{0}, Colors: map[int]color.NRGBA{}}
	for _, class := range legend {
		encoding.Codes = append(encoding.Codes, class.Code)
		encoding.Colors[class.Code], _ = styles.ParseColor(class.Color) // checked with the legend
		asset.Classes = append(asset.Classes, catalog.Class{Value: class.Code, Name: class.Name, Title: class.Title, Color: strings.ToUpper(class.Color[1:])})
	}
	if slices.Max(encoding.Codes) >= math.MaxUint8 {
		encoding.NoData = math.MaxUint16
	}
	asset.Kind, encoding.Codes[0] = styles.Classes, encoding.NoData
	writeLayer(j, id, asset, cells, encoding)
}

// writeNumbers publishes cells that stand for cell*scale + offset, or noData.
func writeNumbers[T uint8 | uint16](j *job, id string, asset catalog.Asset, cells []T, scale, offset float64) {
	writeLayer(j, id, asset, cells, raster.Encoding{NoData: int(noData[T]()), Scale: scale, Offset: offset})
}

func writeLayer[T uint8 | uint16](j *job, id string, asset catalog.Asset, cells []T, encoding raster.Encoding) {
	asset.Href, asset.Type, asset.Roles = j.draft.Href(id+".tif"), catalog.COG, []string{"data"}
	j.item.Assets[id] = asset
	finish, err := raster.StartCOG(j.draft.Path(id+".tif"), j.region.Raster, cells, encoding)
	if err != nil {
		finish = func() error { return err }
	}
	j.writers.Go(finish)
}

// writeFile publishes an asset that is not a layer.
func (j *job) writeFile(id, name, mediaType, title string, content []byte) error {
	j.item.Assets[id] = catalog.Asset{Href: j.draft.Href(name), Type: mediaType, Title: title, Roles: []string{"metadata"}}
	return os.WriteFile(j.draft.Path(name), content, 0o644)
}

func (j *job) writeJSON(id, title string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return j.writeFile(id, id+".json", "application/json", title, text)
}
