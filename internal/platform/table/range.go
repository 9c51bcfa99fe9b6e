package table

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"jiwon/internal/platform/page"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"golang.org/x/sync/errgroup"
)

// Range is values of type T in the order of their positions, merged from one or more
// partitions. Every position begins with the prefix.
type Range[T any] struct {
	of         *Type[T]
	index      string // empty for the table itself
	partitions []string
	prefix     string
	floor      string // no position is less
	limit      string // no position is greater; empty for the end of the prefix
	descending bool
	where, is  string // an attribute, and the text that it must have
}

// Entry is a value with its place in a range.
type Entry[T any] struct {
	Key        Key
	Position   string
	Revision   string
	Value      *T // nil if it has expired or cannot be read, or an index still lists what is gone
	Unreadable bool
}

// afterAll sorts after any text that a key can continue with.
const afterAll = "\U0010FFFF"

// Prefixed is the part of the range whose positions begin with a prefix.
func (r Range[T]) Prefixed(prefix string) Range[T] { r.prefix = prefix; return r }

// From is the part of the range from a position on.
func (r Range[T]) From(position string) Range[T] { r.floor = position; return r }

// UpTo is the part of the range up to every position that begins with this one.
func (r Range[T]) UpTo(position string) Range[T] { r.limit = position + afterAll; return r }

// Through reads the partitions of an index, whose keys are the attributes <index>_pk and <index>_sk.
func (r Range[T]) Through(index string) Range[T] { r.index = index; return r }

// Where keeps the items in which an attribute has a text. The others are still read, and paid for.
func (r Range[T]) Where(attribute, is string) Range[T] { r.where, r.is = attribute, is; return r }

// Reversed is the same range from its other end.
func (r Range[T]) Reversed() Range[T] {
	r.descending = !r.descending
	return r
}

type hit struct {
	key      Key
	position string
	record   *Record
}

// Page returns up to n entries after a position, or from the start if that is empty.
// Fewer than n means that there are no more.
func (r Range[T]) Page(ctx context.Context, db *DB, after string, n int) ([]Entry[T], error) {
	if after != "" && (!(Key{Sort: after}).valid() || !strings.HasPrefix(after, r.prefix) || after > r.end()) {
		return nil, page.ErrCursor
	}
	hits, err := r.merged(ctx, db, after, n)
	if err != nil {
		return nil, err
	}
	return r.entries(ctx, db, hits[:min(len(hits), n)])
}

// Unlimited is the n with which [Range.Fronts] reads a whole range.
const Unlimited = math.MaxInt32 - 1

// Fronts returns at least the first n entries of each partition, in order. Unlike [Range.Page] it
// uses all that it reads, and so may leave gaps.
func (r Range[T]) Fronts(ctx context.Context, db *DB, n int) ([]Entry[T], error) {
	hits, err := r.merged(ctx, db, "", n)
	if err != nil {
		return nil, err
	}
	return r.entries(ctx, db, hits)
}

func (r Range[T]) merged(ctx context.Context, db *DB, after string, n int) ([]hit, error) {
	found := make([][]hit, len(r.partitions))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, partition := range r.partitions {
		group.Go(func() (err error) {
			found[i], err = r.query(groupCtx, db, partition, after, n)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("query the table: %w", err)
	}
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b hit) int {
		if r.descending {
			a, b = b, a
		}
		return strings.Compare(a.position, b.position)
	}), nil
}

func (r Range[T]) end() string {
	if r.limit != "" {
		return r.limit
	}
	return r.prefix + afterAll
}

// query resumes by key condition, since one cursor serves every partition.
func (r Range[T]) query(ctx context.Context, db *DB, partition, after string, n int) ([]hit, error) {
	if !(Key{partition, r.end()}).valid() {
		return nil, nil
	}
	low, high := max(r.prefix, r.floor, " "), r.end()
	if after != "" && r.descending {
		high = max(after, low)
	} else if after != "" {
		low = after
	}
	in := &dynamodb.QueryInput{
		TableName: db.table, ConsistentRead: aws.Bool(r.index == ""), ScanIndexForward: aws.Bool(!r.descending), Limit: aws.Int32(int32(n + 1)),
		ExpressionAttributeValues: attributes{":partition": text(partition), ":low": text(low), ":high": text(high)},
	}
	partitionName, positionName := "pk", "sk"
	if r.index != "" {
		in.IndexName, partitionName, positionName = &r.index, r.index+"_pk", r.index+"_sk"
	}
	in.KeyConditionExpression = aws.String(partitionName + " = :partition AND " + positionName + " BETWEEN :low AND :high")
	if r.where != "" {
		in.FilterExpression, in.ExpressionAttributeValues[":is"], in.Limit = aws.String(r.where+" = :is"), text(r.is), nil
	}
	var hits []hit
	for pages := dynamodb.NewQueryPaginator(db.client, in); pages.HasMorePages() && len(hits) < n; {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			if position := textOf(item[positionName]); position != after {
				record := recordOf(item)
				hits = append(hits, hit{record.Key, position, record})
			}
		}
	}
	return hits, nil
}

// entries decodes the hits, and passes over any that cannot be read. An index lags and holds only keys, so its items are read.
func (r Range[T]) entries(ctx context.Context, db *DB, hits []hit) ([]Entry[T], error) {
	if r.index != "" {
		keys := make([]Key, len(hits))
		for i, h := range hits {
			keys[i] = h.key
		}
		current, err := db.read(ctx, keys)
		if err != nil {
			return nil, err
		}
		for i, key := range keys {
			hits[i].record = current[key]
		}
	}
	entries := make([]Entry[T], len(hits))
	for i, h := range hits {
		value := r.of.passOver(ctx, h.record, db.Now())
		entries[i] = Entry[T]{Key: h.key, Position: h.position, Value: value, Unreadable: value == nil && h.record.live(db.Now())}
		if h.record != nil {
			entries[i].Revision = h.record.Revision
		}
	}
	return entries, nil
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
				if after = entry.Position; !yield(entry, nil) {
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
