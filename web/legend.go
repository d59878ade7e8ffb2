package web

import (
	"html"
	"net/http"
	"strings"

	"github.com/landcast-maps/landcast/styles"
)

func (s *Server) legendJSON(w http.ResponseWriter, r *http.Request) error {
	layer, err := s.styledByPath(r)
	if err != nil {
		return err
	}
	return sendJSON(w, r, layer.style.Legend)
}

func (s *Server) legendImage(w http.ResponseWriter, r *http.Request) error {
	layer, err := s.styledByPath(r)
	if err != nil {
		return err
	}
	png, err := layer.style.Legend.PNG()
	if err == nil {
		sendDocument(w, r, pngType, png)
	}
	return err
}

// legendText lists a legend's colours, a line each. Clients may show it as HTML.
func legendText(legend styles.Legend) string {
	var lines []string
	for _, entry := range legend.Labelled() {
		lines = append(lines, entry.Color+" "+html.EscapeString(entry.Title))
	}
	return strings.TrimSpace(strings.Join(append(lines, html.EscapeString(legend.Note)), "\n"))
}
