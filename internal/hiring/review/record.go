package review

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/history"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Why a review is refused, whatever it says.
var (
	ErrNotAssigned = refusal.Forbidden("not_assigned", "This applicant is not assigned to you for this stage. Ask a recruiter to assign them.")
	ErrLocked      = refusal.Conflict("review_locked", "The applicant has left this stage, so your review is locked. A recruiter can reopen it.")
)

// MayScore reports whether the actor may review an applicant in a stage. Once anyone is assigned in it, a reviewer
// scores only their own.
func MayScore(ctx context.Context, actor access.Actor, find selection.Finder, a *applicant.Applicant, p *posting.Posting, stage string) (bool, error) {
	who := actor.Who()
	if who.RoleIn(p.Circle) != access.Reviewer || a.Panels[stage].Seat(who.MemberID).Taken() {
		return true, nil
	}
	everyone, err := find(ctx, actor, catalog.Filter{PostingID: p.ID})
	return err == nil && !catalog.ReviewingOf(everyone.Summaries).Assigned(p.ID, stage), err
}

// Locked reports whether a decision may rest on the review, so that its author cannot change it (G15).
func (r *Review) Locked(a *applicant.Applicant, p *posting.Posting) bool {
	return r.State == Submitted && a.Left(p, r.Stage) && r.ReopenedFor != a.MovedBy
}

// follow carries over what is on record of the review that this one replaces.
func (r *Review) follow(old *Review, left bool) {
	r.FirstScore, r.Late = cmp.Or(old.FirstScore, old.Score(), r.Score()), old.Late
	r.Changed = old.Changed || len(changes(old, r)) > 0
	if old.FirstScore == 0 && old.State != Submitted {
		r.Late = left && r.State == Submitted
	}
}

// changes is how a submitted review differs afterwards. A draft's values are its author's alone.
func changes(old, next *Review) (all []history.Change) {
	if old.State != Submitted {
		return nil
	}
	before, after := old.values(), next.values()
	for _, field := range slices.Concat([]string{"score"}, old.criteria(), []string{"comment"}) {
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

// criteria names the fields of the single scores, if there are several.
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
		values["score"] = strconv.FormatFloat(math.Round(r.Score()*100)/100, 'f', -1, 64)
		for id, score := range r.Scores {
			values["scores."+id] = strconv.Itoa(score)
		}
	}
	return values
}

// Reopen lets a member change their locked review once. If it is not locked, nothing changes.
func Reopen(ctx context.Context, actor access.Actor, id, stage, memberID string) error {
	d, err := actor.May(access.Assign, "")
	if err != nil {
		return err
	}
	return d.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return err
		}
		item := Item(d.CompanyID, id, stage, memberID)
		r, err := item.Get(ctx, tx)
		if r == nil || r.State == Draft || a.Retired() {
			return cmp.Or(err, refusal.NotFound("review_not_found", "There is no such review."))
		} else if err := a.InRound(); err != nil || !r.Locked(a, p) {
			return err
		}
		r.ReopenedFor = a.MovedBy
		item.Put(tx, r)
		if err := intake.Save(ctx, tx, p, applicant.Change{Before: a, After: a}); err != nil {
			return err
		}
		d.Log(tx, access.Edited, p.ID, id)
		step := history.Step{Type: history.Reviewed, Stage: stage, Member: memberID, To: []string{Reopened}}
		history.Record(tx, d.Author(), applicant.Change{Before: a, After: a}, step)
		return nil
	})
}

// Reopened stands in the history where a review's state would.
const Reopened = "reopened"
