// Package failures lets a member list, replay and discard dead letters.
package failures

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

func checkKind(auth access.Authorized, kind outbox.KindName) error {
	if kind != "" && kind != outbox.Unreadable.Name && auth.Kinds.Of(kind).Queue == "" {
		return usererr.At("kind", "unknown_kind", "There is no such kind of effect.")
	}
	return nil
}

// List lists the company's dead letters, starting with those that need a person. withReplaying adds the effects
// that are being replayed, at the end. kind may be empty. The list reads an index, so it lags by a moment.
func List(
	ctx context.Context, actor access.Actor, kind outbox.KindName, withReplaying bool, paging page.Request,
) (page.List[outbox.Row], error) {
	auth, err := actor.May(access.HandleFailures, "")
	if err != nil {
		return page.List[outbox.Row]{}, err
	}
	if err := checkKind(auth, kind); err != nil {
		return page.List[outbox.Row]{}, err
	}
	rows := outbox.DeadLetters(auth.CompanyID)
	if withReplaying {
		rows = outbox.Failures(auth.CompanyID)
	}
	// Every page of the console calls this, and there is seldom a dead letter, so the barred postings are read lazily.
	var barredErr error
	barred := sync.OnceValue(func() (ids []string) {
		ids, barredErr = posting.ForbiddenIDs(ctx, auth)
		return ids
	})
	list, err := rows.List(ctx, auth.DB, paging, func(row *outbox.Row) bool {
		failed := row.State == outbox.Dead || withReplaying && row.Replaying()
		return failed && (kind == "" || row.Kind == kind) && !slices.Contains(barred(), row.Event.Scope)
	})
	if err := cmp.Or(err, barredErr); err != nil {
		return page.List[outbox.Row]{}, err
	}
	return list, nil
}

// handling authorises work on one dead letter. If the actor may not see its posting, it is reported as not found.
func handling(ctx context.Context, actor access.Actor, id string) (access.Authorized, error) {
	auth, err := actor.May(access.HandleFailures, "")
	if err != nil || auth.Role == access.Admin {
		return auth, err
	}
	row, err := outbox.Item(auth.CompanyID, id).Get(ctx, auth.DB)
	if row != nil && row.Event.Scope != "" {
		if err = posting.Admits(ctx, auth, auth.DB, row.Event.Scope); usererr.As(err) != nil {
			err = outbox.ErrNoDeadLetter
		}
	}
	return auth, err
}

// NeedsPerson reports whether any dead letter will not be replayed by itself.
func NeedsPerson(ctx context.Context, actor access.Actor) (bool, error) {
	first, err := List(ctx, actor, "", false, page.Request{Limit: 1})
	return len(first.Items) > 0 && first.Items[0].NeedsPerson(), err
}

// Replay gives a dead letter a fresh set of tries.
func Replay(ctx context.Context, actor access.Actor, id string) error {
	auth, err := handling(ctx, actor, id)
	if err != nil {
		return err
	}
	return outbox.Replay(ctx, auth.DB, auth.CompanyID, id, logged(auth, access.Replayed))
}

// Discard gives up on a dead letter, unless the records depend on it.
func Discard(ctx context.Context, actor access.Actor, id string) error {
	auth, err := handling(ctx, actor, id)
	if err != nil {
		return err
	}
	return outbox.Discard(ctx, auth.DB, auth.Kinds, auth.CompanyID, id, logged(auth, access.Discarded))
}

func logged(auth access.Authorized, logged access.LoggedAction) func(*table.Tx, *outbox.Row) {
	return func(tx *table.Tx, row *outbox.Row) {
		access.Record(tx, auth.CompanyID, auth.Author(), access.Line{
			Actor: auth.Name, Address: auth.Address, Action: logged, PostingID: row.Event.Scope, ApplicantID: row.Subject(),
			Detail: access.Detail{Of: row.ID, Name: string(row.Kind)},
		})
	}
}

// Rest is where a replay of many dead letters continues.
type Rest struct {
	Kind   outbox.KindName `json:"kind"`
	Cursor string          `json:"cursor"`
	Barred string          `json:"barred,omitempty"` // the postings that the requester may not see, separated by spaces
}

func (r Rest) wants(row *outbox.Row) bool {
	return (r.Kind == "" || r.Kind == row.Kind) && (row.Event.Scope == "" || !strings.Contains(r.Barred, row.Event.Scope))
}

// ReplayRequested is a replay of more dead letters than its request deals with itself.
var ReplayRequested = &outbox.Topic[Rest]{Name: "replay.requested"}

// ReplayRest replays one more part, and enqueues the next.
var ReplayRest = outbox.Kind[Rest]{Spec: outbox.Spec{Name: "replay", Queue: hiring.RecordsQueue, Label: phrase.New("Replay dead letters")}}

// ReplayAll replays every dead letter, or those of a kind. It does the first part itself, so that
// it works even when effects do not. more says that an effect goes on with the rest.
func ReplayAll(ctx context.Context, actor access.Actor, kind outbox.KindName) (replayed int, more bool, err error) {
	auth, err := actor.May(access.HandleFailures, "")
	if err != nil {
		return 0, false, err
	}
	if err := checkKind(auth, kind); err != nil {
		return 0, false, err
	}
	barred, err := posting.ForbiddenIDs(ctx, auth)
	if err != nil {
		return 0, false, err
	}
	// The access log is written first, since each dead letter is replayed in its own transaction.
	err = auth.DB.Update(ctx, func(tx *table.Tx) error {
		auth.LogDetail(tx, access.Replayed, "", access.Detail{Name: string(kind)})
		return nil
	})
	if err != nil {
		return 0, false, err
	}
	event, rest := ReplayRequested.Event(auth.CompanyID, "", auth.DB.Now()), Rest{Kind: kind, Barred: strings.Join(barred, " ")}
	if replayed, rest.Cursor, err = outbox.ReplayPart(ctx, auth.DB, event, rest.wants, ""); err != nil || rest.Cursor == "" {
		return replayed, false, err
	}
	return replayed, true, auth.DB.Update(ctx, func(tx *table.Tx) error {
		ReplayRequested.Raise(tx, auth.Follows, event, rest)
		return nil
	})
}

// ReplayMore handles [ReplayRest].
func ReplayMore(ctx context.Context, claim *outbox.Claim, rest Rest) (err error) {
	if _, rest.Cursor, err = outbox.ReplayPart(ctx, claim.DB, claim.Event, rest.wants, rest.Cursor); err != nil || rest.Cursor == "" {
		return err
	}
	return ReplayRest.Continue(claim, rest)
}
