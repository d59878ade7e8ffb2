package catalog

import (
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/styles"
)

// FilesRegion is the id of the region that holds bare GeoTIFFs.
const FilesRegion = "files"

func openFiles(paths []string) (*Region, error) {
	region := &Region{layers: map[string]*Layer{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		pyramid, err := raster.OpenPyramid(path)
		if err != nil {
			return nil, err
		}
		if region.Item == nil {
			if region.Item, err = NewItem(FilesRegion, pyramid.Grid, Properties{Title: "Files", Datetime: info.ModTime().UTC()}); err != nil {
				return nil, err
			}
		}
		asset, err := describeFile(pyramid)
		if err != nil {
			return nil, err
		}
		id := strings.TrimSuffix(info.Name(), filepath.Ext(path))
		asset.Href, asset.Title, asset.Type = info.Name(), id, "image/tiff; application=geotiff"
		version := fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())
		region.Item.Assets[id], region.layers[id] = asset, &Layer{asset, id, version, func() (*raster.Pyramid, error) { return pyramid, nil }}
	}
	return region, nil
}

// describeFile tells classes from a surface by a sample of the file's values.
func describeFile(p *raster.Pyramid) (Asset, error) {
	level := slices.IndexFunc(p.Levels(), func(size image.Point) bool { return size.X*size.Y <= 1<<20 })
	size := p.Levels()[level]
	values := make([]float64, size.X*size.Y)
	if err := p.Read(level, image.Rectangle{Max: size}, values); err != nil {
		return Asset{}, err
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	slices.Sort(values)
	if values = slices.Compact(values); len(values) == 0 {
		return Asset{Kind: styles.Index}, nil
	}
	if !p.Integer || p.Scale != 1 || len(values) > 64 {
		return Asset{Kind: styles.Index, Range: [2]float64{values[0], values[len(values)-1]}}, nil
	}
	asset := Asset{Kind: styles.Classes}
	for i, value := range values {
		code, color := int(value), styles.Distinct(i)
		if code >= 0 && code < len(p.Colors) {
			color = p.Colors[code]
		}
		asset.Classes = append(asset.Classes, Class{code, strconv.Itoa(code), strconv.Itoa(code), styles.Hex(color)[1:]})
	}
	return asset, nil
}
