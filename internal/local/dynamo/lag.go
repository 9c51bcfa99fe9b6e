package dynamo

import (
	"bytes"
	"iter"
	"slices"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

// backlog is the writes that the indexes do not show yet, oldest first.
type backlog struct {
	mu     sync.Mutex
	writes []lateWrite
}

type lateWrite struct {
	place string
	old   Item
	shown time.Time
}

func (b *backlog) add(write lateWrite) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writes = append(b.writes, write)
}

// stale returns the items that have such writes, by place, as the indexes still have them.
func (b *backlog) stale(now time.Time) map[string]Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.writes = slices.DeleteFunc(b.writes, func(w lateWrite) bool { return !w.shown.After(now) })
	items := map[string]Item{}
	for _, w := range slices.Backward(b.writes) {
		items[w.place] = w.old
	}
	return items
}

// IndexesLag reports whether some write has yet to show in an index.
func (t *Table) IndexesLag() bool { return len(t.backlog.stale(t.options.Clock())) > 0 }

// lagging yields the items of a span of an index as that index has them.
func (t *Table) lagging(tx *bbolt.Tx, s span) iter.Seq2[Item, error] {
	key, stale := t.options.Key, t.backlog.stale(t.options.Clock())
	rank := func(item Item) []byte { return append(s.index.place(item), key.place(item)...) }
	order := func(a, b Item) int {
		if s.descending {
			a, b = b, a
		}
		return bytes.Compare(rank(a), rank(b))
	}
	var olds []Item
	for _, item := range stale {
		if s.index.in(item) && s.contains(rank(item)) {
			olds = append(olds, item)
		}
	}
	slices.SortFunc(olds, order)
	return func(yield func(Item, error) bool) {
		for item, err := range s.walk(tx) {
			if err != nil {
				yield(nil, err)
				return
			}
			for ; len(olds) > 0 && order(olds[0], item) < 0; olds = olds[1:] {
				if !yield(olds[0], nil) {
					return
				}
			}
			if _, late := stale[string(key.place(item))]; !late && !yield(item, nil) {
				return
			}
		}
		for _, item := range olds {
			if !yield(item, nil) {
				return
			}
		}
	}
}
