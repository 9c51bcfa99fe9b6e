package transfer

import (
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Wish is something that an applicant has done to an application, which must reach its copies.
type Wish string

const (
	Erase    Wish = "erase"    // every copy
	Withdraw Wish = "withdraw" // those that they do not know of
	Correct  Wish = "correct"  // the name and contacts of those
)

type Following struct {
	Wish Wish `json:"wish"`
}

var Follow = outbox.Kind[Following]{Spec: outbox.Spec{
	Name: "follow_copies", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Pass an applicant's change on to the copies"),
}}

// PlanFollow enqueues [Follow] when an applicant changes an application that has been copied.
func PlanFollow(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		var wish Wish
		switch was, is := c.Before, c.After; {
		case !cause.ByApplicant || !was.Copied:
			continue
		case is.Gone(), is.ErasureRequested() && !was.ErasureRequested():
			wish = Erase
		case is.Withdrawn() && !was.Withdrawn():
			wish = Withdraw
		case is.Name != was.Name, is.Email != was.Email, is.Phone != was.Phone:
			wish = Correct
		default:
			continue
		}
		rows = append(rows, Follow.New(event, Following{Wish: wish}, c.Before.ID))
	}
	return rows
}

// FollowCopies runs [Follow]. Each copy changes in a transaction of its own, and a repeat changes nothing.
func FollowCopies(env *hiring.Env) func(context.Context, *outbox.Claim, Following) error {
	return func(ctx context.Context, claim *outbox.Claim, f Following) error {
		copies, err := application.Copies(claim.Event.Tenant, claim.Subject()).Collect(ctx, env.DB)
		for i := 0; err == nil && i < len(copies); i++ {
			err = env.DB.Update(ctx, func(tx *table.Tx) error {
				first, err := application.Item(claim.Event.Tenant, claim.Subject()).Get(ctx, tx)
				if err != nil {
					return err
				}
				grant := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
					return f.Wish.grant(env, tx, commit, first, a), nil
				}
				return store.Amend(ctx, env, tx, application.WasKept, copies[i].PostingID, copies[i].ID, grant)
			})
		}
		return err
	}
}

func (w Wish) grant(env *hiring.Env, tx *table.Tx, commit *store.Commit, first, a *application.Applicant) *application.Applicant {
	switch commit.By = (access.Author{Applicant: true}); {
	case w == Erase:
		return privacy.AskToErase(tx, env, commit, a)
	case !a.Transfer.Unannounced || a.InRound() != nil:
		return nil
	case w == Withdraw:
		commit.Topic = application.WasWithdrawn
		return a.Move(commit.Posting, application.Move{Withdraws: true, At: tx.Now()})
	case first.Gone():
		return nil
	}
	next := a.Next()
	if next.Name, next.Email, next.Phone = first.Name, first.Email, first.Phone; next.SaysAs(a) {
		return nil
	}
	commit.Topic = application.WasEdited
	return next
}
