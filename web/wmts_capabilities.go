package web

import (
	"bufio"
	_ "embed"
	"encoding/xml"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"github.com/landcast-maps/landcast/styles"
)

//go:embed wmts_capabilities.xml
var capabilitiesText string

var capabilitiesTemplate = template.Must(template.New("").Parse(capabilitiesText))

// xmlText is users' text, which a template prints escaped.
type xmlText string

func (t xmlText) String() string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(t)) // a Builder never fails
	return escaped.String()
}

type capabilities struct {
	Base        xmlText
	Operations  []string
	Layers      iter.Seq[wmtsLayer]
	InfoFormats []infoFormat
	MatrixSets  map[string][]matrix
}

type wmtsLayer struct {
	ID, Title, Abstract xmlText
	// Path is the identifier as part of a URL, and XYZ the address that the layer's legend lies under.
	Path, XYZ, Version xmlText
	Degrees, Metres    orb.Bound
	MatrixSet          string
	// Styles lists the styles, the default first.
	Styles []wmtsStyle
}

type wmtsStyle struct{ ID, Title string }

func (s *Server) wmtsCapabilities(w http.ResponseWriter, r *http.Request) error {
	parameters := wmtsParameters(r)
	if accepted := parameters.Get("acceptversions"); accepted != "" && !slices.Contains(strings.Split(accepted, ","), wmtsVersion) {
		return badParameter("VersionNegotiationFailed", "", "the only version is %s", wmtsVersion)
	}
	layers, err := s.layersIn(parameters.Get("region"))
	if err != nil {
		return err
	}
	document := capabilities{
		Base: xmlText(s.base(r)), Operations: []string{"GetCapabilities", "GetTile", "GetFeatureInfo"},
		InfoFormats: infoFormats, MatrixSets: map[string][]matrix{},
	}
	all := matrices()
	for layer := range layers {
		document.MatrixSets[matrixSetTo(layer.sharpZoom())] = all[:layer.sharpZoom()+1]
	}
	document.Layers = func(yield func(wmtsLayer) bool) {
		for layer := range layers {
			if !yield(s.wmtsLayer(r, layer)) {
				return
			}
		}
	}
	// Hundreds of regions make tens of megabytes, so the document is never held whole.
	w.Header()["Content-Type"], w.Header()["Cache-Control"] = xmlType, revalidate.of(r)
	body := bufio.NewWriter(w)
	_ = errors.Join(capabilitiesTemplate.Execute(body, document), body.Flush()) // fails only if the client has gone
	return nil
}

func (s *Server) wmtsLayer(r *http.Request, layer listed) wmtsLayer {
	id, box := layer.identifier(), onMap(layer.bound())
	described := wmtsLayer{
		ID: xmlText(id), Title: xmlText(layer.fullTitle()), Abstract: xmlText(layer.abstract()),
		Path: xmlText(url.PathEscape(id)), XYZ: xmlText(s.layerURL(r, layer)), Version: xmlText(url.QueryEscape(layer.Version)),
		Degrees: box, Metres: project.Bound(box, project.WGS84.ToMercator), MatrixSet: matrixSetTo(layer.sharpZoom()),
	}
	for _, name := range layer.Kind.Types() {
		described.Styles = append(described.Styles, wmtsStyle{name, styles.TitleOf(name)})
	}
	described.Styles[0].ID = styles.Default
	return described
}
