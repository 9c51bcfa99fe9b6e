package staff

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/reports/failures"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

// Effect is an effect with its history. A dead letter is one whose state is "dead".
type Effect struct {
	ID           string          `json:"id"`
	Kind         outbox.KindName `json:"kind"`
	Event        string          `json:"event" example:"applicant.applied"`
	EventID      string          `json:"event_id"`
	PostingID    string          `json:"posting_id,omitempty"`
	ApplicantID  string          `json:"applicant_id,omitempty"`
	ApplicantIDs []string        `json:"applicant_ids,omitempty" doc:"If it is about several."`
	WebhookID    string          `json:"webhook_id,omitempty" doc:"The endpoint that it calls."`
	State        outbox.State    `json:"state" enum:"pending,running,retrying,postponed,dead,done,skipped,discarded"`
	Error        string          `json:"error,omitempty" doc:"Of the latest failure."`
	Reason       string          `json:"reason,omitempty" doc:"Why it was skipped or postponed."`
	Code         string          `json:"code,omitempty" doc:"Of the error or the reason."`
	Delivery     outbox.Delivery `json:"delivery,omitempty" enum:"accepted,delivered,bounced,complained" doc:"Of a mail."`
	Attempts     []attempt       `json:"attempts"`
	ReplayAt     *time.Time      `json:"replay_at" doc:"Of a dead letter's next automatic replay. Null if it needs a person."`
	CreatedAt    time.Time       `json:"created_at"`
}

type attempt struct {
	At      time.Time       `json:"at"`
	Outcome outcome.Outcome `json:"outcome" enum:"running,done,skipped,failed,unknown,permanent" doc:"After unknown, a message may have left more than once."`
	Error   string          `json:"error,omitempty"`
}

func ShowEffect(row *outbox.Row) Effect {
	e := Effect{
		ID: row.ID, Kind: row.Kind, Event: row.Event.Name, EventID: row.Event.ID, PostingID: row.Event.Scope,
		ApplicantID: row.Subject(), WebhookID: webhook.EndpointOf(row), State: row.State, Code: row.Reason.Code,
		Delivery: row.Delivery, CreatedAt: row.Event.At,
		Attempts: api.Map(row.Attempts, func(a outbox.Attempt) attempt { return attempt{a.At, cmp.Or(a.Outcome, "running"), a.Error.String()} }),
	}
	if len(row.Subjects) > 1 {
		e.ApplicantIDs = row.Subjects
	}
	if row.State == outbox.Skipped || row.State == outbox.Postponed {
		e.Reason = row.Reason.String()
	} else {
		e.Error = row.Reason.String()
	}
	if row.State == outbox.Dead && !row.NeedsPerson() {
		e.ReplayAt = &row.Due
	}
	return e
}

type deadLettersInput struct {
	api.Paging
	Kind          outbox.KindName `query:"kind"`
	WithReplaying bool            `query:"with_replaying" doc:"Also list, last, those that are being replayed and have not finished."`
}

func listDeadLetters(ctx context.Context, actor access.Actor, in *deadLettersInput) (*api.Reply[api.List[Effect]], error) {
	list, err := failures.List(ctx, actor, in.Kind, in.WithReplaying, in.Page())
	return api.ListOf(list, ShowEffect), err
}

type replayRequest struct {
	Kind outbox.KindName `json:"kind,omitempty"`
}

type replayInput struct {
	Kind outbox.KindName `query:"kind"`
	Body *replayRequest
}

// Replayed says how many dead letters were replayed during the request itself.
type Replayed struct {
	Replayed int  `json:"replayed"`
	More     bool `json:"more" doc:"The rest follow in the background."`
}

func replayAll(ctx context.Context, actor access.Actor, in *replayInput) (*api.Reply[Replayed], error) {
	if in.Body != nil {
		in.Kind = cmp.Or(in.Body.Kind, in.Kind)
	}
	replayed, more, err := failures.ReplayAll(ctx, actor, in.Kind)
	return reply(Replayed{replayed, more}), err
}

func replayOne(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[api.Created], error) {
	return reply(api.Created{ID: in.ID}), failures.Replay(ctx, actor, in.ID)
}

func discard(ctx context.Context, actor access.Actor, in *ByID) (*none, error) {
	return &none{}, failures.Discard(ctx, actor, in.ID)
}
