package desk

import (
	"context"
	"maps"
	"reflect"

	"jiwon/internal/applicant"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/intake"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/store"
)

// Edit is a change to an applicant. A nil field is left as it is.
type Edit struct {
	Version            int // that the editor saw; 0 skips the check
	Name, Email, Phone *string
	Answers            applicant.Answers // only those that change; an empty one is removed
	Stage              *string
	Notify             bool // of a change of stage
}

// ErrStale refuses an edit made from a version that someone else has since changed.
var ErrStale = refusal.Conflict("stale", "Someone else has changed this applicant. Look at them as they are now, and try again.")

// change commits what a function makes of an applicant, which is nil for no change.
func (s Staff) change(ctx context.Context, id, eventName string, change func(*store.Tx, *effect.Cause, *applicant.Applicant) (*applicant.Applicant, error)) error {
	return s.DB.Update(ctx, func(tx *store.Tx) error {
		before, _, err := s.applicant(ctx, tx, id)
		if err != nil {
			return err
		}
		cause, _, err := intake.Load(ctx, tx, s.event(tx, eventName, before.PostingID), []string{id})
		if err != nil {
			return err
		}
		after, err := change(tx, &cause, before)
		if err == nil && after != nil {
			_, err = intake.Stage(ctx, tx, cause, effect.Change{Before: before, After: after})
		}
		return err
	})
}

// EditApplicant corrects an applicant or moves it. Search follows in the same commit.
func (s Staff) EditApplicant(ctx context.Context, id string, edit Edit) error {
	return s.change(ctx, id, effect.ApplicantEdited, func(_ *store.Tx, cause *effect.Cause, a *applicant.Applicant) (*applicant.Applicant, error) {
		if edit.Version != 0 && edit.Version != a.Version {
			return nil, ErrStale
		}
		to := applicant.Details{
			Name: normal.Given(edit.Name, a.Name), Email: normal.Given(edit.Email, a.Email), Phone: normal.Given(edit.Phone, a.Phone), Answers: applicant.Answers{},
		}
		maps.Copy(to.Answers, a.Answers)
		maps.Copy(to.Answers, edit.Answers)

		var problems refusal.Fields
		var err error
		next := a.Next()
		next.Details, err = a.Corrected(to, cause.Posting, cause.Company.Region)
		problems.Check("", err)
		next.Stage = normal.Given(edit.Stage, a.Stage)
		if _, known := cause.Posting.Stage(next.Stage); !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		}
		if next.Stage != a.Stage {
			next.MovedBy, cause.Name, cause.Notify = cause.ID, effect.ApplicantMoved, edit.Notify
		} else if reflect.DeepEqual(next.Details, a.Details) {
			next = nil
		}
		return next, problems.Err()
	})
}

// DeleteApplicant removes an applicant's details and meta at once. The purge of its notes
// and files is an effect. seenIn is the stage that it must still be in, or empty.
func (s Staff) DeleteApplicant(ctx context.Context, id, seenIn string) error {
	return s.change(ctx, id, effect.ApplicantDeleted, func(tx *store.Tx, _ *effect.Cause, a *applicant.Applicant) (*applicant.Applicant, error) {
		if seenIn != "" && seenIn != a.Stage {
			return nil, ErrStale
		}
		s.log(tx, company.Deleted, a.PostingID, id)
		return a.Tombstone(tx.Now()), nil
	})
}
