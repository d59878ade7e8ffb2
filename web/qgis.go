package web

import (
	"encoding/xml"
	"math"
	"net/http"
	"slices"

	"github.com/landcast-maps/landcast/styles"
)

// qml is a QGIS layer style, with either a palette or a shader.
type qml struct {
	XMLName  xml.Name `xml:"qgis"`
	Version  string   `xml:"version,attr"`
	Renderer struct {
		Type    string     `xml:"type,attr"`
		Band    int        `xml:"band,attr"`
		Opacity int        `xml:"opacity,attr"`
		Palette []qmlColor `xml:"colorPalette>paletteEntry"`
		Shader  *qmlShader `xml:"rastershader>colorrampshader"`
	} `xml:"pipe>rasterrenderer"`
}

type qmlShader struct {
	Type  string     `xml:"colorRampType,attr"`
	Items []qmlColor `xml:"item"`
}

type qmlColor struct {
	Value float64 `xml:"value,attr"`
	Color string  `xml:"color,attr"`
	Alpha uint8   `xml:"alpha,attr"`
	Label string  `xml:"label,attr"`
}

// qgisStyle answers with the style that draws a layer's GeoTIFF in QGIS as its tiles are drawn.
func (s *Server) qgisStyle(w http.ResponseWriter, r *http.Request) error {
	layer, err := s.styledByPath(r)
	if err != nil {
		return err
	}
	document := qml{Version: "3.22"}
	renderer := &document.Renderer
	renderer.Type, renderer.Band, renderer.Opacity = "singlebandpseudocolor", 1, 1
	switch style := layer.style; style.Legend.Type {
	case styles.ByClasses:
		renderer.Type, renderer.Palette = "paletted", qmlColors(style)
	case styles.ByLevels:
		renderer.Shader = &qmlShader{"DISCRETE", qmlLevels(style)}
	default:
		renderer.Shader = &qmlShader{"INTERPOLATED", qmlColors(style)}
	}
	body, err := xml.MarshalIndent(document, "", " ")
	if err == nil {
		nameDownload(w, "attachment", layer.Region, layer.ID+".qml")
		sendDocument(w, r, []string{"application/xml"}, body)
	}
	return err
}

func qmlColors(style *styles.Style) (colors []qmlColor) {
	for _, entry := range style.Legend.Entries {
		colors = append(colors, qmlColor{entry.Value, entry.Color, math.MaxUint8, style.Label(entry.Value)})
	}
	return colors
}

// qmlLevels lists the levels upwards, each by its highest value, as QGIS takes them.
func qmlLevels(style *styles.Style) []qmlColor {
	const justBelow = 1e-6
	colors := append(qmlColors(style), qmlColor{Color: belowLevels.Color, Label: belowLevels.Title})
	top := math.MaxFloat32
	for i := range colors {
		colors[i].Value, top = top, colors[i].Value-justBelow
	}
	slices.Reverse(colors)
	return colors
}
