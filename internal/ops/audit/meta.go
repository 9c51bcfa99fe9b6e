package audit

import (
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// checkMeta looks for an applicant that search would miss or misreport.
func (s *inventory) checkMeta() {
	for w, p := range s.people {
		e, detail := entry{p.postingID, w.id}, "the summary differs from the applicant"
		switch summary, has := s.summaries[e]; {
		case p.gone(), summary.outline == p.summary:
			continue
		case !has:
			detail = "the applicant has no summary"
		}
		s.suspect("meta", w.companyID, w.id, detail, s.revision(w.key(), e.key()), s.restore(e))
	}
}

func (s *inventory) restore(e entry) func(context.Context) error {
	return s.update(func(ctx context.Context, tx *table.Tx) error {
		_, err := search.Restore(ctx, tx, e.postingID, e.id)
		return err
	})
}

// checkStrays looks for what outlived its applicant, or its posting.
func (s *inventory) checkStrays() {
	purging := s.outstanding(privacy.Purge.Name)
	for w, p := range s.people {
		if p.gone() && !purging[w.id] {
			repair := s.update(func(_ context.Context, tx *table.Tx) error {
				outbox.Save(tx, privacy.Purge.New(application.WasDeleted.Event(w.companyID, p.postingID, tx.Now()), outbox.None{}, w.id))
				return nil
			})
			s.suspect("tombstone", w.companyID, w.id, "the applicant is deleted, but no purge is enqueued", s.revision(w.key()), repair)
		}
		if !p.gone() && s.postings[posting.Item(p.postingID).Key] == nil {
			s.suspect("posting", w.companyID, w.id, "the applicant's posting is missing", s.revision(w.key()), nil)
		}
	}
	for e := range s.summaries {
		if w := e.who(); s.people[w].gone() || s.people[w].postingID != e.postingID {
			s.suspect("stray", w.companyID, w.id, "a summary belongs to no applicant", s.revision(e.key(), w.key()), s.restore(e))
		}
	}
	for _, key := range s.unowned {
		if s.people[who{key.Tenant(), key.Owner()}] == nil {
			s.stray(key, key.Owner(), "a note or another record belongs to no applicant")
		}
	}
}

func (s *inventory) stray(key table.Key, id, detail string) {
	evidence := s.revision(key, who{key.Tenant(), id}.key())
	s.suspect("stray", key.Tenant(), id, detail, evidence, s.update(func(_ context.Context, tx *table.Tx) error {
		key.Delete(tx)
		return nil
	}))
}
