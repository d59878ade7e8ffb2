package web

import (
	"context"
	"net"
	"net/http"
	"time"
)

// connection gives an answer more time for as long as it moves, and sends a tile in one system call. net/http sends
// the first 4 KB of an answer on their own, and the second call adds about a twentieth to the cost of a cached tile.
type connection struct {
	net.Conn
	// owed is the length of the body that is about to be written. A shorter write is sure to be followed by another.
	owed int
	held []byte
	// extended is when the deadline for writing was last moved.
	extended time.Time
}

type connectionKey struct{}

func withConnection(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, c)
}

// announce tells a request's connection that a body of this length is about to be written whole.
func announce(r *http.Request, length int) {
	if c, ok := r.Context().Value(connectionKey{}).(*connection); ok && r.Method == http.MethodGet {
		c.owed = length
	}
}

func (c *connection) Write(p []byte) (int, error) {
	incomplete := len(p) < c.owed
	c.owed = 0
	if incomplete {
		c.held = append(c.held, p...)
		return len(p), nil
	}
	if time.Since(c.extended) > time.Second {
		c.extended = time.Now()
		_ = c.SetWriteDeadline(c.extended.Add(stallTimeout)) // fails only if the write will too
	}
	if len(c.held) == 0 {
		return c.Conn.Write(p)
	}
	both := net.Buffers{c.held, p}
	c.held = c.held[:0]
	if _, err := both.WriteTo(c.Conn); err != nil {
		return 0, err
	}
	return len(p), nil
}

// limitedListener accepts a connection only when one of its slots is free. The server frees them.
type limitedListener struct {
	net.Listener
	slots    chan struct{}
	stopping <-chan struct{}
}

func (l limitedListener) Accept() (net.Conn, error) {
	select {
	case l.slots <- struct{}{}:
	case <-l.stopping:
		return nil, net.ErrClosed
	}
	accepted, err := l.Listener.Accept()
	if err != nil {
		<-l.slots
		return nil, err
	}
	return &connection{Conn: accepted}, nil
}
