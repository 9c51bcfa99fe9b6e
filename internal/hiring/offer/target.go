package offer

import (
	"context"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
)

// TargetWarning is [TargetWarning] for an offer, while it is open.
func (o *Offer) TargetWarning(ctx context.Context, actor access.Actor, find bulk.Finder) (phrase.Phrase, error) {
	if !o.State.Open() {
		return phrase.Phrase{}, nil
	}
	return TargetWarning(ctx, actor, find, o.Posting, o.Position, o.ApplicantID)
}

// TargetWarning says that a posting, or one of its positions, has all the hires that it wants once its open offers are
// accepted. It leaves one applicant out of the count, and is zero if there is still room for them.
func TargetWarning(ctx context.Context, actor access.Actor, find bulk.Finder, p *posting.Posting, position, applicantID string) (
	phrase.Phrase, error,
) {
	if p.Wanted() == 0 || !manages(actor.Who(), p) {
		return phrase.Phrase{}, nil
	}
	everyone, err := find(ctx, actor, search.Filter{PostingID: p.ID})
	var all, same places
	scoring := search.ScoringOf(p)
	for _, s := range everyone.Summaries {
		if s.ID == applicantID {
			continue
		}
		if all.count(s, p, actor.Now()); scoring.Position(s) == position {
			same.count(s, p, actor.Now())
		}
	}
	if target := p.Positions[position].Target; target > 0 && same.hired+same.offered >= target {
		return phrase.Coded("target_reached", "The target of %s for “%s” is reached without them. Hired: %s. With an open offer: %s.",
			target, position, same.hired, same.offered), err
	} else if all.hired+all.offered >= p.Wanted() {
		return phrase.Coded("target_reached", "The posting's target of %s is reached without them. Hired: %s. With an open offer: %s.",
			p.Wanted(), all.hired, all.offered), err
	}
	return phrase.Phrase{}, err
}

type places struct{ hired, offered int }

func (n *places) count(s *search.Summary, p *posting.Posting, now time.Time) {
	if s.Outcome(p) == posting.Hired {
		n.hired++
	} else if s.HasOpenOffer(now) {
		n.offered++
	}
}
