package audit

import (
	"context"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/review"
	"jiwon/internal/platform/table"
)

// seat is a member's place on the panel of a stage.
type seat struct{ stage, member string }

// addPanels takes an applicant's answers from their balance, to which each review adds its own. So the balance is
// zero if the two agree, in whatever order the scan meets them.
func (s *snapshot) addPanels(w who, p *person, panels applicant.Panels) {
	s.balance(w, panels, -1)
	for stage, panel := range panels {
		for _, member := range panel.Assigned() {
			p.assigned = append(p.assigned, digestOf(seat{stage, member}))
		}
	}
}

func (s *snapshot) balance(w who, panels applicant.Panels, sign int) {
	for stage, panel := range panels {
		for _, one := range panel.Seats {
			if one.Assigned, one.Booked = false, false; one.Answered() {
				s.scores[w] += digest(sign) * digestOf(struct { //nolint:gosec // it is meant to wrap
					stage string
					applicant.Seat
				}{stage, one})
			}
		}
	}
	if s.scores[w] == 0 {
		delete(s.scores, w)
	}
}

// checkReviews looks for a score that its reviews do not add up to.
func (s *snapshot) checkReviews() {
	for w := range s.scores {
		if p := s.people[w]; p.gone() || p.retired {
			continue
		}
		db := s.DB
		s.suspect("reviews", w.companyID, w.id, "the applicant's scores differ from its reviews", s.revision(w.key())+s.fingerprint(w.id),
			s.update(func(ctx context.Context, tx *table.Tx) error {
				item := applicant.Item(w.companyID, w.id)
				now, err := item.Get(ctx, tx)
				if now.Gone() {
					return err
				}
				reviews, err := review.Items(w.companyID, w.id).Collect(ctx, db)
				if err != nil {
					return err
				}
				now.Panels = seated(now.Panels, reviews)
				item.Put(tx, now)
				_, err = catalog.Restore(ctx, tx, now.PostingID, w.id)
				return err
			}))
	}
}

// seated returns the panels with their assignments, and with the answers that the reviews give.
func seated(panels applicant.Panels, reviews []*review.Review) (right applicant.Panels) {
	for stage, panel := range panels {
		bare := applicant.Panel{Wanted: panel.Wanted}
		for _, seat := range panel.Seats {
			bare = bare.With(applicant.Seat{Member: seat.Member, Assigned: seat.Assigned, Booked: seat.Booked})
		}
		right = right.With(stage, bare)
	}
	for _, r := range reviews {
		right = r.Seated(right)
	}
	return right
}
