package dynamo

import (
	"errors"

	"go.etcd.io/bbolt"
)

const (
	maxBatchKeys  = 100
	maxBatchBytes = 16 << 20
)

type getRequest struct {
	TableName      string
	Key            Item
	ConsistentRead bool
}

func (t *Table) getItem(in getRequest) (any, error) {
	if err := t.checkName(in.TableName); err != nil {
		return nil, err
	}
	if err := t.options.Key.checkAlone(in.Key); err != nil {
		return nil, err
	}
	var out struct {
		Item Item `json:",omitempty"`
	}
	return &out, t.db.View(func(tx *bbolt.Tx) (err error) {
		out.Item, err = t.read(tx, in.Key, in.ConsistentRead)
		return err
	})
}

// read loads an item, and pays for it.
func (t *Table) read(tx *bbolt.Tx, key Item, consistent bool) (Item, error) {
	item, err := load(tx, t.options.Key.place(key))
	if err != nil {
		return nil, err
	}
	return item, t.payForRead(partition{key: *key[t.options.Key.Partition].S}, item.size(), consistent)
}

type batch struct {
	Keys           []Item
	ConsistentRead bool
}

type batchRequest struct{ RequestItems map[string]batch }

func (t *Table) batchGetItem(in batchRequest) (any, error) {
	for name := range in.RequestItems {
		if err := t.checkName(name); err != nil {
			return nil, err
		}
	}
	wanted, seen := in.RequestItems[t.options.Name], map[string]bool{}
	if len(wanted.Keys) == 0 || len(wanted.Keys) > maxBatchKeys {
		return nil, invalid("A BatchGetItem call must have between 1 and %d keys", maxBatchKeys)
	}
	for _, key := range wanted.Keys {
		if err := t.options.Key.checkAlone(key); err != nil {
			return nil, err
		}
		seen[string(t.options.Key.place(key))] = true
	}
	if len(seen) < len(wanted.Keys) {
		return nil, invalid("Provided list of item keys contains duplicates")
	}
	items, unprocessed, size := []Item{}, map[string]batch{}, 0
	err := t.db.View(func(tx *bbolt.Tx) error {
		for i, key := range wanted.Keys {
			item, err := t.read(tx, key, wanted.ConsistentRead)
			throttledMidway := errors.Is(err, errThrottled) && i > 0
			if err != nil && !throttledMidway {
				return err
			}
			size += item.size()
			if size > maxBatchBytes || throttledMidway {
				unprocessed[t.options.Name] = batch{wanted.Keys[i:], wanted.ConsistentRead}
				break
			}
			if item != nil {
				items = append(items, item)
			}
		}
		return nil
	})
	return map[string]any{"Responses": map[string][]Item{t.options.Name: items}, "UnprocessedKeys": unprocessed}, err
}
