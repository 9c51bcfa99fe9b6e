package duplicates

import (
	"context"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// FormerKeys is the match keys that each applicant had before a change, separated by spaces.
type FormerKeys map[string]string

// Check is the effect that updates the duplicate marks of some applicants.
var Check = outbox.Kind[FormerKeys]{Spec: outbox.Spec{
	Name: "duplicates", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Check for duplicates"),
}}

// Plan enqueues one check for all the applicants whose match keys have changed.
func Plan(event outbox.Event, cause application.Cause) []*outbox.Row {
	former := FormerKeys{}
	ids := cause.IDs(func(c application.Change) bool {
		before := Keys(c.Before)
		if len(before) > 0 {
			former[c.After.ID] = strings.Join(slices.Sorted(maps.Keys(before)), " ")
		}
		return !maps.Equal(before, Keys(c.After))
	})
	if len(ids) == 0 {
		return nil
	}
	return []*outbox.Row{Check.New(event, former, ids...)}
}

// Run updates the duplicate marks from the applicants as they are now.
func Run(ctx context.Context, tx *table.Tx, row *outbox.Row, former FormerKeys) error {
	applicants, err := table.GetAll(ctx, tx, table.Each(row.Event.Tenant, row.Subjects, application.Item))
	if err != nil {
		return err
	}
	var keys []table.Key
	for _, a := range applicants {
		for key := range Keys(a) {
			keys = append(keys, GroupItem(row.Event.Tenant, key).Key, search.SummaryItem(a.PostingID, a.ID).Key)
		}
	}
	if err := tx.Load(ctx, keys...); err != nil {
		return err
	}
	for _, id := range row.Subjects {
		if err := Reconcile(ctx, tx, row.Event.Scope, id, strings.Fields(former[id])); err != nil {
			return err
		}
	}
	row.Args = nil // so that a deleted person's hashes are not kept
	return nil
}

// Reconcile puts an applicant in the groups of its present keys, and takes it out of
// those of the former keys that it no longer has.
func Reconcile(ctx context.Context, tx *table.Tx, postingID, id string, former []string) error {
	item := application.Item(hiring.CompanyOf(postingID), id)
	a, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	if !a.Gone() {
		item.RequireUnchanged(tx)
	}
	present := Keys(a)
	for _, key := range slices.AppendSeq(slices.Clone(former), maps.Keys(present)) {
		if err := regroup(ctx, tx, postingID, id, key, AddressOf(a, key), present[key] != ""); err != nil {
			return err
		}
	}
	return nil
}

func regroup(ctx context.Context, tx *table.Tx, postingID, id, key, address string, belongs bool) error {
	group, err := readMembership(ctx, tx, hiring.CompanyOf(postingID), key, id)
	if err != nil {
		return err
	}
	listed := group.has()
	switch {
	case belongs && !listed:
		group.Address = address
		group.join(tx, postingID)
	case belongs && group.Address != address:
		group.Address = address
		GroupItem(group.companyID, key).Put(tx, &group.Group)
	case !belongs && listed:
		if err := group.leave(ctx, tx); err != nil {
			return err
		}
	default:
		GroupItem(group.companyID, key).RequireUnchanged(tx)
	}
	shared := len(group.Members) > 1
	// The others' marks change only when a group grows to two or shrinks to one.
	for _, other := range group.Members {
		if other != id && (len(group.Members) == 1 || belongs && len(group.Members) == 2) {
			if err := mark(ctx, tx, search.SummaryItem(postingID, other), key, true, shared); err != nil {
				return err
			}
		}
	}
	return mark(ctx, tx, search.SummaryItem(postingID, id), key, listed, belongs && shared)
}

// mark makes a summary say whether a key is shared. listed is whether the group, as it
// was read, had the applicant in it.
func mark(ctx context.Context, tx *table.Tx, item table.Item[search.Summary], key string, listed, shared bool) error {
	summary, err := item.Get(ctx, tx)
	if summary == nil {
		return err
	}
	if slices.Contains(summary.Shared, key) == shared {
		// The summary may have been read before the group, and changed in between. That cannot happen to an applicant who is
		// not listed yet, and requiring every new summary to be unchanged would double the list's writes.
		if listed || shared {
			item.RequireUnchanged(tx)
		}
		return nil
	}
	summary.Shared = slices.DeleteFunc(summary.Shared, func(k string) bool { return k == key })
	if shared {
		summary.Shared = append(summary.Shared, key)
	}
	search.Put(tx, summary)
	return nil
}
