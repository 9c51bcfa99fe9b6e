package search

import (
	"context"
	"errors"
	"reflect"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Write updates the meta after a change to an applicant. before is nil for a new one,
// and after is a tombstone for a deleted one.
func Write(ctx context.Context, tx *table.Tx, p *posting.Posting, before, after *application.Applicant) error {
	if before == nil {
		Put(tx, Summarize(after, p))
		return nil
	}
	old, err := table.Or(SummaryItem(after.PostingID, after.ID).Get(ctx, tx))
	damaged := errors.Is(err, table.ErrDamaged)
	if err != nil && !damaged && (!after.Gone() || !errors.Is(err, table.ErrUnreadable)) {
		return err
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
	summary.Shared = old.Shared
	Put(tx, summary)
	return nil
}

// Refresh writes the meta of an applicant whose files alone have changed.
func Refresh(ctx context.Context, tx *table.Tx, a *application.Applicant) error {
	summary, err := SummaryItem(a.PostingID, a.ID).Get(ctx, tx)
	if summary == nil {
		return err
	}
	old := *summary
	summary.followFiles(a)
	if !reflect.DeepEqual(&old, summary) {
		Put(tx, summary)
	}
	return nil
}

// Restore rewrites an applicant's meta from the applicant as stored now, and returns the applicant.
// Migrations and the audit's repair use it.
func Restore(ctx context.Context, tx *table.Tx, postingID, id string) (*application.Applicant, error) {
	item := application.Item(hiring.CompanyOf(postingID), id)
	if err := tx.Load(ctx, item.Key, posting.Item(postingID).Key, SummaryItem(postingID, id).Key); err != nil {
		return nil, err
	}
	item.RequireUnchanged(tx)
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
	return a, Write(ctx, tx, p, a, a)
}

// Derive returns a summary to use in place of an unreadable summary or pending change. It is nil if the
// applicant is gone, or cannot be read either.
func Derive(ctx context.Context, db *table.DB, key table.Key) (*Summary, error) {
	postingID, id := Whose(key)
	stored, err := table.GetReadable(ctx, db, []table.Item[Summary]{SummaryItem(postingID, id)})
	if err != nil {
		return nil, err
	} else if stored[0] != nil {
		return stored[0], nil
	}
	applicants, err := table.GetReadable(ctx, db, []table.Item[application.Applicant]{application.Item(key.Tenant(), id)})
	if err != nil || applicants[0].Gone() {
		return nil, err
	}
	p, err := readablePosting(ctx, db, postingID)
	if err != nil {
		return nil, err
	}
	return Summarize(applicants[0], p), nil
}

// readablePosting returns an empty posting in place of a missing or damaged one.
func readablePosting(ctx context.Context, r table.Reader, id string) (*posting.Posting, error) {
	found, err := table.GetReadable(ctx, r, []table.Item[posting.Posting]{posting.Item(id)})
	if err != nil || found[0] == nil {
		return &posting.Posting{}, err
	}
	return found[0], nil
}
