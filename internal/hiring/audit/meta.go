package audit

import (
	"context"
	"reflect"
	"slices"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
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
		item := catalog.SummaryItem(a.PostingID, a.ID)
		var detail string
		switch summary := s.summaries[item.Key]; {
		case summary == nil:
			detail = "the applicant has no summary"
		case slices.ContainsFunc(catalog.Pointers(a), func(p table.Item[catalog.Pointer]) bool { return s.pointers[p.Key] == nil }):
			detail = "the applicant lacks a search term or its place in the list"
		default:
			// Choices depend on the questions as they were, and marks have their own check.
			want := catalog.Summarize(a, &posting.Posting{})
			if want.Choices, want.Shared = summary.Choices, summary.Shared; reflect.DeepEqual(want, summary) {
				continue
			}
			detail = "the summary differs from the applicant"
		}
		s.suspect("meta", key.Tenant(), a.ID, detail, s.revisions[key]+s.revisions[item.Key], s.update(func(ctx context.Context, tx *table.Tx) error {
			return catalog.Restore(ctx, tx, a.PostingID, a.ID)
		}))
	}
}

// checkStrays looks for what outlived its applicant, or its posting.
func (s *snapshot) checkStrays() {
	derived := map[table.Key]bool{}
	purging := s.owed(privacy.Purge.Name)
	for key, a := range s.applicants {
		for _, pointer := range catalog.Pointers(a) {
			derived[pointer.Key] = true
		}
		derived[catalog.SummaryItem(a.PostingID, a.ID).Key] = !a.Gone()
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
	for key, summary := range s.summaries {
		s.checkStray(derived, key, summary.ID, "a summary")
	}
	for key, pointer := range s.pointers {
		s.checkStray(derived, key, pointer.ID, "a search term or a place in the list")
	}
	for _, key := range s.owned {
		derived[key] = s.applicants[applicant.Item(key.Tenant(), key.Owner()).Key] != nil
		s.checkStray(derived, key, key.Owner(), "a note or another record")
	}
}

func (s *snapshot) checkStray(derived map[table.Key]bool, key table.Key, id, what string) {
	if derived[key] {
		return
	}
	owner := applicant.Item(key.Tenant(), id)
	seen := s.applicants[owner.Key]
	s.suspect("stray", key.Tenant(), id, what+" belongs to no applicant", s.revisions[key]+s.revisions[owner.Key], s.update(func(ctx context.Context, tx *table.Tx) error {
		// An applicant that has changed since may have made the item its own again.
		now, err := owner.Get(ctx, tx)
		if now.Gone() || !seen.Gone() && now.Version == seen.Version {
			owner.Hold(tx)
			key.Delete(tx)
		}
		return err
	}))
}
