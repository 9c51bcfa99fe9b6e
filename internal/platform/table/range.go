package table

import (
	"context"
	"iter"
	"math"
)

// Range is values of type T in the order of their positions, merged from one or more
// partitions. Every position begins with the prefix.
type Range[T any] struct {
	of   *format
	span span
}

// In is all the values of a type in some partitions, merged. As a method of [Type] it would have
// the compiler make a Range for every type, in every package that names one.
func In[T any](of *Type[T], partitions ...string) Range[T] {
	return Range[T]{(*format)(of), span{partitions: partitions}}
}

// Entry is a value with its place in a range.
type Entry[T any] struct {
	Key        Key
	Position   string
	Revision   string
	Value      *T // nil if it has expired or cannot be read, or an index still lists what is gone
	Unreadable bool
}

// Prefixed is the part of the range whose positions begin with a prefix.
func (r Range[T]) Prefixed(prefix string) Range[T] { r.span.prefix = prefix; return r }

// From is the part of the range from a position on.
func (r Range[T]) From(position string) Range[T] { r.span.floor = position; return r }

// UpTo is the part of the range up to every position that begins with this one.
func (r Range[T]) UpTo(position string) Range[T] { r.span.limit = position + afterAll; return r }

// Through reads the partitions of an index, whose keys are the attributes <index>_pk and <index>_sk.
func (r Range[T]) Through(index string) Range[T] { r.span.index = index; return r }

// Where keeps the items in which an attribute has a text. The others are still read, and paid for.
func (r Range[T]) Where(attribute, is string) Range[T] {
	r.span.where, r.span.is = attribute, is
	return r
}

// Positions returns every entry without its value. Through an index it reads no item, and so has no revision.
func (r Range[T]) Positions(ctx context.Context, db *DB) ([]Entry[T], error) {
	hits, err := r.span.merged(ctx, db, "", Unlimited)
	entries := make([]Entry[T], len(hits))
	for i, h := range hits {
		entries[i] = Entry[T]{Key: h.key, Position: h.position, Revision: h.record.Revision}
	}
	return entries, err
}

// Fill reads the values of some of [Range.Positions].
func (r Range[T]) Fill(ctx context.Context, db *DB, positions []Entry[T]) ([]Entry[T], error) {
	hits := make([]hit, len(positions))
	for i, entry := range positions {
		hits[i] = hit{key: entry.Key, position: entry.Position}
	}
	if err := readRecords(ctx, db, hits); err != nil {
		return nil, err
	}
	return r.decode(ctx, db, hits), nil
}

// Reversed is the same range from its other end.
func (r Range[T]) Reversed() Range[T] {
	r.span.descending = !r.span.descending
	return r
}

// Page returns up to n entries after a position, or from the start if that is empty.
// Fewer than n means that there are no more.
func (r Range[T]) Page(ctx context.Context, db *DB, after string, n int) ([]Entry[T], error) {
	return r.entries(ctx, db, after, n, n)
}

// Unlimited is the n with which [Range.Fronts] reads a whole range.
const Unlimited = math.MaxInt32 - 1

// Fronts returns at least the first n entries of each partition, in order. Unlike [Range.Page] it returns all that
// it reads, so entries may be missing between those that it returns.
func (r Range[T]) Fronts(ctx context.Context, db *DB, n int) ([]Entry[T], error) {
	return r.entries(ctx, db, "", n, Unlimited)
}

func (r Range[T]) entries(ctx context.Context, db *DB, after string, n, most int) ([]Entry[T], error) {
	hits, err := r.span.read(ctx, db, after, n, most)
	if err != nil {
		return nil, err
	}
	return r.decode(ctx, db, hits), nil
}

// decode logs an unreadable item, whose entry has no value.
func (r Range[T]) decode(ctx context.Context, db *DB, hits []hit) []Entry[T] {
	entries := make([]Entry[T], len(hits))
	for i, h := range hits {
		value := decodeOrSkip[T](ctx, r.of, h.record, db.Now())
		entries[i] = Entry[T]{Key: h.key, Position: h.position, Value: value, Unreadable: value == nil && h.record.live(db.Now())}
		if h.record != nil {
			entries[i].Revision = h.record.Revision
		}
	}
	return entries
}

// Entries walks every entry, for work that may miss none. An error is the last thing that it yields.
func (r Range[T]) Entries(ctx context.Context, db *DB) iter.Seq2[Entry[T], error] {
	const pageSize = 500
	return func(yield func(Entry[T], error) bool) {
		for after := ""; ; {
			entries, err := r.Page(ctx, db, after, pageSize)
			if err != nil {
				yield(Entry[T]{}, err)
				return
			}
			for _, entry := range entries {
				after = entry.Position
				if !yield(entry, nil) {
					return
				}
			}
			if len(entries) < pageSize {
				return
			}
		}
	}
}

// All walks every value that can be read. An error is the last thing that it yields.
func (r Range[T]) All(ctx context.Context, db *DB) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for entry, err := range r.Entries(ctx, db) {
			if (entry.Value != nil || err != nil) && !yield(entry.Value, err) {
				return
			}
		}
	}
}

// Collect returns every value of a range that is known to be small.
func (r Range[T]) Collect(ctx context.Context, db *DB) ([]*T, error) {
	var values []*T
	for value, err := range r.All(ctx, db) {
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}
