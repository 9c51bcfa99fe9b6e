package screening

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Edit is a change to an applicant. A nil field is left as it is.
type Edit struct {
	Version            int // that the editor saw; 0 skips the check
	Name, Email, Phone *string
	Answers            applicant.Answers // only those that change; an empty one is removed
	Stage              *string
	Tags               *[]string // all of them
	Notify             bool      // of a change of stage
}

// Update corrects an applicant or moves it. Search follows in the same commit.
func Update(ctx context.Context, actor access.Actor, id string, edit Edit) error {
	d, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	}
	return intake.ChangeOne(ctx, d, applicant.WasEdited, id, func(_ *table.Tx, commit *intake.Commit, a *applicant.Applicant) (*applicant.Applicant, error) {
		if edit.Version != 0 && edit.Version != a.Version {
			return nil, applicant.ErrStale
		}
		to := applicant.Details{
			Name: normal.Given(edit.Name, a.Name), Email: normal.Given(edit.Email, a.Email), Phone: normal.Given(edit.Phone, a.Phone), Answers: applicant.Answers{},
		}
		maps.Copy(to.Answers, a.Answers)
		maps.Copy(to.Answers, edit.Answers)

		var problems refusal.Fields
		var err error
		next := a.Next()
		next.Details, err = a.Corrected(to, commit.Posting, commit.Company.Region)
		problems.Check("", err)
		if edit.Tags != nil {
			next.Tags, err = applicant.NormalTags(*edit.Tags)
			problems.Check("tags", err)
		}
		next.Stage = normal.Given(edit.Stage, a.Stage)
		if _, known := commit.Posting.Stage(next.Stage); !known {
			problems.Add("stage", "unknown_stage", "The posting has no such stage.")
		}
		if next.Stage != a.Stage {
			next.MovedBy, commit.Topic, commit.Notify = commit.Event.ID, applicant.WasMoved, edit.Notify
			if err := actor.Check(access.Move, a.PostingID); err != nil {
				return nil, err
			}
		} else if reflect.DeepEqual(next.Details, a.Details) && slices.Equal(next.Tags, a.Tags) {
			next = nil
		}
		return next, problems.Err()
	})
}
