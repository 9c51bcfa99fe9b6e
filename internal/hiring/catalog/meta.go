package catalog

import (
	"context"
	"errors"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog/search"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Write makes the meta follow a change to an applicant. before is nil for a new one,
// and after is a tombstone for a deleted one.
func Write(ctx context.Context, tx *table.Tx, p *posting.Posting, before, after *applicant.Applicant) error {
	item, had, has := SummaryItem(after.PostingID, after.ID), Pointers(before), Pointers(after)
	for _, pointer := range had {
		if !slices.Contains(has, pointer) {
			pointer.Delete(tx)
		}
	}
	for _, pointer := range has {
		if !slices.Contains(had, pointer) {
			pointer.Overwrite(tx, &Pointer{ID: after.ID, PostingID: p.ID})
		}
	}
	if after.Gone() {
		item.Delete(tx)
		return nil
	}
	summary := Summarize(after, p)
	if before != nil {
		old, err := table.Or(item.Get(ctx, tx))
		if errors.Is(err, table.ErrDamaged) {
			item.Replace(tx, summary) // only its duplicate marks are lost, which the audit restores
			return nil
		} else if err != nil {
			return err
		}
		summary.Shared = old.Shared
	}
	item.Put(tx, summary)
	return nil
}

// Pointers returns the items that lead to an applicant. One that is gone has none.
func Pointers(a *applicant.Applicant) []table.Item[Pointer] {
	if a.Gone() {
		return nil
	}
	companyID := hiring.CompanyOf(a.PostingID)
	pointers := []table.Item[Pointer]{listingItem(companyID, a.ID)}
	for _, term := range search.Terms(a.Name, a.Email, a.Phone) {
		pointers = append(pointers, TermItem(companyID, term, a.ID))
	}
	return pointers
}

// Refresh writes the summary of an applicant whose files alone have changed.
func Refresh(ctx context.Context, tx *table.Tx, a *applicant.Applicant) error {
	item := SummaryItem(a.PostingID, a.ID)
	summary, err := item.Get(ctx, tx)
	if thumbnail := a.Files[applicant.Photo].Thumbnail; summary != nil && summary.Thumbnail != thumbnail {
		summary.Thumbnail = thumbnail
		item.Put(tx, summary)
	}
	return err
}

// Restore writes all of an applicant's meta again, for the audit's repair.
func Restore(ctx context.Context, tx *table.Tx, postingID, id string) error {
	item := applicant.Item(hiring.CompanyOf(postingID), id)
	a, err := item.Get(ctx, tx)
	if err != nil || a.Gone() {
		return err
	}
	p, err := table.Or(posting.Item(postingID).Get(ctx, tx))
	if err != nil {
		return err
	}
	item.Hold(tx)
	for _, pointer := range Pointers(a) {
		pointer.Overwrite(tx, &Pointer{ID: id, PostingID: postingID})
	}
	return Write(ctx, tx, &p, a, a)
}
