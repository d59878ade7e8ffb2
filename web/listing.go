package web

import (
	"cmp"
	"html"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"github.com/landcast-maps/landcast/internal/catalog"
)

// listed is a layer as a client's list of layers shows it.
type listed struct{ catalog.Layer }

// layersIn lists the layers of the region with an id, or of all regions for none.
func (s *Server) layersIn(id string) (layers iter.Seq[listed], err error) {
	regions := make([]*catalog.Region, 1)
	if id == "" {
		regions = s.library.Regions()
	} else if regions[0], err = s.region(id); err != nil {
		return nil, err
	}
	return func(yield func(listed) bool) {
		for _, region := range regions {
			for _, layer := range region.Layers() {
				if !yield(listed{layer}) {
					return
				}
			}
		}
	}, nil
}

// identifier names the layer in the protocols that have no regions.
func (l listed) identifier() string { return l.Region.Item.ID + ":" + l.ID }

func splitIdentifier(id string) (region, layer string) {
	region, layer, _ = strings.Cut(id, ":")
	return region, layer
}

func (l listed) title() string { return cmp.Or(l.Title, l.ID) }

// fullTitle tells the layer from those of other regions.
func (l listed) fullTitle() string { return l.Region.Item.Properties.Title + ": " + l.title() }

// abstract says what the layer is, how far it can be trusted and whose data it comes from, for clients that show nothing else.
func (l listed) abstract() string {
	parts := []string{l.Description, l.Verdict, l.Region.Item.Properties.Attribution}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}

// attribution is in HTML, as clients show it.
func (l listed) attribution() string { return html.EscapeString(l.Region.Item.Properties.Attribution) }

func (l listed) bound() orb.Bound { return l.Region.Item.Bound(l.Asset) }

// sharpZoom is the first zoom at which a cell is eight pixels wide. Clients blur the tiles of their last zoom to go further in.
func (l listed) sharpZoom() int {
	tileMetres := cmp.Or(l.CellMetres, l.Region.Item.Properties.CellMetres) / 8 * tileSide
	zoom := math.Log2(equator * math.Cos(l.bound().Center().Lat()*math.Pi/180) / tileMetres)
	return int(min(max(math.Ceil(zoom), 0), maxZoom))
}
