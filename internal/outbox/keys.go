package outbox

import (
	"strings"
	"time"

	"jiwon/internal/platform/table"
)

const (
	dueShards     = 32
	awaitedShards = 16
	deadShards    = 4
	rowPrefix     = "effect#"
)

// Prefixes of the sort key in the index of dead letters, in ascending order.
const replaying, retried, needsPerson = "again#", "auto#", "person#"

var Type = &table.Type[Row]{Name: "effect"}

// PartitionOf is the partition of a subject. It holds the effects that are about only that subject, and the
// subject's other records.
func PartitionOf(tenant, subject string) string { return table.Partition("owner", tenant, subject) }

func Item(tenant, id string) table.Item[Row] {
	return Type.At(PartitionOf(tenant, Owner(id)), rowPrefix+strings.TrimPrefix(id, Owner(id)))
}

// Save writes rows, new or changed.
func Save(tx *table.Tx, rows ...*Row) {
	for _, row := range rows {
		Item(row.Event.Tenant, row.ID).Put(tx, row)
	}
}

// History is the effects about one subject, oldest first.
func History(tenant, subject string) table.Range[Row] {
	return table.In(Type, PartitionOf(tenant, subject)).Prefixed(rowPrefix)
}

// Attributes is what the relay reads from the stream, and the row's keys in the two sparse indexes.
func (r *Row) Attributes() map[string]any {
	a := map[string]any{
		"state": string(r.State), "queue": nil, "round": nil,
		"due_pk": nil, "due_sk": nil, "dead_pk": nil, "dead_sk": nil, "unsent": nil,
	}
	if r.State == Pending {
		a["queue"], a["round"] = string(r.Queue), r.Dispatch
	}
	if !r.Due.IsZero() && r.Awaited { // by scope first, so that finding one scope's reads no other's
		a["due_pk"], a["due_sk"] = table.Shard("awaited", r.ID, awaitedShards), scopePrefix(r.Event.Tenant, r.Event.Scope)+dueTime(r.Due)+"#"+r.ID
	} else if !r.Due.IsZero() {
		a["due_pk"], a["due_sk"] = table.Shard("due", r.ID, dueShards), dueTime(r.Due)+"#"+r.ID
	}
	if r.State == Dead || r.Replaying() || r.Throttled() {
		part := retried
		if r.NeedsPerson() {
			part = needsPerson
		} else if r.State != Dead {
			part = replaying
		}
		a["dead_pk"], a["dead_sk"] = table.Shard(table.Partition("dead", r.Event.Tenant), r.ID, deadShards), part+r.ID
	}
	if r.Awaited && !r.Finished() {
		a["unsent"] = r.Event.Scope
	}
	return a
}

func (r *Row) ReadAttributes(text func(string) string) { r.Awaited = text("unsent") != "" }

// MessageFor returns the queue message for one dispatch of the effect whose row has that key.
func MessageFor(key table.Key, dispatch int) Message {
	return Message{Tenant: key.Tenant(), ID: key.Owner() + strings.TrimPrefix(key.Sort, rowPrefix), Dispatch: dispatch}
}

const dueLayout = "20060102T150405"

func dueTime(t time.Time) string { return t.UTC().Format(dueLayout) }

// dueAt reads the time in a position of [Due].
func dueAt(position string) (time.Time, bool) {
	text, _, _ := strings.Cut(position, "#")
	due, err := time.Parse(dueLayout, text)
	return due, err == nil
}

func scopePrefix(tenant, scope string) string { return tenant + "#" + scope + "#" }

func awaited() table.Range[Row] {
	return table.In(Type, table.Shards("awaited", awaitedShards)...).Through("due")
}

// Due is every tenant's effects that the sweep should look at by a time, oldest first, apart from the awaited ones.
func Due(by time.Time) table.Range[Row] {
	return table.In(Type, table.Shards("due", dueShards)...).Through("due").UpTo(dueTime(by))
}

// Failures is a tenant's failed effects: first the dead letters that need a person, then the other dead letters,
// then the effects that are being replayed or wait for a provider.
func Failures(tenant string) table.Range[Row] {
	return table.In(Type, table.Shards(table.Partition("dead", tenant), deadShards)...).Through("dead").Reversed()
}

// DeadLetters is the part of [Failures] that is dead now.
func DeadLetters(tenant string) table.Range[Row] { return Failures(tenant).From(retried) }

// Delayed is the part of [Failures] that will be tried again without a person.
func Delayed(tenant string) table.Range[Row] { return Failures(tenant).UpTo(retried) }

// Unfinished is the awaited effects of a scope that have not finished. A row can be in both ranges.
func Unfinished(tenant, scope string) []table.Range[Row] {
	return []table.Range[Row]{DeadLetters(tenant).Where("unsent", scope), awaited().Prefixed(scopePrefix(tenant, scope))}
}
