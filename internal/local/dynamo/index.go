package dynamo

import (
	"bytes"
	"fmt"
	"slices"

	"go.etcd.io/bbolt"
)

// Index is a global secondary index. It lists the items that have its key.
type Index struct {
	Key
	Include []string // what it projects besides the keys
}

func (i Index) bucket() []byte { return fmt.Appendf(nil, "index %q %q", i.Partition, i.Sort) }

// entry is what the index holds of an item, or nil if it does not list the item.
func (i Index) entry(table Key, item Item) Item {
	if !i.in(item) {
		return nil
	}
	return item.only(slices.Concat(table.names(), i.names(), i.Include)...)
}

// order is a bbolt bucket that lists some of the items in another order: by an index, or by expiry. An entry's key is
// its rank followed by its item's [Key.place], and its value is that place.
type order struct {
	bucket []byte            // its name says how it ranks, so that a changed order is built anew
	rank   func(Item) []byte // nil for an item that is not listed
}

func ordersOf(options Options) (orders []order) {
	for _, index := range options.Indexes {
		orders = append(orders, order{index.bucket(), func(item Item) []byte {
			if !index.in(item) {
				return nil
			}
			return index.place(item)
		}})
	}
	if options.TTL != "" {
		orders = append(orders, expiryOrder(options.TTL))
	}
	return orders
}

func (o order) move(tx *bbolt.Tx, place []byte, old, next Item) error {
	from, to := o.rank(old), o.rank(next)
	if bytes.Equal(from, to) {
		return nil
	}
	if from != nil {
		if err := tx.Bucket(o.bucket).Delete(append(from, place...)); err != nil {
			return err
		}
	}
	if to == nil {
		return nil
	}
	return tx.Bucket(o.bucket).Put(append(to, place...), place)
}

// buildOrders builds the orders that the options ask for. It deletes any other, since nothing would keep it up to date.
func (t *Table) buildOrders(tx *bbolt.Tx) error {
	var unwanted [][]byte
	err := tx.ForEach(func(name []byte, _ *bbolt.Bucket) error {
		if !bytes.Equal(name, itemsBucket) && !slices.ContainsFunc(t.orders, func(o order) bool { return bytes.Equal(o.bucket, name) }) {
			unwanted = append(unwanted, bytes.Clone(name))
		}
		return nil
	})
	for _, name := range unwanted {
		if err == nil {
			err = tx.DeleteBucket(name)
		}
	}
	for _, o := range t.orders {
		if err == nil && tx.Bucket(o.bucket) == nil {
			err = o.build(tx)
		}
	}
	return err
}

func (o order) build(tx *bbolt.Tx) error {
	type entry struct{ key, place []byte }
	var entries []entry
	err := tx.Bucket(itemsBucket).ForEach(func(place, data []byte) error {
		item, err := decode(data)
		if rank := o.rank(item); rank != nil {
			entries = append(entries, entry{append(rank, place...), bytes.Clone(place)})
		}
		return err
	})
	if err != nil {
		return err
	}
	bucket, err := tx.CreateBucket(o.bucket)
	// Within one transaction, bbolt takes quadratic time for keys that come out of order.
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	for _, e := range entries {
		if err == nil {
			err = bucket.Put(e.key, e.place)
		}
	}
	return err
}
