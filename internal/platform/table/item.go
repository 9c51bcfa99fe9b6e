package table

import (
	"context"
	"errors"
)

// Item is the key of one value of type T.
type Item[T any] struct {
	Key
	of *format
}

// Get returns the value, or nil if there is none. The caller may change it freely.
func (i Item[T]) Get(ctx context.Context, r Reader) (*T, error) {
	record, err := readOne(ctx, r, i.Key)
	if err != nil {
		return nil, err
	}
	if db, direct := r.(*DB); direct && record == nil && i.of.Hot {
		db.copies.keepMissing(i.Key, db.Now())
	}
	return decode[T](i.of, record, r.Now())
}

func readOne(ctx context.Context, r Reader, key Key) (*Record, error) {
	found, err := r.read(ctx, []Key{key})
	return found[key], err
}

// GetAll returns the values in the order of the items, with nil for those missing.
func GetAll[T any](ctx context.Context, r Reader, items []Item[T]) ([]*T, error) {
	return getEach(ctx, r, items, func(of *format, record *Record) (*T, error) { return decode[T](of, record, r.Now()) })
}

// GetReadable is [GetAll] for a list: an item that cannot be read is reported, and counts as missing.
func GetReadable[T any](ctx context.Context, r Reader, items []Item[T]) ([]*T, error) {
	return getEach(ctx, r, items, func(of *format, record *Record) (*T, error) { return decodeOrSkip[T](ctx, of, record, r.Now()), nil })
}

func getEach[T any](ctx context.Context, r Reader, items []Item[T], decode func(*format, *Record) (*T, error)) ([]*T, error) {
	keys := make([]Key, len(items))
	for n, item := range items {
		keys[n] = item.Key
	}
	found, err := r.read(ctx, keys)
	if err != nil {
		return nil, err
	}
	values := make([]*T, len(items))
	for n, item := range items {
		if values[n], err = decode(item.of, found[item.Key]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// Or returns the value, or T's zero value if there is none.
func Or[T any](value *T, err error) (T, error) {
	if value == nil {
		value = new(T)
	}
	return *value, err
}

// Put writes the value. It commits only if the item is as the transaction read it or, if it was
// not read, does not exist. Fields that a later release has added to the item stay.
func (i Item[T]) Put(tx *Tx, value *T) { i.of.put(tx, i.Key, value, tx.seen[i.Key], true) }

// Replace is [Item.Put] for a value that must be all that the item holds, such as a tombstone.
func (i Item[T]) Replace(tx *Tx, value *T) { i.of.put(tx, i.Key, value, nil, true) }

// Rewrite is [Item.Put] for a value that was read outside the transaction, by its only writer.
func (i Item[T]) Rewrite(ctx context.Context, tx *Tx, value *T) error {
	err := tx.Load(ctx, i.Key)
	i.Put(tx, value)
	return err
}

// Overwrite writes the value unconditionally. It is for an item derived from another that the same transaction
// puts, or requires to be unchanged.
func (i Item[T]) Overwrite(tx *Tx, value *T) { i.of.put(tx, i.Key, value, nil, false) }

// Mirror is [Item.Overwrite] for a copy of an item that the transaction has read. The copy gets
// the fields that a later release has added to the original.
func (i Item[T]) Mirror(tx *Tx, value *T, of Key) { i.of.put(tx, i.Key, value, tx.seen[of], false) }

func (f *format) put(tx *Tx, key Key, value any, old *Record, guarded bool) {
	if !old.live(tx.now) {
		old = nil
	}
	record, err := f.record(key, value, old)
	tx.err = errors.Join(tx.err, err)
	tx.add(key, action{record: record, guarded: guarded})
	if err == nil && f.Hot {
		record.putCachedRevisions(tx)
	}
}

// Each names the item of every id.
func Each[T any](scope string, ids []string, item func(scope, id string) Item[T]) []Item[T] {
	items := make([]Item[T], len(ids))
	for n, id := range ids {
		items[n] = item(scope, id)
	}
	return items
}

// Delete removes the item. If the transaction has read the item, it commits only if the item is unchanged.
func (k Key) Delete(tx *Tx) {
	_, wasRead := tx.seen[k]
	tx.add(k, action{remove: true, guarded: wasRead})
}

// RequireUnchanged makes the transaction commit only if the item is as it was read.
func (k Key) RequireUnchanged(tx *Tx) {
	if _, added := tx.actions[k]; !added {
		tx.add(k, action{guarded: true})
	}
}
