package web

import "github.com/gorilla/mux"

// routePage adds the planners' page and its API.
func (s *Server) routePage(_ *mux.Router) {}
