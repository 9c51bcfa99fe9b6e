package profile

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxDismissed keeps a list's row small.
const maxDismissed = 20

// Dismiss records that another application, which seems to be the same person's, is not. With undo it takes that back.
func Dismiss(ctx context.Context, actor access.Actor, id, otherID string, undo bool) error {
	auth, err := actor.May(access.EditApplicants, "")
	if err != nil {
		return err
	} else if id == otherID {
		return application.ErrNotFound
	}
	key := application.PairKey(id, otherID)
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		// It takes the right to edit both, since it hides each from the other's team.
		for _, each := range []string{id, otherID} {
			a, p, err := application.Read(ctx, auth, tx, each)
			if err != nil {
				return err
			}
			next, step := *a, history.Step{Type: history.Judged, To: []string{"dismissed"}, Private: true}
			switch has := slices.Contains(a.NotSame, key); {
			case undo && has:
				next.NotSame, step.To = slices.DeleteFunc(slices.Clone(a.NotSame), func(k string) bool { return k == key }), []string{"restored"}
			case undo, has, each != id:
				continue
			case len(a.NotSame) == maxDismissed:
				return usererr.Conflict("too_many", "At most %s matches can be dismissed for one applicant.", maxDismissed)
			default:
				next.NotSame = append(slices.Clone(a.NotSame), key)
			}
			auth.Log(tx, access.Edited, p.ID, a.ID)
			history.Record(tx, auth.Author(), application.Change{Before: a, After: a}, step)
			if err := store.Save(ctx, tx, p, application.Change{Before: a, After: &next}); err != nil {
				return err
			}
		}
		return nil
	})
}
