// Package review stores reviews of applicants, and assigns reviewers. A review and the applicant's score
// are saved in the same transaction. Assigning many applicants, and mailing their reviewers, run as effects.
package review

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type State string

const (
	Draft     State = "draft"
	Submitted State = "submitted"
	Recused   State = "recused"
)

const maxComment = 5000 // characters

// Review is one member's review of one applicant in one stage. It keeps a copy of its scorecard, so
// that a later edit of the scorecard loses nothing and changes no score.
type Review struct {
	MemberID       string                     `json:"member_id"`
	Stage          string                     `json:"stage"`
	State          State                      `json:"state"`
	Card           posting.Scorecard          `json:"card"`
	Scores         map[string]int             `json:"scores,omitempty"` // by criterion
	Recommendation application.Recommendation `json:"recommendation,omitempty"`
	Comment        string                     `json:"comment,omitempty"`
	Blind          bool                       `json:"blind,omitempty"`        // its author could not see who the applicant is
	Corrections    int                        `json:"corrections,omitempty"`  // how many the applicant had made
	FirstScore     float64                    `json:"first_score,omitempty"`  // as it was first submitted
	Changed        bool                       `json:"changed,omitempty"`      // since then; the history has each change
	Late           bool                       `json:"late,omitempty"`         // it was first submitted after the applicant had left its stage
	ReopenedFor    string                     `json:"reopened_for,omitempty"` // the move after which it may be changed once more
	Version        int                        `json:"version"`
	At             time.Time                  `json:"at"`
}

var Type = &table.Type[Review]{Name: "review"}

func Item(companyID, applicantID, stage, memberID string) table.Item[Review] {
	return Type.At(application.Partition(companyID, applicantID), "review#"+stage+"#"+memberID)
}

func Items(companyID, applicantID string) table.Range[Review] {
	return table.In(Type, application.Partition(companyID, applicantID)).Prefixed("review#")
}

// Score is the weighted mean of the criteria on its card's scale, or 0 unless the review is submitted.
func (r *Review) Score() float64 {
	if r.State != Submitted {
		return 0
	}
	var sum, weights float64
	for _, c := range r.Card.Criteria {
		sum, weights = sum+c.Weight*float64(r.Scores[c.ID]), weights+c.Weight
	}
	return math.Round(sum/weights*1e12) / 1e12
}

// AppliedTo returns an applicant's reviews with r's score or recusal in its author's assignment.
func (r *Review) AppliedTo(reviewsByStage application.ReviewsByStage) application.ReviewsByStage {
	assignment := reviewsByStage[r.Stage].Assignment(r.MemberID)
	assignment.Score, assignment.Recused, assignment.Recommendation = r.Card.Scale.OutOfFive(r.Score()), r.State == Recused, ""
	if r.State == Submitted {
		assignment.Recommendation = r.Recommendation
	}
	return reviewsByStage.With(r.Stage, reviewsByStage[r.Stage].With(assignment))
}

// Verdict is a review as its author sends it. It completely replaces their earlier review.
type Verdict struct {
	Scores         map[string]int             `json:"scores,omitempty" doc:"By criterion, from 1 to the scorecard's scale. A stage without a scorecard has the one criterion overall."`
	Recommendation application.Recommendation `json:"recommendation,omitempty" enum:"yes,no,unsure" doc:"Whether the applicant should go on."`
	Comment        string                     `json:"comment,omitempty"`
	Draft          bool                       `json:"draft,omitempty" doc:"It may lack scores, does not count, and nobody else sees it."`
	Recused        bool                       `json:"recused,omitempty" doc:"Decline to review. It takes no scores."`
	Version        *int                       `json:"version,omitempty" doc:"Of your review as you read it, or 0 if there was none, to get 409 if it has changed since."`

	Card        string `json:"-"` // the revision of the card that was shown; empty skips the check
	Corrections *int   `json:"-"` // how many the applicant had made when they were shown; nil for all
}

var (
	ErrStale = usererr.Conflict(
		"stale", "You have saved another review of this applicant since, in another window. Send this again to replace it.",
	)
	ErrCardChanged = usererr.Conflict(
		"scorecard_changed", "The scorecard has changed since you opened it. Check your scores, and send them again.",
	)
)

