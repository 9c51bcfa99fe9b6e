// Package dynamo is one DynamoDB table on disk, behind DynamoDB's own protocol.
//
// It is not a general DynamoDB. It knows the requests that Jiwon makes, refuses of those
// what DynamoDB refuses, and answers any other with 501 NotImplemented. A write is on disk
// before it is answered. It throttles, and its transactions conflict and its indexes lag, only
// as far as its [Limits] say.
package dynamo

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"

	"jiwon/internal/local/disk"
)

// Options describes a table and how it is kept.
type Options struct {
	Name       string
	Key        Key
	Indexes    map[string]Index
	TTL        string // the attribute that holds when an item expires, if there is one
	Durability disk.Durability
	Clock      func() time.Time // nil is the real one

	// Stream gets the changes of each write, in the order of the writes, once they are
	// committed and before they are answered. It must not call the table. It may be nil.
	Stream func([]Change)
}

// Change is a stream record. Old is nil for a new item, and New for a removed one.
type Change struct{ Keys, Old, New Item }

// Table is an open table. It is an [http.Handler].
type Table struct {
	options Options
	db      *disk.DB
	orders  []order
	tokens  tokens

	limits        atomic.Pointer[Limits]
	locks         locks
	backlog       backlog
	reads, writes capacity
}

var itemsBucket = []byte("items")

// Open opens the table in a file, or creates it. It builds any index that the file lacks.
func Open(path string, options Options) (*Table, error) {
	if options.Clock == nil {
		options.Clock = time.Now
	}
	db, err := disk.Open(path, options.Durability, itemsBucket)
	if err != nil {
		return nil, err
	}
	t := &Table{options: options, db: db, orders: ordersOf(options), tokens: tokens{uses: map[string]tokenUse{}}}
	t.locks.held, t.reads.paid, t.writes.paid = map[string]bool{}, map[partition]time.Time{}, map[partition]time.Time{}
	t.SetLimits(Limits{})
	if err := db.Update(t.buildOrders); err != nil {
		return nil, errors.Join(fmt.Errorf("build the indexes of %s: %w", path, err), db.Close())
	}
	return t, nil
}

func (t *Table) Close() error { return t.db.Close() }

// Load puts items in one commit, however many they are. Each must be one that PutItem takes.
func (t *Table) Load(items []Item) error {
	actions := make([]action, len(items))
	for i, item := range items {
		var err error
		if actions[i], err = t.prepare(put, writeRequest{TableName: t.options.Name, Item: item}); err != nil {
			return fmt.Errorf("load an item: %w", err)
		}
	}
	_, err := t.write(actions, false)
	return err
}

func (t *Table) checkName(name string) error {
	if name != t.options.Name {
		return &apiError{Code: "ResourceNotFoundException", Message: "Requested resource not found"}
	}
	return nil
}

// load returns nil if there is no such item.
func load(tx *bbolt.Tx, place []byte) (Item, error) { return decode(tx.Bucket(itemsBucket).Get(place)) }

// store replaces an item, and its entries in every order. Either item may be nil.
func (t *Table) store(tx *bbolt.Tx, place []byte, old, next Item) error {
	if lag := t.limits.Load().IndexLag; lag > 0 && t.indexes(old, next) {
		t.backlog.add(lateWrite{string(place), old, t.options.Clock().Add(lag)})
	}
	for _, o := range t.orders {
		if err := o.move(tx, place, old, next); err != nil {
			return err
		}
	}
	if next == nil {
		return tx.Bucket(itemsBucket).Delete(place)
	}
	return tx.Bucket(itemsBucket).Put(place, next.encode())
}

// indexes reports whether any index lists any of the items.
func (t *Table) indexes(items ...Item) bool {
	for _, index := range t.options.Indexes {
		if slices.ContainsFunc(items, index.in) {
			return true
		}
	}
	return false
}

func (t *Table) publish(tx *bbolt.Tx, changes []Change) {
	if t.options.Stream != nil && len(changes) > 0 {
		tx.OnCommit(func() { t.options.Stream(changes) })
	}
}
