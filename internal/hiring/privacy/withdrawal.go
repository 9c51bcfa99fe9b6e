package privacy

import (
	"cmp"
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Withdrawal is what staff are told of a withdrawal. It names no person, so that it can be sent after the applicant is erased.
type Withdrawal struct {
	Stage string `json:"stage"`
	Hire  bool   `json:"hire,omitempty"` // a hire has asked to be erased, which is for the admins
}

// WithdrawalTo is a [Withdrawal] addressed to one member, or to one follower by a hash of their address.
type WithdrawalTo struct {
	Withdrawal
	MemberID string `json:"member,omitempty"`
	Follower string `json:"follower,omitempty"`
}

var (
	TellWithdrawal = outbox.Kind[Withdrawal]{Spec: outbox.Spec{
		Name: "withdrawal", Queue: hiring.RecordsQueue, Label: phrase.New("Tell the team of a withdrawal"),
	}}
	WithdrawalMail = outbox.Kind[WithdrawalTo]{Spec: outbox.Spec{
		Name: "withdrawal_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Mail about a withdrawal"),
	}}
)

// PlanWithdrawals enqueues a notification of each withdrawal, and of a hire's request to be erased. There is none for someone
// who erases themselves in the first stage, since that leaves nothing to look at and nobody waiting.
func PlanWithdrawals(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		before, after := c.Before, c.After
		erasedMidway := after.Gone() && cause.ByApplicant && before.InRound() == nil && before.Stage != posting.FirstStage &&
			cause.Posting.OutcomeOf(before.Stage) != posting.NotHired
		if erasedMidway || after.Withdrawn() && !before.Withdrawn() && !after.PoolOnly() {
			rows = append(rows, TellWithdrawal.New(event, Withdrawal{Stage: before.Stage}, before.ID))
		}
		if after.ErasureRequested() && !before.ErasureRequested() && !after.SparedUntil.IsZero() {
			rows = append(rows, TellWithdrawal.New(event, Withdrawal{before.Stage, true}, before.ID))
		}
	}
	return rows
}

// FanOutWithdrawal enqueues a mail to the posting's followers and recruiters or, without any, to the admins.
func (e Eraser) FanOutWithdrawal(ctx context.Context, tx *table.Tx, row *outbox.Row, w Withdrawal) error {
	p, err := posting.Item(row.Event.Scope).Get(ctx, tx)
	if p.Gone() {
		return cmp.Or(err, hiring.Deleted())
	}
	members, err := access.Members(row.Event.Tenant).Collect(ctx, e.DB)
	var recipients, admins []WithdrawalTo
	for _, follower := range p.Followers {
		recipients = append(recipients, WithdrawalTo{Withdrawal: w, Follower: ident.Hash(p.ID, follower)})
	}
	for _, m := range members {
		if slices.Contains(p.Recruiters, m.ID) && !slices.Contains(p.Followers, m.Email) {
			recipients = append(recipients, WithdrawalTo{Withdrawal: w, MemberID: m.ID})
		}
		if m.Role == access.Admin {
			admins = append(admins, WithdrawalTo{Withdrawal: w, MemberID: m.ID})
		}
	}
	if w.Hire || len(recipients) == 0 {
		recipients = admins
	}
	for _, to := range recipients[:min(len(recipients), maxWarned)] {
		outbox.Save(tx, WithdrawalMail.Then(row, to, tx.Now(), row.Subjects...))
	}
	return err
}
