package profile

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Choice says which of some duplicates with different results stands.
type Choice struct {
	DifferentPeople bool   `json:"different_people,omitempty" doc:"They are not one person, so each is told their own result."`
	ExpectStage     string `json:"expect_stage,omitempty" doc:"To get 409 if this one is no longer in that stage."`
}

// LetStand chooses the application whose result the applicant is notified of. Its duplicates with another result get no
// notice until they are moved. A repeat changes nothing.
func LetStand(ctx context.Context, actor access.Actor, id string, choice Choice) error {
	auth, err := actor.May(access.Message, "")
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		a, p, err := application.Read(ctx, auth, tx, id)
		if err != nil {
			return err
		} else if cmp.Or(choice.ExpectStage, a.Stage) != a.Stage {
			return application.ErrMovedTo(p.StageName(a.Stage))
		} else if err := a.InRound(); err != nil {
			return err
		}
		changes, err := choice.changes(ctx, tx, a)
		if err != nil || len(changes) == 0 {
			return err
		}
		commit, _, err := store.Load(ctx, tx, application.WasNotified, application.WasNotified.Event(auth.CompanyID, p.ID, tx.Now()))
		if err != nil {
			return err
		}
		commit.By = auth.Author()
		auth.Log(tx, access.Edited, p.ID, id)
		application.Item(auth.CompanyID, id).RequireUnchanged(tx)
		n, err := commit.Write(ctx, auth.Env, tx, changes...)
		if err == nil && n < len(changes) {
			return usererr.Conflict("too_many_duplicates", "This applicant has too many duplicates to settle at once. Delete some, or move them to one stage.")
		}
		return err
	})
}

func (c Choice) changes(ctx context.Context, tx *table.Tx, a *application.Applicant) (changes []application.Change, err error) {
	judge := func(a *application.Applicant, verdict application.Verdict) *application.Applicant {
		next := new(*a)
		next.Duplicate = verdict
		if verdict != a.Duplicate {
			changes = append(changes, application.Change{Before: a, After: next})
		}
		return next
	}
	if c.DifferentPeople {
		judge(a, application.Distinct)
		return changes, nil
	}
	likelyDuplicates, err := duplicates.ConflictsOf(ctx, tx, judge(a, ""))
	for i := 0; err == nil && i < len(likelyDuplicates); i++ {
		var other *application.Applicant
		if other, err = application.Item(hiring.CompanyOf(a.PostingID), likelyDuplicates[i].ID).Get(ctx, tx); !other.Gone() {
			judge(other, application.Superseded)
		}
	}
	return changes, err
}
