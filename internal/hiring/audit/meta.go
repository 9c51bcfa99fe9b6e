package audit

import (
	"context"
	"reflect"
	"slices"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/blocks"
	"jiwon/internal/hiring/catalog/format1"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// checkMeta looks for an applicant that search would miss or misreport.
func (s *snapshot) checkMeta() {
	for key, a := range s.applicants {
		if a.Gone() {
			continue
		}
		item, detail := catalog.SummaryItem(a.PostingID, a.ID), "the applicant has no summary"
		if summary := s.summaries[item.Key]; summary != nil {
			// Choices depend on the questions as they were, and marks have their own check.
			want := *s.derived[key]
			if want.Choices, want.Shared = summary.Choices, summary.Shared; !s.upgraded(key.Tenant()) {
				want.Additions = summary.Additions
			}
			if detail = "the summary differs from the applicant"; reflect.DeepEqual(&want, summary) {
				continue
			}
		}
		s.suspect("meta", key.Tenant(), a.ID, detail, s.revisions[key]+s.revisions[item.Key], s.restore(a.PostingID, a.ID))
	}
}

// upgraded reports whether a company is past format 1.
func (s *snapshot) upgraded(companyID string) bool {
	_, hasHead := s.revisions[blocks.HeadItem(companyID).Key]
	return hasHead || s.upgrade.Done
}

func (s *snapshot) restore(postingID, id string) func(context.Context) error {
	return s.update(func(ctx context.Context, tx *table.Tx) error {
		_, err := catalog.Restore(ctx, tx, postingID, id)
		return err
	})
}

// checkStrays looks for what outlived its applicant, or its posting.
func (s *snapshot) checkStrays() {
	purging := s.owed(privacy.Purge.Name)
	for key, a := range s.applicants {
		if a.Gone() && !purging[a.ID] {
			s.suspect("tombstone", key.Tenant(), a.ID, "the applicant is deleted, but no purge is owed", s.revisions[key], s.update(func(_ context.Context, tx *table.Tx) error {
				outbox.Save(tx, privacy.Purge.New(applicant.WasDeleted.Event(key.Tenant(), a.PostingID, tx.Now()), outbox.None{}, a.ID))
				return nil
			}))
		}
		if !a.Gone() && s.postings[posting.Item(a.PostingID).Key] == nil {
			s.suspect("posting", key.Tenant(), a.ID, "the applicant's posting is missing", s.revisions[key], nil)
		}
	}
	for key := range s.summaries {
		postingID, id := catalog.Whose(key)
		owner := applicant.Item(key.Tenant(), id).Key
		if a := s.applicants[owner]; a.Gone() || a.PostingID != postingID {
			s.suspect("stray", key.Tenant(), id, "a summary belongs to no applicant", s.revisions[key]+s.revisions[owner], s.restore(postingID, id))
		}
	}
	for key, pointer := range s.pointers {
		own := catalog.Pointers(s.applicants[applicant.Item(key.Tenant(), pointer.ID).Key])
		if s.upgrade.Done || !slices.ContainsFunc(own, func(item table.Item[format1.Pointer]) bool { return item.Key == key }) {
			s.stray(key, pointer.ID, "a pointer of format 1 is no longer needed")
		}
	}
	for _, key := range s.owned {
		if s.applicants[applicant.Item(key.Tenant(), key.Owner()).Key] == nil {
			s.stray(key, key.Owner(), "a note or another record belongs to no applicant")
		}
	}
}

func (s *snapshot) stray(key table.Key, id, detail string) {
	evidence := s.revisions[key] + s.revisions[applicant.Item(key.Tenant(), id).Key]
	s.suspect("stray", key.Tenant(), id, detail, evidence, s.update(func(_ context.Context, tx *table.Tx) error {
		key.Delete(tx)
		return nil
	}))
}
