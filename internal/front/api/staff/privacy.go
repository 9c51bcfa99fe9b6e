package staff

import (
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/privacy/accesslog"
	"jiwon/internal/hiring/privacy/erasure"
)

// Access is a line of the access log.
type Access access.Line

type accessInput struct {
	api.Paging
	accesslog.Filter
}

func listAccess(ctx context.Context, actor access.Actor, in *accessInput) (*api.Reply[api.List[Access]], error) {
	list, err := accesslog.List(ctx, actor, in.Filter, in.Page())
	return api.ListOf(list, func(line *access.Line) Access { return Access(*line) }), err
}

// Download links to a file that was just made.
type Download struct {
	URL string `json:"url" doc:"Good for 5 minutes."`
}

func exportAccess(ctx context.Context, actor access.Actor, in *accesslog.Filter) (*api.Reply[Download], error) {
	link, err := accesslog.Export(ctx, actor, *in)
	return reply(Download{link}), err
}

type Erasure erasure.Record

type erasuresInput struct {
	api.Paging
	PostingID string `query:"posting_id"`
}

func listErasures(ctx context.Context, actor access.Actor, in *erasuresInput) (*api.Reply[api.List[Erasure]], error) {
	list, err := erasure.List(ctx, actor, in.PostingID, in.Page())
	return api.ListOf(list, func(r *erasure.Record) Erasure { return Erasure(*r) }), err
}

func getErasure(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[*Erasure], error) {
	record, err := erasure.Get(ctx, actor, in.ID)
	return reply((*Erasure)(record)), err
}

// Hold is a legal hold that is in force.
type Hold struct {
	Until    time.Time `json:"until"`
	Reason   string    `json:"reason,omitempty" doc:"This and the rest only for an admin."`
	ByID     string    `json:"by_id,omitempty" doc:"The member who placed it."`
	Revision string    `json:"revision,omitempty"`
}

func showHold(a *application.Applicant, now time.Time) *Hold {
	if !a.Held(now) {
		return nil
	} else if a.Hold.Reason == "" {
		return &Hold{Until: a.Hold.Until}
	}
	return &Hold{a.Hold.Until, a.Hold.Reason, a.Hold.By.Member, a.HoldRevision(now)}
}

type holdInput struct {
	ByID
	Body privacy.HoldRequest
}

func placeHold(ctx context.Context, actor access.Actor, in *holdInput) (*api.Reply[Applicant], error) {
	if err := privacy.PlaceHold(ctx, actor, in.ID, in.Body); err != nil {
		return nil, err
	}
	return getApplicant(ctx, actor, &in.ByID)
}

type endHoldInput struct {
	ByID
	Revision string `query:"revision" doc:"Of the hold as you read it, to get 409 if it has changed since."`
}

type holdEnded struct {
	Erased bool `json:"erased" doc:"They had asked to be erased, or stayed only for the hold, and are now erased."`
}

func endHold(ctx context.Context, actor access.Actor, in *endHoldInput) (*api.Reply[holdEnded], error) {
	erased, err := privacy.EndHold(ctx, actor, in.ID, in.Revision)
	return reply(holdEnded{erased}), err
}
