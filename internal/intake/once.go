package intake

import (
	"context"
	"encoding/json"
	"fmt"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// KeyHeader is the header that makes a request safe to repeat.
const KeyHeader = "Idempotency-Key"

const maxKey = 255

// ErrKeyReused refuses a key that came with another body before.
var ErrKeyReused = refusal.Conflict("key_reused", "This Idempotency-Key was used for a different request.")

// Once makes a request create nothing new when it is repeated. Its record commits with
// what it creates, so of two at once, one loses and then finds the other's. Without a
// key, it does nothing.
type Once struct {
	CompanyID, Scope, Key string
	Body                  any
}

func (o Once) item() store.Item[store.KeyedRequest] {
	return store.Request(o.CompanyID, o.Scope, o.Key)
}

// Keys is what [Once.Record] will read.
func (o Once) Keys() []store.Key {
	if o.Key == "" {
		return nil
	}
	return []store.Key{o.item().Key}
}

// Record returns what the request has done so far, which is nothing the first time.
func (o Once) Record(ctx context.Context, r store.Reader) (*store.KeyedRequest, error) {
	fresh := &store.KeyedRequest{At: r.Now()}
	if o.Key == "" {
		return fresh, nil
	}
	if len(o.Key) > maxKey {
		return nil, refusal.At(KeyHeader, "too_long", "Use at most %s characters.", maxKey)
	}
	body, err := json.Marshal(o.Body)
	if err != nil {
		return nil, fmt.Errorf("hash the request: %w", err)
	}
	fresh.Body = ident.Hash(o.Key, string(body))
	record, err := o.item().Get(ctx, r)
	switch {
	case err != nil:
		return nil, err
	case record == nil:
		return fresh, nil
	case record.Body != fresh.Body:
		return nil, ErrKeyReused
	}
	return record, nil
}

// Create stages what create stages and returns its id, unless the request has made one before.
func (o Once) Create(ctx context.Context, db *store.DB, create func(*store.Tx) (string, error)) (id string, err error) {
	err = db.Update(ctx, func(tx *store.Tx) error {
		record, err := o.Record(ctx, tx)
		if err != nil {
			return err
		}
		if len(record.IDs) > 0 {
			id = record.IDs[0]
			return nil
		}
		id, err = create(tx)
		record.IDs = []string{id}
		o.Save(tx, record)
		return err
	})
	return id, err
}

// Save stages the record.
func (o Once) Save(tx *store.Tx, record *store.KeyedRequest) {
	if o.Key != "" {
		o.item().Put(tx, record)
	}
}
