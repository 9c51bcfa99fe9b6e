package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// overdueAfter is how long past its time the sweep, which runs each minute, may leave a row.
const overdueAfter = 10 * time.Minute

func (s *snapshot) checkEffects() {
	for _, row := range s.unfinished {
		if row.NeedsPerson() || row.Leased(s.now) || s.now.Sub(row.Due) < overdueAfter {
			continue
		}
		item := outbox.Item(row.Event.Tenant, row.ID)
		detail := fmt.Sprintf("a %s effect is %s, and was due at %s", row.Kind, row.State, row.Due.Format(time.RFC3339))
		s.suspect("overdue", row.Event.Tenant, row.ID, detail, s.revisions[item.Key], s.update(func(ctx context.Context, tx *table.Tx) error {
			now, err := item.Get(ctx, tx)
			if now != nil && now.Round == row.Round && !now.Finished() && !now.Leased(tx.Now()) {
				now.Replay(tx.Now())
				outbox.Save(tx, now)
			}
			return err
		}))
	}
}

func (s *snapshot) checkCounts() {
	missing := map[string]posting.Counts{} // what each posting's counters lack
	for _, p := range s.postings {
		missing[p.ID] = posting.Counts{}
		for stage, n := range s.counts[p.ID] {
			missing[p.ID][stage] = -n
		}
	}
	for _, a := range s.applicants {
		if !a.Gone() && missing[a.PostingID] != nil {
			missing[a.PostingID].Add(posting.Counts{a.Stage: 1})
		}
	}
	counting := s.owed(catalog.Count.Name)
	for id, deltas := range missing {
		if len(deltas) > 0 && !counting[id] && !s.postings[posting.Item(id).Key].Gone() {
			s.suspect("count", hiring.CompanyOf(id), id, fmt.Sprintf("the counts by stage are short by %v", deltas), fmt.Sprint(s.fingerprints[id]),
				s.update(func(ctx context.Context, tx *table.Tx) error { return posting.AddCounts(ctx, tx, id, deltas) }))
		}
	}
}

func (s *snapshot) checkDuplicates() {
	sharing := map[string][]string{}
	for _, a := range s.applicants {
		for key := range duplicates.Keys(a) {
			sharing[key] = append(sharing[key], a.ID)
		}
	}
	marking := s.owed(duplicates.Check.Name)
	for key, a := range s.applicants {
		if !a.Gone() && !marking[a.PostingID] {
			s.checkMarks(key.Tenant(), a, sharing)
		}
	}
	for key, group := range s.groups {
		for _, id := range group.Members {
			if marking[id] || slices.Contains(sharing[key.Sort], id) {
				continue
			}
			s.suspect("duplicates", key.Tenant(), id, "a group lists an applicant who does not belong in it",
				s.revisions[key]+s.revisions[applicant.Item(key.Tenant(), id).Key],
				s.update(func(ctx context.Context, tx *table.Tx) error {
					return duplicates.Reconcile(ctx, tx, group.PostingID, id, []string{key.Sort})
				}))
		}
	}
}

func (s *snapshot) checkMarks(companyID string, a *applicant.Applicant, sharing map[string][]string) {
	var want, marked []string
	listed := true
	for _, key := range slices.Sorted(maps.Keys(duplicates.Keys(a))) {
		if len(sharing[key]) > 1 {
			want = append(want, key)
		}
		group := s.groups[duplicates.GroupItem(companyID, key).Key]
		listed = listed && group != nil && (slices.Contains(group.Members, a.ID) || len(group.Members) == duplicates.MaxGroup)
	}
	if summary := s.summaries[catalog.SummaryItem(a.PostingID, a.ID).Key]; summary != nil {
		marked = slices.Sorted(slices.Values(summary.Shared))
	}
	if !listed || !slices.Equal(want, marked) {
		s.suspect("duplicates", companyID, a.ID, "the applicant's duplicate marks are wrong", fmt.Sprint(s.fingerprints[a.PostingID]),
			s.update(func(ctx context.Context, tx *table.Tx) error {
				return duplicates.Reconcile(ctx, tx, a.PostingID, a.ID, marked)
			}))
	}
}
