package catalog

import (
	"context"
	"errors"
	"reflect"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog/format1"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Write makes the meta follow a change to an applicant. before is nil for a new one,
// and after is a tombstone for a deleted one.
func Write(ctx context.Context, tx *table.Tx, p *posting.Posting, before, after *applicant.Applicant) error {
	if before == nil {
		Put(tx, Summarize(after, p))
		return nil
	}
	renamed := before.Name != after.Name || before.Email != after.Email || before.Phone != after.Phone
	return rewrite(ctx, tx, p, before, after, renamed)
}

// rewrite is [Write] for an applicant that exists. If unpoint is set, any pointers of format 1 go
// too. They must once the details change, since nothing could find them afterwards.
func rewrite(ctx context.Context, tx *table.Tx, p *posting.Posting, before, after *applicant.Applicant, unpoint bool) error {
	old, err := table.Or(SummaryItem(after.PostingID, after.ID).Get(ctx, tx))
	damaged := errors.Is(err, table.ErrDamaged)
	if err != nil && !damaged && (!after.Gone() || !errors.Is(err, table.ErrUnreadable)) {
		return err
	}
	if unpoint = unpoint || after.Gone(); unpoint && !old.Upgraded {
		for _, pointer := range Pointers(before) {
			pointer.Delete(tx)
		}
	}
	if after.Gone() {
		Forget(tx, after.PostingID, after.ID)
		return nil
	}
	summary := Summarize(after, p)
	if damaged {
		replace(tx, summary) // only its duplicate marks are lost, which the audit restores
		return nil
	}
	summary.Shared, summary.Upgraded = old.Shared, old.Upgraded || unpoint
	Put(tx, summary)
	return nil
}

// Pointers returns the items that led to an applicant in format 1. One that is gone has none.
func Pointers(a *applicant.Applicant) []table.Item[format1.Pointer] {
	if a.Gone() {
		return nil
	}
	return format1.Pointers(hiring.CompanyOf(a.PostingID), a.ID, a.Name, a.Email, a.Phone)
}

// Refresh writes the meta of an applicant whose files alone have changed.
func Refresh(ctx context.Context, tx *table.Tx, a *applicant.Applicant) error {
	summary, err := SummaryItem(a.PostingID, a.ID).Get(ctx, tx)
	if summary == nil {
		return err
	}
	old := *summary
	if summary.followFiles(a); !reflect.DeepEqual(&old, summary) {
		Put(tx, summary)
	}
	return nil
}

// Restore writes the meta of an id again, from whatever the applicant is now, and returns that.
// It serves the upgrade and the audit's repair.
func Restore(ctx context.Context, tx *table.Tx, postingID, id string) (*applicant.Applicant, error) {
	item := applicant.Item(hiring.CompanyOf(postingID), id)
	if err := tx.Load(ctx, item.Key, posting.Item(postingID).Key, SummaryItem(postingID, id).Key); err != nil {
		return nil, err
	}
	item.Hold(tx)
	a, err := item.Get(ctx, tx)
	if errors.Is(err, table.ErrUnreadable) { // its summary, if that can be read, keeps it in the lists
		summaries, err := table.GetReadable(ctx, tx, []table.Item[Summary]{SummaryItem(postingID, id)})
		if err == nil && summaries[0] != nil {
			Put(tx, summaries[0])
		}
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	if a.Gone() || a.PostingID != postingID {
		Forget(tx, postingID, id)
		return nil, nil
	}
	p, err := readablePosting(ctx, tx, postingID)
	if err != nil {
		return nil, err
	}
	return a, rewrite(ctx, tx, p, a, a, true)
}

// Derive stands in for a summary or a marker that cannot be read. It is nil if the applicant is gone,
// or cannot be read either.
func Derive(ctx context.Context, db *table.DB, key table.Key) (*Summary, error) {
	postingID, id := Whose(key)
	stored, err := table.GetReadable(ctx, db, []table.Item[Summary]{SummaryItem(postingID, id)})
	if err != nil {
		return nil, err
	} else if stored[0] != nil {
		return stored[0], nil
	}
	applicants, err := table.GetReadable(ctx, db, []table.Item[applicant.Applicant]{applicant.Item(key.Tenant(), id)})
	if err != nil || applicants[0].Gone() {
		return nil, err
	}
	p, err := readablePosting(ctx, db, postingID)
	if err != nil {
		return nil, err
	}
	return Summarize(applicants[0], p), nil
}

// readablePosting gives one without questions in place of one that is missing or damaged.
func readablePosting(ctx context.Context, r table.Reader, id string) (*posting.Posting, error) {
	found, err := table.GetReadable(ctx, r, []table.Item[posting.Posting]{posting.Item(id)})
	if err != nil || found[0] == nil {
		return &posting.Posting{}, err
	}
	return found[0], nil
}
