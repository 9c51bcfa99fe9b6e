package table

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"jiwon/internal/platform/ident"
)

// A hot item is one that every request reads, more often than its partition allows. Each write of it also writes
// its revision to some small stamps, in partitions of their own. Whoever has a copy reads one stamp in place of the item,
// and the item only if they differ. So a read is as consistent as ever, and a change shows at once.
const (
	cachedRevisions = 8
	hotAttribute    = "stamps" // how many the item has

	// copyLife bounds the harm of a writer that knows no stamps, such as an operator who edits an item by hand.
	copyLife = 10 * time.Second
)

func cachedRevisionOf(k Key, n int) Key {
	return Key{Partition("stamp", k.Tenant(), ident.Hash(k.Partition, k.Sort)[:12], strconv.Itoa(n)), "stamp"}
}

// Hot reports whether the item has stamps.
func (r *Record) Hot() bool { return r != nil && numberOf(r.extra[hotAttribute]) == cachedRevisions }

func (r *Record) putCachedRevisions(tx *Tx) {
	r.extra[hotAttribute] = number(cachedRevisions)
	for n := range cachedRevisions {
		key := cachedRevisionOf(r.Key, n)
		tx.add(key, action{record: &Record{Key: key, Type: "stamp", Revision: r.Revision, version: 1, document: "{}"}})
	}
}

func deleteCachedRevisions(tx *Tx, k Key) {
	for n := range cachedRevisions {
		cachedRevisionOf(k, n).Delete(tx)
	}
}

// Delete is [Key.Delete], and takes any stamps too.
func (i Item[T]) Delete(tx *Tx) {
	if i.Key.Delete(tx); i.of.Hot {
		deleteCachedRevisions(tx, i.Key)
	}
}

// Delete is [Item.Delete] for an item of any type.
func (r *Record) Delete(tx *Tx) {
	if r.Key.Delete(tx); r.Hot() {
		deleteCachedRevisions(tx, r.Key)
	}
}

// copies is the hot items that a function has read lately.
type copies struct {
	mu   sync.Mutex
	held map[Key]heldCopy
}

type heldCopy struct {
	*Record
	until time.Time
}

// standIns returns the keys to read, with a stamp in place of each that has a copy, and those copies by their stamps.
func (c *copies) standIns(keys []Key, now time.Time) (wanted []Key, copied map[Key]*Record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	copied, n := map[Key]*Record{}, rand.N(cachedRevisions)
	for _, key := range keys {
		if held := c.held[key]; now.Before(held.until) {
			key = cachedRevisionOf(key, n)
			copied[key] = held.Record
		}
		wanted = append(wanted, key)
	}
	return wanted, copied
}

// keep takes what was just read from the table.
func (c *copies) keep(found map[Key]*Record, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, record := range found {
		if delete(c.held, key); record.Hot() {
			maps.DeleteFunc(c.held, func(_ Key, held heldCopy) bool { return !now.Before(held.until) })
			c.held[key] = heldCopy{record, now.Add(copyLife)}
		}
	}
}

// forget is for a commit that has failed, perhaps since a copy was behind.
func (c *copies) forget(keys []Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range keys {
		delete(c.held, key)
	}
}