// Put writes the actor's review, together with the applicant's score.
func Put(ctx context.Context, actor access.Actor, find bulk.Finder, id, stage string, v Verdict) (next *Review, err error) {
	auth, err := actor.May(access.Review, "")
	if err != nil {
		return nil, err
	}
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		item := Item(auth.CompanyID, id, stage, auth.MemberID)
		a, p, err := application.Read(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		if _, known := p.Stage(stage); !known {
			return usererr.NotFound("stage_not_found", "The posting has no such stage.")
		} else if auth.MemberID == "" {
			return access.ErrMemberRequired
		} else if err := a.InRound(); err != nil {
			return err
		}
		if err := tx.Load(ctx, item.Key, search.SummaryItem(p.ID, id).Key, company.Item(auth.CompanyID).Key); err != nil {
			return err
		}
		old, err := table.Or(item.Get(ctx, tx))
		if err != nil {
			return err
		}
		if may, err := MayScore(ctx, actor, find, a, p, stage); !may {
			return cmp.Or(err, ErrNotAssigned)
		}
		card, err := slot.Scorecard(ctx, tx, a, p, stage, auth.MemberID)
		if err != nil {
			return err
		}
		if next, err = v.review(card.Scored()); err != nil {
			return err
		}
		next.Corrections = min(normal.Given(v.Corrections, a.Corrections), a.Corrections)
		switch {
		case next.says(&old): // a retry after a lost response
			next = &old
			return nil
		case old.Locked(a, p):
			return ErrLocked
		case normal.Given(v.Version, old.Version) != old.Version:
			return ErrStale
		}
		next.MemberID, next.Stage, next.Version, next.At = auth.MemberID, stage, old.Version+1, tx.Now()
		next.Blind = a.HiddenFrom(auth.Identity, p) && (old.Blind || old.Comment == "") // an edit usually keeps the old comment
		next.follow(&old, a.Left(p, stage))
		item.Put(tx, next)
		auth.Log(tx, access.Edited, p.ID, id)
		return updateApplicant(ctx, auth, tx, p, a, &old, next)
	})
	return next, err
}

// updateApplicant updates the applicant, their meta and their history after a review.
func updateApplicant(
	ctx context.Context, auth access.Authorized, tx *table.Tx, p *posting.Posting, a *application.Applicant, old, next *Review,
) error {
	item, was := application.Item(auth.CompanyID, a.ID), cmp.Or(old.State, Draft)
	if was == Draft && next.State == Draft {
		item.RequireUnchanged(tx) // so that no draft commits after a deletion
		return nil
	}
	after := *a
	if after.Reviews = next.AppliedTo(a.Reviews); after.Reviews.Full() {
		return errFull
	}
	step := history.Step{Type: history.Reviewed, Stage: next.Stage, To: []string{string(next.State)}}
	if was != Draft {
		step.From, step.Changes = []string{string(was)}, changes(old, next)
	}
	history.Record(tx, auth.Author(), application.Change{Before: a, After: &after}, step)
	c, err := company.Item(auth.CompanyID).Get(ctx, tx)
	if err == nil && next.State == Submitted {
		occurrence := application.Occurrence{Company: c, Posting: p, ApplicantID: a.ID, Stage: next.Stage, Of: next.MemberID}
		WasSubmitted.Raise(tx, auth.Follows, WasSubmitted.Event(auth.CompanyID, p.ID, tx.Now()), occurrence)
	}
	return cmp.Or(err, store.Save(ctx, tx, p, application.Change{Before: a, After: &after}))
}

// WasSubmitted is raised when a review is submitted or changed.
var WasSubmitted = &outbox.Topic[application.Occurrence]{Name: "review.submitted"}

var errFull = usererr.Conflict("too_many_reviews", "An applicant may have at most %s reviews and assignments.", application.MaxReviews)

func (r *Review) says(other *Review) bool {
	return r.State == other.State && r.Corrections == other.Corrections && r.Comment == other.Comment &&
		r.Recommendation == other.Recommendation && maps.Equal(r.Scores, other.Scores) && r.Card.ScoresAs(other.Card)
}

func (v Verdict) review(card posting.Scorecard) (*Review, error) {
	if !v.Recused && cmp.Or(v.Card, card.Revision()) != card.Revision() {
		return nil, ErrCardChanged
	}
	var problems usererr.Fields
	var err error
	r := &Review{State: Submitted, Card: card, Scores: v.Scores, Recommendation: v.Recommendation}
	r.Comment, err = normal.Paragraphs(v.Comment, maxComment)
	problems.Check("comment", err)
	if v.Recommendation != "" && !slices.Contains(application.Recommendations, v.Recommendation) {
		problems.Add("recommendation", "unknown_value", "Choose one of: %s.", "yes, no, unsure")
	}
	if v.Recused {
		r.State, r.Card = Recused, (posting.Scorecard{})
		if v.Draft || len(v.Scores) > 0 || v.Recommendation != "" {
			problems.Add("recused", "recused_with_scores", "A recusal has no scores, and is no draft.")
		}
		return r, problems.Err()
	} else if v.Draft {
		r.State = Draft
	}
	var ids []string
	for _, c := range card.Criteria {
		ids = append(ids, c.ID)
		if score, given := v.Scores[c.ID]; given && (score < 1 || score > card.Scale.Top()) || !given && !v.Draft {
			problems.Add("scores."+c.ID, "score_required", "Give a score from 1 to %s.", card.Scale.Top())
		}
	}
	for _, id := range slices.Sorted(maps.Keys(v.Scores)) {
		if !slices.Contains(ids, id) {
			problems.Add("scores."+id, "unknown_criterion", "The scorecard has no such criterion. It has: %s.", strings.Join(ids, ", "))
		}
	}
	return r, problems.Err()
}
