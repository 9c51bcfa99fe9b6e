package audit

import (
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
)

// assignee is a member who is to review at a stage.
type assignee struct{ stage, member string }

// addReviews subtracts the scores stored on an applicant from their balance, and each review record adds its own.
// So the balance is zero if the two agree, in whatever order the scan meets them.
func (s *inventory) addReviews(w who, p *person, reviewsByStage application.ReviewsByStage) {
	s.balance(w, reviewsByStage, -1)
	for stage, stageReviews := range reviewsByStage {
		for _, member := range stageReviews.Assigned() {
			p.assigned = append(p.assigned, checksumOf(assignee{stage, member}))
		}
	}
}

func (s *inventory) balance(w who, reviewsByStage application.ReviewsByStage, sign int) {
	for stage, stageReviews := range reviewsByStage {
		for _, one := range stageReviews.Assignments {
			one.Assigned, one.Booked = false, false
			if one.Answered() {
				s.scores[w] += checksum(sign) * checksumOf(struct { //nolint:gosec // it is meant to wrap
					stage string
					application.Assignment
				}{stage, one})
			}
		}
	}
	if s.scores[w] == 0 {
		delete(s.scores, w)
	}
}

// checkReviews looks for a score that its reviews do not add up to.
func (s *inventory) checkReviews() {
	for w := range s.scores {
		if p := s.people[w]; p.gone() || p.poolOnly {
			continue
		}
		db := s.DB
		s.suspect("reviews", w.companyID, w.id, "the applicant's scores differ from its reviews", s.revision(w.key())+s.fingerprint(w.id),
			s.update(func(ctx context.Context, tx *table.Tx) error {
				item := application.Item(w.companyID, w.id)
				now, err := item.Get(ctx, tx)
				if now.Gone() {
					return err
				}
				reviews, err := review.Items(w.companyID, w.id).Collect(ctx, db)
				if err != nil {
					return err
				}
				now.Reviews = rescored(now.Reviews, reviews)
				item.Put(tx, now)
				_, err = search.Restore(ctx, tx, now.PostingID, w.id)
				return err
			}))
	}
}

// rescored keeps the assignments, and takes their scores afresh from the review records.
func rescored(reviewsByStage application.ReviewsByStage, reviews []*review.Review) (right application.ReviewsByStage) {
	for stage, stageReviews := range reviewsByStage {
		bare := application.StageReviews{Wanted: stageReviews.Wanted}
		for _, assignment := range stageReviews.Assignments {
			bare = bare.With(application.Assignment{Member: assignment.Member, Assigned: assignment.Assigned, Booked: assignment.Booked})
		}
		right = right.With(stage, bare)
	}
	for _, r := range reviews {
		right = r.AppliedTo(right)
	}
	return right
}
