package console

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/review/calibration"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

// reviewView is the listing's view in which an applicant is shown beside the scorecard.
const reviewView = "review"

// stageReviews is the reviews of one stage, as far as the viewer may see them.
type stageReviews struct {
	search.Scores
	Stage   posting.Stage
	Given   []review.Signed
	Waiting []string // names

	Calibration *calibration.Calibration // nil for a reviewer
}

// Adjusted is the adjusted score, or nil.
func (s stageReviews) Adjusted() *float64 {
	if score, has := s.Calibration.Adjusted(s.StageReviews); has {
		return new(s.Scale.Points(score))
	}
	return nil
}

// Offset is a reviewer's, on the scale of their review.
func (s stageReviews) Offset(r review.Signed) float64 {
	return r.Card.Scale.Points(s.Calibration.Offset(r.MemberID))
}

func reviewsByStage(
	a *profile.Profile, reviews []review.Signed, names access.Directory, calibrations map[string]*calibration.Calibration,
) (all []stageReviews) {
	scoring, row := search.ScoringOf(a.Posting), search.Summarize(a.Applicant, a.Posting)
	for _, stage := range slices.Concat(a.Posting.Pipeline(), a.Posting.RemovedStages) {
		p := stageReviews{Scores: scoring.Scores(row, stage.ID), Stage: stage, Calibration: calibrations[stage.ID]}
		p.Given = slices.DeleteFunc(slices.Clone(reviews), func(r review.Signed) bool { return r.Stage != stage.ID || r.State == review.Draft })
		for _, assignment := range p.Assignments {
			if assignment.Open() && !a.Posting.Passed(a.Stage, stage.ID) {
				p.Waiting = append(p.Waiting, names[assignment.Member])
			}
		}
		if len(p.Assignments) > 0 && !slices.ContainsFunc(all, func(other stageReviews) bool { return other.Stage.ID == stage.ID }) {
			all = append(all, p)
		}
	}
	return all
}

type reviewPage struct {
	applicantPage
	Stage   posting.Stage
	Open    bool          // the viewer can score them
	Error   phrase.Phrase // why not, if that is not their stage
	Card    posting.Scorecard
	Own     review.Review // zero if there is none
	OldCard bool          // Own was given on an earlier scorecard
	Draft   string        // names the unsaved entries in the browser
	Last    string        // the path of the applicant who was just reviewed
	InQueue bool
	Manage  string // the path of the applicant's whole page, for a recruiter
}

// Choices is the scores that are picked with a click. It is empty for a scale on which they are typed.
func (d reviewPage) Choices() (scores []string) {
	for score := 1; score <= d.Card.Scale.Top() && d.Card.Scale.Top() <= 10; score++ {
		scores = append(scores, strconv.Itoa(score))
	}
	return scores
}

// reviewStage is the stage that was asked for, or in which the viewer's review is awaited, or else the present one.
// Nobody is scored in a final stage, so there it is the last in which the viewer has given a review, if any.
func (v visit) reviewStage(a *profile.Profile) (_ posting.Stage, open bool) {
	due, waits := a.Reviews.Due(a.Posting, a.Stage, v.me(), application.Assignment.Open)
	if !waits {
		due, _ = a.Reviews.Due(a.Posting, a.Stage, v.me(), application.Assignment.Taken)
	}
	candidates := []string{v.Form.Get("review_stage"), v.listing.ScoreStage, due}
	for _, stage := range slices.Backward(a.Posting.Pipeline()) {
		if a.Reviews[stage.ID].Assignment(v.me()).Answered() {
			candidates = append(candidates, stage.ID)
		}
	}
	for _, id := range candidates {
		if stage, known := a.Posting.Stage(id); known && (stage.Means() == posting.InProcess || a.Reviews[id].Assignment(v.me()).Taken()) {
			return stage, a.InRound() == nil
		}
	}
	return posting.Stage{}, false
}

func (v visit) showReview(page applicantPage, reviews []review.Signed) error {
	a := page.Applicant
	d := reviewPage{applicantPage: page, InQueue: v.listing.WaitingFor == search.Me}
	d.Stage, d.Open = v.reviewStage(a)
	card, err := review.Card(v.ctx, v.actor, a.Applicant, a.Posting, d.Stage.ID)
	if err != nil {
		return err
	}
	d.Card, d.Draft = card, strings.Join([]string{v.me(), a.ID, d.Stage.ID}, ":")
	if i := slices.IndexFunc(reviews, func(r review.Signed) bool { return r.MemberID == v.me() && r.Stage == d.Stage.ID }); i >= 0 {
		d.Own, d.OldCard = *reviews[i].Review, reviews[i].EarlierCard
		if reviews[i].IsLocked {
			d.Error = usererr.As(review.ErrLocked).Reason
		}
	}
	if d.Open {
		if may, err := review.MayScore(v.ctx, v.member, list.Everyone, a.Applicant, a.Posting, d.Stage.ID); err != nil {
			return err
		} else if !may {
			d.Error = usererr.As(review.ErrNotAssigned).Reason
		}
	}
	if !v.Form.Has("review_stage") {
		d.Open = d.Open && d.Error.Format == "" // a form that was sent stays, to keep what it holds
		v.Form.Set("comment", d.Own.Comment)
		v.Form.Set("recommendation", string(d.Own.Recommendation))
		for _, c := range d.Own.Card.Criteria {
			// A score is not carried over to a criterion that has been rewritten, or to another scale.
			same := slices.ContainsFunc(d.Card.Criteria, func(now posting.Criterion) bool { return now.ID == c.ID && now.Label == c.Label })
			if score, given := d.Own.Scores[c.ID]; given && same && d.Own.Card.Scale.Top() == d.Card.Scale.Top() {
				v.Form.Set("scores."+c.ID, strconv.Itoa(score))
			}
		}
	}
	if !v.Form.Has("version") {
		v.Form.Set("version", strconv.Itoa(d.Own.Version))
	}
	if last := v.Query("last"); ident.Sortable(last) {
		d.Last = "/applicants/" + last + v.filteredWith("at", "")
	}
	if d.InQueue {
		d.Back = "/reviews"
	}
	if v.member.CheckIn(access.EditPostings, a.PostingID, a.Posting.PostingTeam) == nil {
		d.Manage = "/applicants/" + a.ID + v.filteredWith("view", "", "as", "")
	}
	return v.Show("review", a.Name, d)
}

