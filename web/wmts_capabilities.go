package web

import (
	"bytes"
	_ "embed"
	"encoding/xml"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"github.com/landcast-maps/landcast/internal/catalog"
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
	Layers      []wmtsLayer
	InfoFormats []infoFormat
	MatrixSet   string
	Matrices    []matrix
}

type wmtsLayer struct {
	ID, Title, Abstract xmlText
	// Path is the identifier as part of a URL, and XYZ the address that the layer's legend lies under.
	Path, XYZ, Version xmlText
	Degrees, Metres    orb.Bound
	// Styles lists the styles, the default first.
	Styles []wmtsStyle
}

type wmtsStyle struct{ ID, Title string }

func (s *Server) wmtsCapabilities(w http.ResponseWriter, r *http.Request) error {
	parameters := wmtsParameters(r)
	if accepted := parameters.Get("acceptversions"); accepted != "" && !slices.Contains(strings.Split(accepted, ","), wmtsVersion) {
		return badParameter("VersionNegotiationFailed", "", "the only version is %s", wmtsVersion)
	}
	regions, err := s.chosenRegions(parameters.Get("region"))
	if err != nil {
		return err
	}
	document := capabilities{
		Base: xmlText(s.base(r)), Operations: []string{"GetCapabilities", "GetTile", "GetFeatureInfo"},
		InfoFormats: infoFormats, MatrixSet: matrixSet, Matrices: matrices(),
	}
	for _, region := range regions {
		for _, layer := range region.Layers() {
			document.Layers = append(document.Layers, s.wmtsLayer(r, region.Item, layer))
		}
	}
	var body bytes.Buffer
	if err = capabilitiesTemplate.Execute(&body, document); err == nil {
		sendDocument(w, r, xmlType, body.Bytes())
	}
	return err
}

// chosenRegions returns the region with an id, or all of them for none.
func (s *Server) chosenRegions(id string) ([]*catalog.Region, error) {
	if id == "" {
		return s.library.Regions(), nil
	}
	region, err := s.region(id)
	return []*catalog.Region{region}, err
}

func (s *Server) wmtsLayer(r *http.Request, item *catalog.Item, layer *catalog.Layer) wmtsLayer {
	id, box := identifier(item.ID, layer.ID), onMap(item.Bound(layer.Asset))
	described := wmtsLayer{
		ID: xmlText(id), Title: xmlText(fullTitle(item, layer)), Abstract: xmlText(abstract(item, layer)),
		Path: xmlText(url.PathEscape(id)), XYZ: xmlText(s.layerURL(r, item.ID, layer.ID)), Version: xmlText(url.QueryEscape(layer.Version)),
		Degrees: box, Metres: project.Bound(box, project.WGS84.ToMercator),
	}
	for _, name := range layer.Kind.Types() {
		described.Styles = append(described.Styles, wmtsStyle{name, styles.TitleOf(name)})
	}
	described.Styles[0].ID = styles.Default
	return described
}

// fullTitle tells a layer from those of other regions.
func fullTitle(item *catalog.Item, layer *catalog.Layer) string {
	return item.Properties.Title + ": " + titleOf(layer)
}

// abstract says what a layer is, how far it can be trusted and whose data it comes from, for clients that show nothing else.
func abstract(item *catalog.Item, layer *catalog.Layer) string {
	parts := []string{layer.Description, layer.Verdict, item.Properties.Attribution}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
