package main

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/landcast-maps/landcast/internal/catalog"
	"github.com/landcast-maps/landcast/web"
)

// serving holds the flags of the commands that serve.
type serving struct {
	address, baseURL string
	cacheMB          uint
}

func serveCommand() *cobra.Command {
	var s serving
	command := &cobra.Command{
		Use:   "serve PATH...",
		Short: "Serve builds and GeoTIFFs as map tiles",
		Args:  cobra.MinimumNArgs(1),
		RunE:  s.serve,
	}
	s.addFlags(command)
	return command
}

func (s *serving) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&s.address, "addr", "127.0.0.1:8080", "the host and port to listen on")
	command.Flags().UintVar(&s.cacheMB, "cache-mb", 256, "the size of the cache of finished tiles; 0 turns it off")
	command.Flags().StringVar(&s.baseURL, "base-url", "", "the address that clients use, behind a proxy")
}

// serve answers requests until the command's context ends, and then lets those under way finish.
func (s *serving) serve(command *cobra.Command, paths []string) error {
	library, err := catalog.OpenLibrary(paths)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           web.New(library, web.Options{CacheBytes: int(s.cacheMB) << 20, BaseURL: s.baseURL}),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	command.Printf("Serving on http://%s\n", listener.Addr())
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-command.Context().Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	return server.Shutdown(ctx)
}
