package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// What DynamoDB allows in one transaction, less a margin for keys and expressions.
const (
	maxActions = 100
	maxBytes   = 3_800_000
)

// Tx gathers writes that commit together or not at all. It sees its own writes.
type Tx struct {
	db      *DB
	now     time.Time
	seen    map[Key]*Record
	actions map[Key]action
	order   []Key
	err     error
}

// An action puts a record, removes the item, or only checks it.
type action struct {
	record  *Record
	remove  bool
	guarded bool
}

// Update runs change and commits what it wrote in one call. If another writer won,
// or the table throttled, it runs change again from the start. After any error but
// change's own or [ErrBusy], the commit may or may not have happened.
func (db *DB) Update(ctx context.Context, change func(*Tx) error) error {
	for try := 0; ; try++ {
		tx := &Tx{db: db, now: db.Now(), seen: map[Key]*Record{}, actions: map[Key]action{}}
		if err := change(tx); err != nil {
			return err
		}
		if tx.err != nil {
			return tx.err
		}
		err := tx.commit(ctx)
		if err == nil {
			return nil
		}
		if !worthRetrying(err) {
			return fmt.Errorf("commit: %w", err)
		}
		if waitErr := backOff(ctx, try); waitErr != nil {
			return fmt.Errorf("commit: %w", errors.Join(waitErr, err))
		}
	}
}

// Now is when the transaction began.
func (tx *Tx) Now() time.Time { return tx.now }

// Clock is the time at this moment, which is after any commit that the transaction has seen so far.
func (tx *Tx) Clock() time.Time { return tx.db.clock() }

// Load reads items in one call, so that getting them later costs none.
func (tx *Tx) Load(ctx context.Context, keys ...Key) error {
	found, err := tx.db.read(ctx, slices.DeleteFunc(slices.Clone(keys), func(key Key) bool {
		_, wasRead := tx.seen[key]
		return wasRead || tx.actions[key].writes()
	}))
	maps.Copy(tx.seen, found)
	return err
}

func (tx *Tx) read(ctx context.Context, keys []Key) (map[Key]*Record, error) {
	if err := tx.Load(ctx, keys...); err != nil {
		return nil, err
	}
	found := make(map[Key]*Record, len(keys))
	for _, key := range keys {
		found[key] = tx.seen[key]
		if added := tx.actions[key]; added.writes() {
			found[key] = added.record
		}
	}
	return found, nil
}

func (a action) writes() bool { return a.record != nil || a.remove }

func (tx *Tx) add(key Key, a action) {
	if _, added := tx.actions[key]; !added {
		tx.order = append(tx.order, key)
	}
	tx.actions[key] = a
}

// Fits runs change, and keeps its writes if the transaction still has space for room more small actions. Otherwise
// it undoes them and returns false.
func (tx *Tx) Fits(room int, change func() error) (bool, error) {
	actions, added := maps.Clone(tx.actions), len(tx.order)
	if err := change(); err != nil {
		return false, err
	}
	size := 0
	for key, a := range tx.actions {
		if a.record != nil {
			size += len(key.Sort) + len(a.record.document)
		} else if old := tx.seen[key]; old != nil {
			size += len(old.document)
		}
	}
	if len(tx.order)+room <= maxActions && size <= maxBytes {
		return true, nil
	}
	tx.actions, tx.order = actions, tx.order[:added]
	return false, nil
}
