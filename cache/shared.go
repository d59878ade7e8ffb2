package cache

import (
	"crypto/subtle"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/golang/groupcache/consistenthash"
)

const (
	// peerWait is the longest that a peer may take, and peerRest how long one that failed is then left alone.
	peerWait = 500 * time.Millisecond
	peerRest = 5 * time.Second
)

// Cluster names the processes that share a cache. The zero Cluster is a process on its own.
type Cluster struct {
	// Members holds the host:port of each process, and Self which of them this is.
	Members []string
	Self    string
	Secret  string
}

// Shared is a cache in which one member of a cluster loads each key, and the others copy it from there.
type Shared struct {
	*LRU[string]
	// Copied counts the values that peers gave, and Failed the times that one did not answer.
	Copied, Failed atomic.Int64

	cluster Cluster
	load    func(key string) ([]byte, error)
	owners  *consistenthash.Map
	// resting holds, for each other member, when it may next be asked, or nil if it is answering.
	resting map[string]*atomic.Pointer[time.Time]
	client  http.Client
}

// NewShared returns a cache that keeps at most so many bytes in this process.
func NewShared(budget int, cluster Cluster, load func(key string) ([]byte, error)) *Shared {
	s := &Shared{
		LRU: NewLRU[string](budget), cluster: cluster, load: load,
		owners: consistenthash.New(100, nil), resting: map[string]*atomic.Pointer[time.Time]{},
		client: http.Client{Timeout: peerWait, Transport: &http.Transport{MaxConnsPerHost: 32, MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute}},
	}
	s.owners.Add(cluster.Members...)
	for _, member := range cluster.Members {
		if member != cluster.Self {
			s.resting[member] = new(atomic.Pointer[time.Time])
		}
	}
	return s
}

// Get returns a key's value from this process's memory, or else from the key's owner, or else by loading it.
func (s *Shared) Get(key string) ([]byte, error) {
	return s.LRU.Get(key, func() ([]byte, error) {
		if value, ok := s.askOwner(key); ok {
			return value, nil
		}
		return s.load(key)
	})
}

func (s *Shared) askOwner(key string) (value []byte, ok bool) {
	owner := s.owners.Get(key)
	resting := s.resting[owner]
	if resting == nil {
		return nil, false
	}
	// After its rest a peer is tried by one request, so that only that one waits if it is still hung.
	next := new(time.Now().Add(peerRest))
	if until := resting.Load(); until != nil && (time.Now().Before(*until) || !resting.CompareAndSwap(until, next)) {
		return nil, false
	}
	value, ok, err := s.fetch(owner, key)
	if err != nil {
		s.Failed.Add(1)
		if resting.Swap(next) == nil {
			slog.Warn("a peer does not answer; its share is drawn here", "peer", owner, "error", err)
		}
		return nil, false
	}
	if resting.Swap(nil) != nil {
		slog.Info("a peer answers again", "peer", owner)
	}
	return value, ok
}

// fetch returns an error only if the peer is unfit. One that merely lacks the value is not.
func (s *Shared) fetch(peer, key string) (value []byte, ok bool, err error) {
	request, err := http.NewRequest(http.MethodGet, "http://"+peer+"/?key="+url.QueryEscape(key), http.NoBody)
	if err != nil {
		return nil, false, err
	}
	request.SetBasicAuth("peer", s.cluster.Secret)
	response, err := s.client.Do(request)
	if err != nil {
		return nil, false, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		return nil, false, nil
	}
	if response.StatusCode != http.StatusOK || response.ContentLength < 0 {
		return nil, false, fmt.Errorf("it answered %s", response.Status)
	}
	value = make([]byte, response.ContentLength)
	if _, err := io.ReadFull(response.Body, value); err != nil {
		return nil, false, err
	}
	s.Copied.Add(1)
	return value, true, nil
}

// ServeHTTP answers peers, and belongs on a listener that only they can reach. It never asks another peer in turn.
func (s *Shared) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, secret, _ := r.BasicAuth()
	if secret == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(s.cluster.Secret)) != 1 {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	key := r.URL.Query().Get("key")
	value, err := s.LRU.Get(key, func() ([]byte, error) { return s.load(key) })
	if err != nil {
		// The asker now loads the key itself, and reports its own error if it meets one.
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(value)))
	_, _ = w.Write(value) // fails only if the peer has gone
}
