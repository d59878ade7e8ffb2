// Package cache keeps bytes by key, within a budget. It is the only importer of groupcache.
//
// It joins groupcache's parts itself, because a groupcache.Group is global, leaves most of a small entry's memory
// uncounted, fails every waiter when the first cancels, and waits out a hung peer.
package cache

import (
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/golang/groupcache/lru"
	"github.com/golang/groupcache/singleflight"
)

// overhead is about what an entry costs beyond its key and value.
const overhead = 224

// LRU is a cache within one process, which drops the least recently used values.
type LRU[K comparable] struct {
	mu      sync.Mutex
	entries lru.Cache
	budget  int
	stats   Stats
	loads   singleflight.Group
}

// Stats says how a cache is doing.
type Stats struct{ Hits, Misses, Bytes int }

type entry struct {
	value []byte
	cost  int
}

// NewLRU returns a cache of at most so many bytes.
func NewLRU[K comparable](budget int) *LRU[K] {
	c := &LRU[K]{budget: budget}
	c.entries.OnEvicted = func(_ lru.Key, old any) { c.stats.Bytes -= old.(entry).cost }
	return c
}

// Get returns a key's value, which the caller must not change. Callers that miss together share one load.
// Errors are not kept.
func (c *LRU[K]) Get(key K, load func() ([]byte, error)) ([]byte, error) {
	if value, ok := c.peek(key); ok {
		return value, nil
	}
	name := fmt.Sprintf("%#v", key)
	value, err := c.loads.Do(name, func() (any, error) {
		if value, ok := c.peek(key); ok {
			return value, nil
		}
		value, err := recovering(load)
		if err == nil {
			c.add(key, entry{value, cap(value) + len(name) + overhead})
		}
		return value, err
	})
	return value.([]byte), err
}

// Stats counts from the cache's start. A miss is a load that succeeded.
func (c *LRU[K]) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stats
}

func (c *LRU[K]) peek(key K) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.entries.Get(key)
	if !ok {
		return nil, false
	}
	c.stats.Hits++
	return found.(entry).value, true
}

func (c *LRU[K]) add(key K, e entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats.Misses++
	if e.cost > c.budget {
		return
	}
	c.entries.Add(key, e)
	for c.stats.Bytes += e.cost; c.stats.Bytes > c.budget; {
		c.entries.RemoveOldest()
	}
}

// recovering turns a panic into an error, since groupcache would otherwise block that key for ever.
func recovering(load func() ([]byte, error)) (value []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return load()
}
