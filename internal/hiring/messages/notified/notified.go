// Package notified records which applicants have been notified of their stage. A notice counts once it is sent,
// in the transaction that finishes its effect, and stops counting if it bounces.
package notified

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// Turn names the effect that last set out to tell an applicant of a move, on one channel.
type Turn struct {
	Move   string `json:"move"`
	Effect string `json:"effect"`
}

var TurnType = &table.Type[Turn]{Name: "turn"}

// TakeTurn lets an effect send the notice of an applicant's stage, or skips it because another effect has sent it or
// is sending it. An effect that is only queued blocks nothing: it is skipped when it runs. again allows a second notice.
func TakeTurn(ctx context.Context, tx *table.Tx, row *outbox.Row, a *application.Applicant, again bool) error {
	item := TurnType.At(application.Partition(row.Event.Tenant, a.ID), "turn#"+string(row.Queue))
	last, err := table.Or(item.Get(ctx, tx))
	if err != nil || last.Effect == row.ID {
		return err
	} else if !again && a.KnowsAlready() {
		return messages.Skip(messages.AlreadyNotifiedReason)
	}
	if last.Effect != "" && last.Move == a.MovedBy {
		other, err := outbox.Item(row.Event.Tenant, last.Effect).Get(ctx, tx)
		switch forgotten := other == nil && a.NoticeState() == application.NoticeGiven; {
		case err != nil:
			return err
		case other.Leased(tx.Now()), other != nil && other.Ticket.ID != "" && !other.Finished(),
			!again && (forgotten || messages.Reached(other)):
			return messages.Skip(messages.AlreadyNotifiedReason)
		}
	}
	item.Put(tx, &Turn{a.MovedBy, row.ID})
	return nil
}

// TakeInvitationTurn is [TakeTurn] for an invitation to a stage's interviews. It skips the effect if another invitation
// has reached the applicant since this one was requested, because the sender cannot have meant to send two.
func TakeInvitationTurn(ctx context.Context, tx *table.Tx, row *outbox.Row, a *application.Applicant, stage string) error {
	asked, invited := ident.Time(row.Event.ID), outcome.Skip("already_invited", "Another invitation has reached them meanwhile.")
	if i := a.Interviews[stage]; i.Invitation != "" && i.Invitation != row.Event.ID && i.Since.After(asked) {
		return invited
	}
	item := TurnType.At(application.Partition(row.Event.Tenant, a.ID), "turn#invitation#"+stage+"#"+string(row.Queue))
	last, err := item.Get(ctx, tx)
	if err != nil {
		return err
	}
	if last != nil && last.Effect != row.ID {
		other, err := outbox.Item(row.Event.Tenant, last.Effect).Get(ctx, tx)
		if err != nil {
			return err
		} else if other.Leased(tx.Now()) || messages.Reached(other) && other.Since.After(asked) {
			return invited
		}
	}
	item.Put(tx, &Turn{Effect: row.ID})
	return nil
}

// Reached records that an effect has notified its applicant of a stage. If they are still in that stage, it ends
// their interviews in other stages.
func Reached(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row, stage string) error {
	record := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		return reached(a, commit.Posting, row, stage, tx.Now()), nil
	}
	return store.Amend(ctx, env, tx, application.WasNotified, row.Event.Scope, row.Subject(), record)
}

func reached(a *application.Applicant, p *posting.Posting, row *outbox.Row, stage string, now time.Time) *application.Applicant {
	next := new(*a)
	if stage == a.Stage {
		next = a.Announced(p, now)
		next.Notified.Unknown = false
	} else if row.Event.At.Before(a.Notified.At) { // a later notice has overtaken it
		return next
	}
	next.Notified = next.Notified.Reached(stage, row.ID)
	if row.Event.At.After(a.Notified.At) {
		next.Notified.At = row.Event.At
	}
	return next
}

// WasSent is raised when a letter has been sent.
var WasSent = &outbox.Topic[application.Occurrence]{Name: "message.sent"}

// Sent puts an effect's letter, which has just gone out, in its applicant's history.
func Sent(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row) error {
	commit, found, err := store.Load(ctx, tx, application.WasNotified, row.Event, row.Subject())
	if err != nil || found[0].Gone() {
		return err
	}
	a := found[0]
	letter, err := history.LetterItem(row.Event.Tenant, row.ID).Get(ctx, tx)
	if letter == nil {
		return err
	}
	history.Record(tx, letter.By, application.Change{Before: a, After: a}, history.Step{Type: history.Messaged, Letter: row.ID})
	occurrence := application.Occurrence{Company: commit.Company, Posting: commit.Posting, ApplicantID: a.ID, Stage: letter.Tells,
		Of: row.Event.ID}
	WasSent.Raise(tx, env.Follows, WasSent.Event(row.Event.Tenant, row.Event.Scope, tx.Now()), occurrence)
	if row.Delivery == outbox.Bounced {
		return nil
	}
	return arrived(ctx, env, tx, row, letter)
}

// arrived records a letter's invitation, notice or new position on the applicant, and that they know of a copy.
// Until then their page shows nothing of it.
func arrived(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row, letter *history.Letter) error {
	record := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if a = a.Contacted(); letter.Position != "" {
			a = a.ToldPosition(letter.Position, commit.Posting)
		}
		if a = a.AskedFor(letter.Asks, letter.ReplyBy); letter.Answers != "" && letter.Answers == a.Conversation.Latest {
			a = a.Answered()
		}
		if letter.Invites != "" {
			commit.Topic, commit.By = application.WasScheduled, letter.By
			return a.Invited(commit.Posting, letter.Invites, row.Event.ID, letter.ReplyBy, tx.Now()), nil
		} else if letter.Tells != "" {
			return reached(a, commit.Posting, row, letter.Tells, tx.Now()), nil
		}
		return a, nil
	}
	return store.Amend(ctx, env, tx, application.WasNotified, row.Event.Scope, row.Subject(), record)
}

// Hear records a mail's delivery status on its effect's row, and on its applicant if it was a notice. It ignores an unknown mail.
func Hear(ctx context.Context, env *hiring.Env, news messages.News) error {
	if news.Status == "" {
		return nil
	}
	return env.DB.Update(ctx, func(tx *table.Tx) error {
		row, err := outbox.Item(news.CompanyID, news.EffectID).Get(ctx, tx)
		had := messages.Reached(row)
		if row == nil || !row.Advance(news.Status, news.Soft) {
			return err
		}
		outbox.Save(tx, row)
		switch {
		case row.Kind == interview.Mail.Name:
			return interview.FollowMail(ctx, env, tx, row)
		case had == messages.Reached(row), row.Subject() == "":
			return nil
		}
		letter, err := table.Or(history.LetterItem(news.CompanyID, row.ID).Get(ctx, tx))
		if err != nil {
			return err
		} else if had {
			return bounced(ctx, env, tx, row, &letter)
		}
		return arrived(ctx, env, tx, row, &letter) // its bounce was only a soft one
	})
}

// bounced undoes [arrived].
func bounced(ctx context.Context, env *hiring.Env, tx *table.Tx, row *outbox.Row, letter *history.Letter) error {
	undo := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
		if letter.Position != "" && letter.Position == a.KnownPosition(commit.Posting) {
			a = a.ToldPosition(letter.Replaces, commit.Posting)
		}
		next := a.Uninvited(row.Event.ID)
		next.Notified = a.Notified.Bounced(row.ID)
		return next, nil
	}
	return store.Amend(ctx, env, tx, application.WasNotified, row.Event.Scope, row.Subject(), undo)
}
