package review

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

var (
	ErrNotAssigned = usererr.Forbidden(
		"not_assigned", "This applicant is not assigned to you for this stage. Ask a recruiter to assign them.",
	)
	ErrLocked = usererr.Conflict("review_locked", "The applicant has left this stage, so your review is locked. A recruiter can reopen it.")
)

// MayScore reports whether the actor may review an applicant in a stage. Once the stage has any assignment,
// a reviewer may score only the applicants assigned to them.
func MayScore(
	ctx context.Context, actor access.Actor, find bulk.Finder, a *application.Applicant, p *posting.Posting, stage string,
) (bool, error) {
	who := actor.Who()
	if who.RoleIn(p.PostingTeam) != access.Reviewer || a.Reviews[stage].Assignment(who.MemberID).Taken() {
		return true, nil
	}
	everyone, err := find(ctx, actor, search.Filter{PostingID: p.ID})
	return err == nil && !search.ReviewingOf(everyone.Summaries).Assigned(p.ID, stage), err
}

// Locked reports whether a decision may rest on the review, so that its author cannot change it (G15).
func (r *Review) Locked(a *application.Applicant, p *posting.Posting) bool {
	return r.State == Submitted && a.Left(p, r.Stage) && r.ReopenedFor != a.MovedBy
}

// follow carries over the first score and the flags from the review that r replaces.
func (r *Review) follow(old *Review, left bool) {
	first := old.Card.Scale.OutOfFive(cmp.Or(old.FirstScore, old.Score())) // the scale may have changed since
	r.FirstScore, r.Late = cmp.Or(r.Card.Scale.Points(first), r.Score()), old.Late
	r.Changed = old.Changed || len(changes(old, r)) > 0
	if old.FirstScore == 0 && old.State != Submitted {
		r.Late = left && r.State == Submitted
	}
}

// changes lists how next differs from a submitted review. It shows no draft's values, which only the author may see.
func changes(old, next *Review) (all []history.Change) {
	if old.State != Submitted {
		return nil
	}
	before, after := old.values(), next.values()
	for _, field := range slices.Concat([]string{"score"}, old.criteria(), []string{"recommendation", "comment"}) {
		if before[field] != after[field] {
			all = append(all, history.Change{Field: field, From: some(before[field]), To: some(after[field])})
		}
	}
	return all
}

func some(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

// criteria names the score field of each criterion, if there is more than one.
func (r *Review) criteria() (fields []string) {
	for _, c := range r.Card.Criteria {
		if len(r.Card.Criteria) > 1 {
			fields = append(fields, "scores."+c.ID)
		}
	}
	return fields
}

func (r *Review) values() map[string]string {
	values := map[string]string{}
	if r.State != Draft {
		values["comment"] = r.Comment
	}
	if r.State == Submitted {
		values["recommendation"] = string(r.Recommendation)
		values["score"] = strconv.FormatFloat(math.Round(r.Score()*100)/100, 'f', -1, 64)
		for id, score := range r.Scores {
			values["scores."+id] = strconv.Itoa(score)
		}
	}
	return values
}

// Reopen lets a member change their locked review once. If it is not locked, nothing changes.
func Reopen(ctx context.Context, actor access.Actor, id, stage, memberID string) error {
	auth, err := actor.May(access.Assign, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := application.Read(ctx, auth, tx, id)
		if err != nil {
			return err
		}
		item := Item(auth.CompanyID, id, stage, memberID)
		r, err := item.Get(ctx, tx)
		if r == nil || r.State == Draft || a.PoolOnly() {
			return cmp.Or(err, usererr.NotFound("review_not_found", "There is no such review."))
		} else if err := a.InRound(); err != nil || !r.Locked(a, p) {
			return err
		}
		r.ReopenedFor = a.MovedBy
		item.Put(tx, r)
		if err := store.Save(ctx, tx, p, application.Change{Before: a, After: a}); err != nil {
			return err
		}
		auth.Log(tx, access.Edited, p.ID, id)
		step := history.Step{Type: history.Reviewed, Stage: stage, Member: memberID, To: []string{Reopened}}
		history.Record(tx, auth.Author(), application.Change{Before: a, After: a}, step)
		return nil
	})
}

// Reopened is recorded in the history in place of a review's state.
const Reopened = "reopened"
