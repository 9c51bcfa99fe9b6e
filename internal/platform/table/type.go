package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"jiwon/internal/platform/telemetry"
)

// Type is one type of record, whose values are T.
//
// A new field needs no migration: code that does not know it keeps it when it rewrites the item.
type Type[T any] struct {
	Name string
	// Hot is for what every application reads and is seldom written. Each write then takes nine actions; see [Record.Hot].
	Hot bool
}

// ErrUnreadable says that an item is damaged, or of a later version than this release reads.
var ErrUnreadable = errors.New("unreadable item")

// ErrDamaged is the [ErrUnreadable] that no later release would read either, so that the item may be replaced.
var ErrDamaged = fmt.Errorf("%w, damaged", ErrUnreadable)

// At returns the item with that key.
func (t *Type[T]) At(partition, sort string) Item[T] {
	return Item[T]{Key{partition, sort}, (*format)(t)}
}

// Decode returns a record's value. It is nil if the record is nil, or has expired: DynamoDB takes
// days to remove such items.
func (t *Type[T]) Decode(r *Record, now time.Time) (*T, error) {
	return decode[T]((*format)(t), r, now)
}

// Check returns why a record of this type cannot be read, or nil. It ignores records of other types.
func (t *Type[T]) Check(r *Record, now time.Time) error {
	if r.Type != t.Name {
		return nil
	}
	_, err := t.Decode(r, now)
	return err
}

// format is a [Type] apart from its T. The work is done here, since a generic type's methods are
// compiled again for each T in each package that uses it.
type format struct {
	Name string
	Hot  bool
}

// version is on every item. An item with a higher version was written by a later release, and is left alone.
const version = 1

func decode[T any](f *format, r *Record, now time.Time) (*T, error) {
	if !r.live(now) {
		return nil, nil
	}
	value := new(T)
	if err := f.decode(r, value); err != nil {
		return nil, err
	}
	return value, nil
}

func (f *format) decode(r *Record, into any) error {
	if err := r.unmarshal(into); err != nil {
		cause := ErrDamaged
		if r.version > version {
			cause = ErrUnreadable
		}
		return fmt.Errorf("%w: a %s of version %d, where this release reads up to %d: %w", cause, f.Name, r.version, version, withoutValues(err))
	}
	if indexed, ok := into.(Indexed); ok {
		indexed.ReadAttributes(func(name string) string { return textOf(r.extra[name]) })
	}
	return nil
}

func (r *Record) unmarshal(into any) error {
	if r.version != version {
		return errors.New("the version is unknown")
	}
	return json.Unmarshal([]byte(r.document), into)
}

// withoutValues keeps what a document holds out of the logs, since a bad time's error quotes it.
func withoutValues(err error) error {
	if errors.As(err, new(*time.ParseError)) {
		return errors.New("a time is malformed")
	}
	return err
}

// decodeOrSkip logs an item that cannot be read and returns nil, for callers that continue without it.
func decodeOrSkip[T any](ctx context.Context, f *format, r *Record, now time.Time) *T {
	value, err := decode[T](f, r, now)
	if err != nil {
		// Its key may hold a name, so the log gives only its tenant. The audit names it.
		telemetry.Log(ctx).Error("an item was passed over", "company_id", r.Tenant(), "error", err)
		telemetry.UnreadableItems.Emit(ctx, 1)
	}
	return value
}
