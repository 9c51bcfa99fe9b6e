package transfer

import (
	"context"
	"strings"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Wish is something that has happened to an application, and must reach its copies. All but the first reach only those
// that the applicant does not know of.
type Wish string

const (
	Erase    Wish = "erase"  // at their request
	Expire   Wish = "expire" // the period that they agreed to is over
	Withdraw Wish = "withdraw"
	Correct  Wish = "correct" // their name or contacts
	Reopen   Wish = "reopen"  // staff have undone the transfer, so no result is owed for the copy
	Succeed  Wish = "succeed" // staff have deleted it unasked, so the copy's result is the only one that they can get
)

type Following struct {
	Wish   Wish   `json:"wish"`
	Fields string `json:"fields,omitempty"` // that were corrected
}

var Follow = outbox.Kind[Following]{Spec: outbox.Spec{
	Name: "follow_copies", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Pass an applicant's change on to the copies"),
}}

// PlanFollow enqueues [Follow] for a change to an application that has been copied.
func PlanFollow(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		if f := following(c.Before, c.After, cause); c.Before.Copied && f.Wish != "" {
			rows = append(rows, Follow.New(event, f, c.Before.ID))
		}
	}
	return rows
}

func following(was, is *application.Applicant, cause application.Cause) (f Following) {
	for field, changed := range map[string]bool{"name": is.Name != was.Name, "email": is.Email != was.Email, "phone": is.Phone != was.Phone} {
		if changed && !is.Gone() {
			f.Fields += field + " "
		}
	}
	switch reason := erasure.Reason(cause.ErasedFor); {
	case reason == erasure.Withdrawal, reason == erasure.Request, is.ErasureRequested() && !was.ErasureRequested():
		f.Wish = Erase
	case reason == erasure.Retention, reason == erasure.LeftPool:
		f.Wish = Expire
	case is.Gone():
		f.Wish = Succeed
	case is.Withdrawn() && !was.Withdrawn():
		f.Wish = Withdraw
	case cause.ByApplicant && f.Fields != "":
		f.Wish = Correct
	case was.Reason == company.Transferred && is.Stage != was.Stage && is.Reason == "":
		f.Wish = Reopen
	}
	return f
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
					return f.grant(env, tx, commit, first, a), nil
				}
				return store.Amend(ctx, env, tx, application.WasKept, copies[i].PostingID, copies[i].ID, grant)
			})
		}
		return err
	}
}

func (f Following) grant(env *hiring.Env, tx *table.Tx, commit *store.Commit, first, a *application.Applicant) *application.Applicant {
	switch {
	case f.Wish == Erase:
		commit.By = access.Author{Applicant: true}
		return privacy.AskToErase(tx, env, commit, a)
	case !a.Transfer.Unannounced:
		return nil
	case f.Wish == Expire:
		return privacy.Expire(tx, env, commit, a)
	case f.Wish == Reopen, f.Wish == Succeed:
		next := *a
		next.Transfer.Extra = f.Wish == Reopen
		return &next
	case a.InRound() != nil:
		return nil
	}
	if commit.By = (access.Author{Applicant: true}); f.Wish == Withdraw {
		commit.Topic = application.WasWithdrawn
		return a.Move(commit.Posting, application.Move{Withdraws: true, At: tx.Now()})
	} else if first.Gone() {
		return nil
	}
	next := a.Next()
	for field := range strings.FieldsSeq(f.Fields) {
		switch field {
		case "name":
			next.Name = first.Name
		case "email":
			next.Email = first.Email
		case "phone":
			next.Phone = first.Phone
		}
	}
	if next.SaysAs(a) {
		return nil
	}
	commit.Topic = application.WasEdited
	return next
}
