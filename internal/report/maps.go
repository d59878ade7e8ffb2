package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/internal/raster"
	"github.com/landcast-maps/landcast/models"
	"github.com/landcast-maps/landcast/styles"
)

// longestSide is the most cells that a map is read at, which is enough for half a printed page.
const longestSide = 1024

// Map is a layer as a picture, in the colours of its tiles.
type Map struct {
	catalog.Asset
	Picture template.URL
	Size    image.Point
	Legend  styles.Legend
}

// Map draws a layer, with a legend of the classes that show. It returns nil if the build has no such layer.
func (b *Build) Map(id string) (*Map, error) {
	asset, ok := b.Item.Assets[id]
	if !ok {
		return nil, nil
	}
	picture, style, err := b.draw(asset)
	if err != nil {
		return nil, err
	}
	legend := style.Legend
	if legend.Type == styles.ByClasses {
		legend.Entries = nil
		for i, entry := range style.Legend.Entries {
			if bytes.IndexByte(picture.Pix, uint8(i+1)) >= 0 {
				legend.Entries = append(legend.Entries, entry)
			}
		}
	}
	address, err := dataURL(picture)
	return &Map{asset, address, picture.Rect.Size(), legend}, err
}

// draw colours a layer's overview, with square pixels.
func (b *Build) draw(asset catalog.Asset) (*image.Paletted, *styles.Style, error) {
	layer, err := asset.Styling()
	if err != nil {
		return nil, nil, err
	}
	style, err := styles.New(layer, nil)
	if err != nil {
		return nil, nil, err
	}
	source, err := raster.OpenPyramid(b.path(asset))
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	level := slices.IndexFunc(source.Levels(), func(size image.Point) bool { return max(size.X, size.Y) <= longestSide })
	size := source.Levels()[level]
	values := make([]float64, size.X*size.Y)
	if err := source.Read(level, image.Rectangle{Max: size}, values); err != nil {
		return nil, nil, err
	}
	cells := image.NewPaletted(image.Rectangle{Max: size}, nil)
	for _, c := range style.Palette {
		cells.Palette = append(cells.Palette, c)
	}
	for i, value := range values {
		cells.Pix[i] = style.Bin(value)
	}
	return b.stretch(cells), style, nil
}

// stretch gives a picture the region's shape on the ground, and enlarges a small one so that its cells stay crisp.
func (b *Build) stretch(cells *image.Paletted) *image.Paletted {
	from := cells.Rect.Size()
	tallness := b.Grid.CellHeight / b.Grid.CellWidth()
	zoom := max(longestSide/max(from.X, int(float64(from.Y)*tallness)), 1)
	to := image.Pt(from.X*zoom, max(int(math.Round(float64(from.Y*zoom)*tallness)), 1))
	picture := image.NewPaletted(image.Rectangle{Max: to}, cells.Palette)
	for y := range to.Y {
		row, source := picture.Pix[y*to.X:][:to.X], cells.Pix[y*from.Y/to.Y*from.X:]
		for x := range row {
			row[x] = source[x/zoom]
		}
	}
	return picture
}

// Backdrop is the pale map that others lie on: the newest cover in greys, with its water, and its relief if known.
func (b *Build) Backdrop() (template.URL, error) {
	const greys, water = 32, 33
	picture, _, err := b.draw(b.Item.Assets[yearly("cover", b.Newest().Year)])
	if err != nil {
		return "", err
	}
	var relief *image.Paletted
	if asset, ok := b.Item.Assets["hillshade"]; ok {
		if relief, _, err = b.draw(asset); err != nil {
			return "", err
		}
	}
	// A class's bin is its number in the legend.
	tones, waters := lightness(picture.Palette), b.Classes.WithRole(models.Water)
	var lit []float64
	if relief != nil {
		lit = lightness(relief.Palette)
	}
	for i, class := range picture.Pix {
		switch tone := 0.35 + 0.65*tones[class]; {
		case class == 0:
		case waters.Has(int(class)):
			picture.Pix[i] = water
		case relief != nil && relief.Pix[i] != 0:
			picture.Pix[i] = 1 + uint8((greys-1)*min(tone*(0.3+lit[relief.Pix[i]]), 1))
		default:
			picture.Pix[i] = 1 + uint8((greys-1)*tone)
		}
	}
	picture.Palette = color.Palette{color.Transparent}
	for grey := range uint8(greys) {
		picture.Palette = append(picture.Palette, color.Gray{152 + 3*grey})
	}
	picture.Palette = append(picture.Palette, color.NRGBA{0xdc, 0xe9, 0xf2, 0xff})
	return dataURL(picture)
}

func lightness(palette color.Palette) (tones []float64) {
	for _, c := range palette {
		grey, _, _, _ := color.GrayModel.Convert(c).RGBA()
		tones = append(tones, float64(grey)/0xffff)
	}
	return tones
}

func dataURL(picture image.Image) (template.URL, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}

// Scale is a scale bar: a round distance, and its share of a map's width.
type Scale struct{ Kilometres, Share float64 }

// Scale returns the bar that every map carries.
func (b *Build) Scale() Scale {
	across := float64(b.Grid.Width) * b.Grid.CellWidth() / 1000
	length := math.Pow(10, math.Floor(math.Log10(across/4)))
	for _, times := range []float64{5, 2} {
		if times*length <= across/4 {
			return Scale{times * length, times * length / across}
		}
	}
	return Scale{length, length / across}
}
