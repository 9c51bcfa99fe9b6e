// Package cache keeps decoded copies of immutable objects in a function's memory.
package cache

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// Cache holds values by name, up to a total weight. A nil Cache holds nothing.
type Cache struct {
	capacity int
	life     time.Duration
	clock    func() time.Time

	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	value  any
	weight int
	used   time.Time
}

// New returns a cache of about capacity bytes. [Cache.Drop] removes a value that has been unused for longer than life.
func New(capacity int, life time.Duration, clock func() time.Time) *Cache {
	return &Cache{capacity: capacity, life: life, clock: clock, entries: map[string]*entry{}}
}

// Get returns the value of a name, and loads it if the cache has none. load also says its weight.
func Get[T any](c *Cache, name string, load func() (T, int, error)) (T, error) {
	if value, held := c.get(name).(T); held {
		return value, nil
	}
	value, weight, err := load()
	if err == nil && c != nil && weight <= c.capacity {
		c.put(name, &entry{value, weight, c.clock()})
	}
	return value, err
}

func (c *Cache) get(name string) any {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil {
		return nil
	}
	e.used = c.clock()
	return e.value
}

// put makes room by dropping what was used longest ago.
func (c *Cache) put(name string, added *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries[name] = added
	total := 0
	newestFirst := func(a, b string) int { return c.entries[b].used.Compare(c.entries[a].used) }
	for _, name := range slices.SortedFunc(maps.Keys(c.entries), newestFirst) {
		if total += c.entries[name].weight; total > c.capacity {
			delete(c.entries, name)
		}
	}
}

// Drop removes the values that are stale, and those that have been unused for too long.
func (c *Cache) Drop(stale func(name string) bool) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock()
	maps.DeleteFunc(c.entries, func(name string, e *entry) bool { return now.Sub(e.used) > c.life || stale(name) })
}

func (c *Cache) Names() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Sorted(maps.Keys(c.entries))
}
