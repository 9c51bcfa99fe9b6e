// Package once makes a request with an Idempotency-Key safe to repeat.
package once

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Record remembers a request with an Idempotency-Key. It holds no personal data.
type Record struct {
	Body      string    `json:"body"` // its hash
	IDs       []string  `json:"ids"`
	Committed int       `json:"committed"` // how many of the ids exist
	At        time.Time `json:"at"`
	Seed      string    `json:"seed,omitempty"`       // of a secret in the answer
	Number    string    `json:"number,omitempty"`     // in the answer to an application
	SecretKey bool      `json:"secret_key,omitempty"` // see [Request.SecretKey]
}

// Expiry is when the key may be used for something else.
func (r *Record) Expiry() time.Time { return r.At.AddDate(0, 0, 7) }

var Type = &table.Type[Record]{Name: "request"}

// Header is the header that makes a request safe to repeat.
const Header = "Idempotency-Key"

const maxKey = 255

// ErrKeyReused refuses a key that came with another body before.
var ErrKeyReused = usererr.Conflict("key_reused", "This Idempotency-Key was used for a different request.")

// Request makes a repeated request create nothing new. Its record commits with what it creates, so if two run at
// once, one fails to commit and then finds the other's record. Without a key, it does nothing.
type Request struct {
	Tenant, Scope, Key string
	Body               any
	// SecretKey says that nobody can guess the key, so that it proves who sent the request. A program's
	// key need not be so: it may be a counter, or an email address.
	SecretKey bool
}

func (o Request) item() table.Item[Record] {
	return Type.At(table.Partition("request", o.Tenant, ident.Hash(o.Scope, o.Key)), "request")
}

// Keys is what [Request.Record] will read.
func (o Request) Keys() []table.Key {
	if o.Key == "" {
		return nil
	}
	return []table.Key{o.item().Key}
}

// Record returns what the request has done so far, which is nothing the first time. With
// [ErrKeyReused] it is what the other request did.
func (o Request) Record(ctx context.Context, r table.Reader) (*Record, error) {
	fresh := &Record{At: r.Now(), SecretKey: o.SecretKey}
	if o.Key == "" {
		return fresh, nil
	}
	if len(o.Key) > maxKey {
		return nil, usererr.At(Header, "too_long", "Use at most %s characters.", maxKey)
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
		return record, ErrKeyReused
	}
	return record, nil
}

// Proves reports whether the key proves that this request and the recorded one have the same sender.
func (o Request) Proves(record *Record) bool { return o.SecretKey && record.SecretKey }

// Create runs create in a transaction and returns the new id. A repeated request gets the first id, and creates nothing.
func (o Request) Create(ctx context.Context, db *table.DB, create func(*table.Tx) (string, error)) (id string, err error) {
	err = db.Update(ctx, func(tx *table.Tx) error {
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

func (o Request) Save(tx *table.Tx, record *Record) {
	if o.Key != "" {
		o.item().Put(tx, record)
	}
}