type reviewForm struct {
	Stage          string                     `form:"review_stage"`
	As             review.State               `form:"as"` // empty submits
	Comment        string                     `form:"comment"`
	Recommendation application.Recommendation `form:"recommendation"`
	Version        int                        `form:"version"`
	Card           string                     `form:"card"`
	Corrections    *int                       `form:"corrections"`
}

// saveReview goes on to the next applicant, unless it is a draft.
func saveReview(v visit, form reviewForm) error {
	verdict := review.Verdict{
		Scores: map[string]int{}, Comment: form.Comment, Draft: form.As == review.Draft,
		Recused: form.As == review.Recused, Version: &form.Version, Card: form.Card, Corrections: form.Corrections,
	}
	for name := range v.Form {
		if id, isScore := strings.CutPrefix(name, "scores."); isScore && !verdict.Recused && v.Form.Get(name) != "" {
			verdict.Scores[id] = *whole(v.Form.Get(name))
		}
	}
	if !verdict.Recused {
		verdict.Recommendation = form.Recommendation
	}
	v.listing.View = reviewView
	id := v.Path("applicant")
	if _, err := review.Put(v.ctx, v.actor, list.Everyone, id, form.Stage, verdict); err != nil || verdict.Draft {
		if errors.Is(err, review.ErrStale) {
			v.Form.Del("version") // the page now tells of the other review
		}
		return v.finish(err, onApplicant(showApplicant), v.applicantPath(), draftSaved)
	}
	place, err := list.Beside(v.ctx, v.reviewing().actor, v.listing.Query, id, v.listing.At, pageSize)
	next, said := place.Next, submitted
	if verdict.Recused {
		said = recused
	}
	if next == nil && v.listing.WaitingFor == search.Me {
		next = place.First // an applicant who was skipped
	}
	switch {
	case err != nil: // the review is saved, and its own page can say what else is wrong
		telemetry.Log(v.ctx).Error("the next applicant was not found", "error", err)
	case next != nil:
		v.parameters.Set("last", id)
		return v.done(v.towards(next), said)
	case v.listing.WaitingFor == search.Me:
		return v.done("/reviews", queueDone)
	}
	return v.done(v.applicantPath(), said)
}

func reopenReview(v visit) error {
	err := review.Reopen(v.ctx, v.actor, v.Path("applicant"), v.Form.Get("stage"), v.Form.Get("member"))
	return v.finish(err, onApplicant(showApplicant), v.applicantPath()+"#reviews", reopened)
}

type queuePage struct {
	Shares []review.Share
	Chores []chore // for a reviewer, whose first page this is
	Me     string
}

func showQueue(v visit) error {
	shares, err := review.Queue(v.ctx, v.actor, list.Everyone)
	if err != nil {
		return err
	}
	d := queuePage{Shares: shares, Me: v.me()}
	if v.actor.Who().Role == access.Reviewer {
		postings, err := posting.All(v.ctx, v.actor)
		if err != nil {
			return err
		}
		if d.Chores, err = v.chores(postings, nil); err != nil {
			return err
		}
		d.Chores = slices.DeleteFunc(d.Chores, func(c chore) bool { return c.Kind == reports.OwnReviews })
	}
	return v.show("queue", phrase.New("My reviews"), d)
}

// home is a reviewer's queue, and anyone else's postings.
func home(v visit) error {
	if v.actor.Who().Role == access.Reviewer {
		return showQueue(v)
	}
	return listPostings(v)
}

// startReviews leads to the earliest applicant who waits for the viewer.
func startReviews(v visit) error {
	v.parameters = url.Values{"posting_id": {v.Path("posting")}, "waiting_for": {search.Me}, "sort": {"applied_at"}, "view": {reviewView}}
	query := list.Query{Filter: search.Filter{PostingID: v.Path("posting"), WaitingFor: search.Me, Sort: "applied_at"}}
	first, err := list.Find(v.ctx, v.actor.AsReviewer(), query, page.Request{Limit: 1})
	if err != nil {
		return err
	} else if first.Total == 0 {
		return v.done("/reviews", queueDone)
	}
	return v.Redirect(v.towards(first.Items[0]))
}
