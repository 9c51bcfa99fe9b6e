package dynamo

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"

	"go.etcd.io/bbolt"
)

func expiryRank(unix int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(unix)) }

func expiryOrder(attribute string) order {
	return order{fmt.Appendf(nil, "expiry %q", attribute), func(item Item) []byte {
		if n := item[attribute].N; n != nil {
			if unix, err := strconv.ParseInt(*n, 10, 64); err == nil && unix > 0 {
				return expiryRank(unix)
			}
		}
		return nil
	}}
}

// RemoveExpired removes the items whose time has passed. Until then they can be read, as on
// DynamoDB, which also takes a time more than five years ago for a mistake and keeps the item.
func (t *Table) RemoveExpired() error {
	const perCommit = 1000 // so that other writes get their turn
	now := t.options.Clock()
	from, to := expiryRank(now.AddDate(-5, 0, 0).Unix()), expiryRank(now.Unix())
	for more := t.options.TTL != ""; more; {
		err := t.db.Update(func(tx *bbolt.Tx) error {
			var places [][]byte
			cursor := tx.Bucket(expiryOrder(t.options.TTL).bucket).Cursor()
			for key, place := cursor.Seek(from); key != nil && bytes.Compare(key, to) < 0 && len(places) < perCommit; key, place = cursor.Next() {
				places = append(places, bytes.Clone(place))
			}
			more = len(places) == perCommit
			var changes []Change
			for _, place := range places {
				old, err := load(tx, place)
				if err != nil {
					return err
				}
				if err := t.store(tx, place, old, nil); err != nil {
					return err
				}
				changes = append(changes, Change{Keys: old.only(t.options.Key.names()...), Old: old})
			}
			t.publish(tx, changes)
			return nil
		})
		if err != nil {
			return fmt.Errorf("remove expired items: %w", err)
		}
	}
	return nil
}
