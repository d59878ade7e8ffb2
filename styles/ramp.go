package styles

import (
	"image/color"

	"github.com/lucasb-eyer/go-colorful"
)

// ramps holds colour-blind-safe ramps by their stops: ColorBrewer's, and matplotlib's viridis and magma.
var ramps = map[string][]uint32{
	"viridis": {0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725},
	"magma":   {0x000004, 0x51127c, 0xb73779, 0xfc8961, 0xfcfdbf},
	"ylorrd":  {0xffffb2, 0xfecc5c, 0xfd8d3c, 0xf03b20, 0xbd0026},
	"purples": {0xf2f0f7, 0xcbc9e2, 0x9e9ac8, 0x756bb1, 0x54278f},
	"blues":   {0xeff3ff, 0xbdd7e7, 0x6baed6, 0x3182bd, 0x08519c},
	"greens":  {0xedf8e9, 0xbae4b3, 0x74c476, 0x31a354, 0x006d2c},
	"brbg":    {0xa6611a, 0xdfc27d, 0xf5f5f5, 0x80cdc1, 0x018571},
	"gray":    {0x000000, 0xffffff},
}

// along returns the colour at a position from 0 to 1 along a ramp.
func along(stops []uint32, position float64) color.NRGBA {
	position *= float64(len(stops) - 1)
	i := min(int(position), len(stops)-2)
	from, _ := colorful.MakeColor(rgb(stops[i]))
	to, _ := colorful.MakeColor(rgb(stops[i+1]))
	return opaque(from.BlendLab(to, position-float64(i)))
}
