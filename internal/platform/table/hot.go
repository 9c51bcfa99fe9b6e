package table

import (
	"maps"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"jiwon/internal/platform/ident"
)

// A hot item is read by every request, more often than one partition allows. So each write also stores the item's
// revision in several small items, the cached revisions, each in its own partition. A function that has a copy in
// memory reads one cached revision, and reads the item only if the revisions differ. Reads stay strongly
// consistent.
const (
	cachedRevisions = 8
	hotAttribute    = "stamps" // how many cached revisions the item has

	// copyLife limits how long a copy stays stale after a write that skips the cached revisions, such as an edit by hand.
	copyLife = 10 * time.Second
)

func cachedRevisionOf(k Key, n int) Key {
	return Key{Partition("stamp", k.Tenant(), ident.Hash(k.Partition, k.Sort)[:12], strconv.Itoa(n)), "stamp"}
}

// Hot reports whether the item has cached revisions.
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

// Delete is [Key.Delete], and also deletes any cached revisions.
func (i Item[T]) Delete(tx *Tx) {
	i.Key.Delete(tx)
	if i.of.Hot {
		deleteCachedRevisions(tx, i.Key)
	}
}

// Delete is [Item.Delete] for an item of any type.
func (r *Record) Delete(tx *Tx) {
	r.Key.Delete(tx)
	if r.Hot() {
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

// keysToRead replaces each key that has a copy with the key of a cached revision. copied holds those copies by the new keys.
func (c *copies) keysToRead(keys []Key, now time.Time) (wanted []Key, copied map[Key]*Record) {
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

// keep updates the copies with what was just read from the table.
func (c *copies) keep(found map[Key]*Record, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, record := range found {
		delete(c.held, key)
		if record.Hot() {
			c.hold(record, now)
		}
	}
}

func (c *copies) hold(record *Record, now time.Time) {
	maps.DeleteFunc(c.held, func(_ Key, held heldCopy) bool { return !now.Before(held.until) })
	c.held[record.Key] = heldCopy{record, now.Add(copyLife)}
}

// keepMissing notes that a hot item does not exist, as a copy without a revision. Its cached revisions do not exist either.
func (c *copies) keepMissing(key Key, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if isValid(key) && !now.Before(c.held[key].until) {
		c.hold(&Record{Key: key}, now)
	}
}

// forget drops copies after a failed commit, which a stale copy may have caused.
func (c *copies) forget(keys []Key) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, key := range keys {
		delete(c.held, key)
	}
}
