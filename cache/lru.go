// Package cache keeps bytes by key, within a budget. It is the only importer of groupcache.
package cache

import (
	"fmt"
	"sync"

	"github.com/golang/groupcache/lru"
	"github.com/golang/groupcache/singleflight"
)

// overhead is about what an entry costs beyond its value.
const overhead = 256

// LRU is a cache within one process, which drops the least recently used values.
type LRU[K comparable] struct {
	mu           sync.Mutex
	entries      lru.Cache
	size, budget int
	loads        singleflight.Group
}

// NewLRU returns a cache of at most so many bytes.
func NewLRU[K comparable](budget int) *LRU[K] {
	c := &LRU[K]{budget: budget}
	c.entries.OnEvicted = func(_ lru.Key, value any) { c.size -= len(value.([]byte)) + overhead }
	return c
}

// Get returns a key's value, which the caller must not change. Callers that miss together share one load.
// Errors are not kept.
func (c *LRU[K]) Get(key K, load func() ([]byte, error)) ([]byte, error) {
	if value, ok := c.peek(key); ok {
		return value, nil
	}
	value, err := c.loads.Do(fmt.Sprintf("%#v", key), func() (any, error) {
		if value, ok := c.peek(key); ok {
			return value, nil
		}
		value, err := recovering(load)
		if err == nil {
			c.add(key, value)
		}
		return value, err
	})
	return value.([]byte), err
}

func (c *LRU[K]) peek(key K) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, _ := c.entries.Get(key)
	bytes, ok := value.([]byte)
	return bytes, ok
}

func (c *LRU[K]) add(key K, value []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Add(key, value)
	for c.size += len(value) + overhead; c.size > c.budget; {
		c.entries.RemoveOldest()
	}
}

// recovering turns a panic into an error, since groupcache would otherwise block that key for ever.
func recovering(load func() ([]byte, error)) (value []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return load()
}
