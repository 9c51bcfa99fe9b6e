// Package table keeps records of any type in one DynamoDB table.
//
// An item is a key, a type with its version, a random revision and one JSON document. It is always
// written whole, on the condition that its revision is the one that was read. The package that owns a record
// declares its [Type] and its keys; [DB.Update] is the only way to write.
package table

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// ErrBusy says that the table kept throttling, or other writers kept winning.
var ErrBusy error = busy{}

type busy struct{}

func (busy) Error() string { return "the table is busy" }

// Busy lets a caller that does not import this package tell that trying later may work.
func (busy) Busy() {}

// DB is the table. Its reads are strongly consistent, except through an index.
type DB struct {
	client *dynamodb.Client
	table  *string
	clock  func() time.Time
	copies copies
}

// Open returns the table. It makes no call.
func Open(config aws.Config, table string, clock func() time.Time) *DB {
	return &DB{dynamodb.NewFromConfig(config), &table, clock, copies{held: map[Key]heldCopy{}}}
}

// Now is the time by which records expire, in UTC and whole milliseconds.
func (db *DB) Now() time.Time { return db.clock().UTC().Truncate(time.Millisecond) }

// Reader is the table, or a transaction that remembers what it has read.
type Reader interface {
	Now() time.Time
	read(ctx context.Context, keys []Key) (map[Key]*Record, error)
}

func (db *DB) read(ctx context.Context, keys []Key) (map[Key]*Record, error) {
	wanted, copied := db.copies.keysToRead(keys, db.Now())
	found, err := db.fetch(ctx, wanted)
	if err != nil {
		return nil, err
	}
	var changed []Key
	for key, record := range copied {
		if cached := found[key]; cached != nil && cached.Revision == record.Revision {
			found[record.Key] = record
		} else if cached == nil && record.Revision == "" {
			found[record.Key] = nil
		} else {
			changed = append(changed, record.Key)
		}
		delete(found, key)
	}
	fresh, err := db.fetch(ctx, changed)
	maps.Copy(found, fresh)
	return found, err
}

func (db *DB) fetch(ctx context.Context, keys []Key) (map[Key]*Record, error) {
	const batchLimit = 100
	found := make(map[Key]*Record, len(keys))
	var wanted []attributes
	for _, key := range keys {
		// A key made from absurd input names nothing, and DynamoDB would refuse it.
		if _, repeated := found[key]; !repeated && isValid(key) {
			wanted = append(wanted, attributesOf(key))
		}
		found[key] = nil
	}
	for batch := range slices.Chunk(wanted, batchLimit) {
		items, err := db.get(ctx, batch)
		if err != nil {
			return nil, fmt.Errorf("read the table: %w", err)
		}
		for _, item := range items {
			record := recordOf(item)
			found[record.Key] = record
		}
	}
	db.copies.keep(found, db.Now())
	return found, nil
}

func (db *DB) get(ctx context.Context, keys []attributes) ([]attributes, error) {
	if len(keys) == 1 {
		out, err := db.client.GetItem(ctx, &dynamodb.GetItemInput{TableName: db.table, Key: keys[0], ConsistentRead: aws.Bool(true)})
		if err != nil || len(out.Item) == 0 {
			return nil, err
		}
		return []attributes{out.Item}, nil
	}
	var items []attributes
	for try := 0; ; try++ {
		out, err := db.client.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{
			RequestItems: map[string]types.KeysAndAttributes{*db.table: {Keys: keys, ConsistentRead: aws.Bool(true)}},
		})
		if err != nil {
			return nil, err
		}
		items = append(items, out.Responses[*db.table]...)
		if keys = out.UnprocessedKeys[*db.table].Keys; len(keys) == 0 {
			return items, nil
		}
		if err := backOff(ctx, try); err != nil {
			return nil, err
		}
	}
}

const maxTries = 10

// backOff waits a random time that grows with each try: under two seconds in all.
func backOff(ctx context.Context, try int) error {
	if try+1 >= maxTries {
		return ErrBusy
	}
	select {
	case <-time.After(rand.N(min(8*time.Millisecond<<try, 400*time.Millisecond))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
