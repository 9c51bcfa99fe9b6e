package staff

import (
	"context"
	"maps"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search/list"
)

// Review is one member's review of an applicant in a stage.
type Review struct {
	MemberID         string                     `json:"member_id"`
	Name             string                     `json:"name"`
	Stage            string                     `json:"stage"`
	Criteria         []posting.Criterion        `json:"criteria" doc:"The scorecard as it was when the review was given."`
	Scale            int                        `json:"scale" doc:"The highest score of that scorecard."`
	Recommendation   application.Recommendation `json:"recommendation,omitempty" enum:"yes,no,unsure"`
	Scores           map[string]int             `json:"scores"`
	Score            *float64                   `json:"score" doc:"The weighted mean. Null for a draft or a recusal."`
	Comment          string                     `json:"comment"`
	Draft            bool                       `json:"draft"`
	Recused          bool                       `json:"recused"`
	SubmittedAt      *time.Time                 `json:"submitted_at" doc:"Null for a draft."`
	Version          int                        `json:"version"`
	BeforeCorrection bool                       `json:"before_correction" doc:"The applicant has corrected their application since. Sending the review again clears this."`
	EarlierCard      bool                       `json:"earlier_card,omitempty" doc:"The stage's scorecard has changed since. criteria has the one that was used."`
	Changed          bool                       `json:"changed,omitempty" doc:"Since it was first submitted. The history has each change."`
	FirstScore       *float64                   `json:"first_score,omitempty" doc:"Of one that has changed."`
	Late             bool                       `json:"late,omitempty" doc:"It was first submitted after the applicant had left its stage."`
	Locked           bool                       `json:"locked,omitempty" doc:"Its author cannot change it until a recruiter reopens it."`
}

func showScore(score float64) *float64 {
	if score == 0 {
		return nil
	}
	return &score
}

func showReview(r review.Signed) Review {
	shown := Review{
		MemberID: r.MemberID, Name: r.Name, Stage: r.Stage, Criteria: append([]posting.Criterion{}, r.Card.Criteria...), Scores: map[string]int{},
		Score: showScore(r.Score()), Comment: r.Comment, Draft: r.State == review.Draft, Recused: r.State == review.Recused,
		Version: r.Version, BeforeCorrection: r.Outdated, Scale: r.Card.Scale.Top(), Recommendation: r.Recommendation,
		EarlierCard: r.EarlierCard, Changed: r.Changed, Late: r.Late, Locked: r.IsLocked,
	}
	if r.Changed {
		shown.FirstScore = showScore(r.FirstScore)
	}
	maps.Copy(shown.Scores, r.Scores)
	if !shown.Draft {
		shown.SubmittedAt = &r.At
	}
	return shown
}

type putReviewInput struct {
	ByID
	Stage string `path:"stage"`
	Body  review.Verdict
}

func putReview(ctx context.Context, actor access.Actor, in *putReviewInput) (*api.Reply[Review], error) {
	r, err := review.Put(ctx, actor, list.Everyone, in.ID, in.Stage, in.Body)
	if err != nil {
		return nil, err
	}
	return reply(showReview(review.Signed{Review: r, Name: actor.Who().Called})), nil
}

type reopenInput struct {
	ByStage
	MemberID string `path:"member"`
}

func reopenReview(ctx context.Context, actor access.Actor, in *reopenInput) (*none, error) {
	return &none{}, review.Reopen(ctx, actor, in.ID, in.Stage, in.MemberID)
}

func listReviews(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[api.List[Review]], error) {
	reviews, err := review.Of(ctx, actor, in.ID)
	return reply(api.List[Review]{Items: api.Map(reviews, showReview)}), err
}

// Assignment is a job that assigns applicants to reviewers.
type Assignment struct {
	Work
	review.Terms
	Planned map[string]int `json:"planned,omitempty" doc:"How many more each reviewer is to get, by id."`
	Given   map[string]int `json:"given,omitempty" doc:"And has got so far."`
	Lacking int            `json:"lacking" doc:"How many applicants stay short, since too few of the reviewers are free for them."`
}

type assignmentRequest review.Request

func startAssignment(ctx context.Context, actor access.Actor, in *api.Creating[assignmentRequest]) (*api.Reply[Started], error) {
	id, err := review.Assign(ctx, actor, list.Everyone, review.Request(in.Body), in.Key)
	return started(ctx, actor, review.Assignments.Action, id, err)
}

func getAssignment(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Assignment], error) {
	t, r, err := review.Assignments.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	return reply(Assignment{showWork(r), t.Terms, t.Planned, t.Given, t.Lacking}), nil
}

// ReviewerProgress is how far one member has come in one stage.
type ReviewerProgress review.Progress

func listProgress(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[api.List[ReviewerProgress]], error) {
	all, err := review.ProgressOf(ctx, actor, list.Everyone, in.ID)
	items := api.Map(all, func(p *review.Progress) ReviewerProgress { return ReviewerProgress(*p) })
	return reply(api.List[ReviewerProgress]{Items: items}), err
}

type calibrationInput struct {
	ByID
	Stage string `query:"stage" default:"applied"`
}

// Calibration is how each reviewer of a stage scores.
type Calibration struct {
	Items  []calibration.Reviewer `json:"items" nullable:"false"`
	Groups int                    `json:"groups" doc:"Above 1, some reviewers share no applicant, and nothing is adjusted between them."`
	Scale  int                    `json:"scale" doc:"Of the means and offsets: the largest among the stage's scorecards."`
}

func getCalibration(ctx context.Context, actor access.Actor, in *calibrationInput) (*api.Reply[Calibration], error) {
	c, scale, err := list.Calibration(ctx, actor, in.ID, in.Stage)
	if err != nil {
		return nil, err
	}
	return reply(Calibration{append([]calibration.Reviewer{}, c.Reviewers...), c.Groups, scale.Top()}), nil
}

type remindInput struct {
	ByID
	api.Idempotent
	Body review.Reminder
}

type reminded struct {
	Reviewers []string `json:"reviewers" doc:"Those who get a mail."`
}

func remind(ctx context.Context, actor access.Actor, in *remindInput) (*api.Reply[reminded], error) {
	ids, err := review.Remind(ctx, actor, list.Everyone, in.ID, in.Body, in.Key)
	return reply(reminded{ids}), err
}

// Share counts the caller's reviews in one posting.
type Share struct {
	PostingID string `json:"posting_id"`
	Title     string `json:"title"`
	Waiting   int    `json:"waiting" doc:"The list has them under waiting_for=me."`
	Done      int    `json:"done"`
}

func getQueue(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[api.List[Share]], error) {
	shares, err := review.Queue(ctx, actor, list.Everyone)
	items := api.Map(shares, func(s review.Share) Share { return Share{s.Posting.ID, s.Posting.Title, s.Waiting, s.Done} })
	return reply(api.List[Share]{Items: items}), err
}
