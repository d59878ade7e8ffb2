package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"
)

const (
	// keptConnections is the most that stay open between requests, so that idle ones never use up maxConnections.
	keptConnections = 1536
	maxConnections  = 2560
	writeTimeout    = time.Minute
	shutdownTimeout = 20 * time.Second
)

// Serve answers on a listener until the context ends, and then lets the requests under way finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	open, stopping := make(chan struct{}, maxConnections), make(chan struct{})
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if len(open) > keptConnections {
				w.Header().Set("Connection", "close")
			}
			handler.ServeHTTP(w, r)
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				<-open
			}
		},
		ConnContext:       withConnection,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: writeTimeout, WriteTimeout: writeTimeout, IdleTimeout: 2 * time.Minute,
		MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelError),
	}
	server.RegisterOnShutdown(func() { close(stopping) })
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(limitedListener{listener, open, stopping}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	slog.Warn("requests that were still under way have been cut off")
	return server.Close()
}
