package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	// keptConnections is the most that stay open between requests, so that idle ones never use up maxConnections.
	keptConnections = 1536
	maxConnections  = 2560
	headerTimeout   = 10 * time.Second
	// stallTimeout is how long a client has to send a body, and to take each part of an answer.
	stallTimeout    = time.Minute
	shutdownTimeout = 20 * time.Second
)

// Serve answers on a listener until the context ends, and then lets the requests under way finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	open, stopping := make(chan struct{}, maxConnections), make(chan struct{})
	date := keepDate(stopping)
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if len(open) > keptConnections {
				w.Header().Set("Connection", "close")
			}
			w.Header()["Date"] = *date.Load()
			if r.ContentLength != 0 {
				_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(stallTimeout)) // fails only if the client has gone
			}
			handler.ServeHTTP(w, r)
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				<-open
			}
		},
		// Each further timeout here would move a timer for every tile, so bodies and connections set their own.
		ReadTimeout: headerTimeout, IdleTimeout: 2 * time.Minute, ConnContext: withConnection,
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

// keepDate renews the value of the Date header each second, where net/http would format it for every answer.
func keepDate(stopping <-chan struct{}) *atomic.Pointer[[]string] {
	var date atomic.Pointer[[]string]
	renew := func() { date.Store(&[]string{time.Now().UTC().Format(http.TimeFormat)}) }
	renew()
	go func() {
		for ticks := time.Tick(time.Second); ; renew() {
			select {
			case <-stopping:
				return
			case <-ticks:
			}
		}
	}()
	return &date
}
