package screening

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Choice says which of some duplicates with different results stands.
type Choice struct {
	DifferentPeople bool   `json:"different_people,omitempty" doc:"They are not one person, so each is told their own result."`
	ExpectStage     string `json:"expect_stage,omitempty" doc:"To get 409 if this one is no longer in that stage."`
}

// LetStand makes an application the one that its applicant is told of. Its duplicates with another result get no notice,
// until they are moved. A repeat changes nothing.
func LetStand(ctx context.Context, actor access.Actor, id string, choice Choice) error {
	d, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return d.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := applicant.Read(ctx, d, tx, id)
		if err != nil {
			return err
		} else if cmp.Or(choice.ExpectStage, a.Stage) != a.Stage {
			return applicant.ErrMovedTo(p.StageName(a.Stage))
		} else if err := a.InRound(); err != nil {
			return err
		}
		changes, err := choice.changes(ctx, tx, a)
		if err != nil || len(changes) == 0 {
			return err
		}
		commit, _, err := intake.Load(ctx, tx, applicant.WasTold, applicant.WasTold.Event(d.CompanyID, p.ID, tx.Now()))
		if err != nil {
			return err
		}
		commit.By = d.Author()
		d.Log(tx, access.Edited, p.ID, id)
		applicant.Item(d.CompanyID, id).Hold(tx)
		n, err := commit.Write(ctx, d.Env, tx, changes...)
		if err == nil && n < len(changes) {
			return refusal.Conflict("too_many_duplicates", "This applicant has too many duplicates to settle at once. Delete some, or move them to one stage.")
		}
		return err
	})
}

func (c Choice) changes(ctx context.Context, tx *table.Tx, a *applicant.Applicant) (changes []applicant.Change, err error) {
	judge := func(a *applicant.Applicant, verdict applicant.Verdict) *applicant.Applicant {
		next := new(*a)
		if next.Duplicate = verdict; verdict != a.Duplicate {
			changes = append(changes, applicant.Change{Before: a, After: next})
		}
		return next
	}
	if c.DifferentPeople {
		judge(a, applicant.Distinct)
		return changes, nil
	}
	twins, err := duplicates.ConflictsOf(ctx, tx, judge(a, ""))
	for i := 0; err == nil && i < len(twins); i++ {
		var other *applicant.Applicant
		if other, err = applicant.Item(hiring.CompanyOf(a.PostingID), twins[i].ID).Get(ctx, tx); !other.Gone() {
			judge(other, applicant.Superseded)
		}
	}
	return changes, err
}
