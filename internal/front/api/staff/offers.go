package staff

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/search/list"
)

// Offer is an offer with its latest version.
type Offer struct {
	ID          string                 `json:"id"`
	ApplicantID string                 `json:"applicant_id"`
	Version     int                    `json:"version"`
	State       application.OfferState `json:"state" enum:"awaiting_approval,approved,sent,accepted,declined,expired,revoked"`
	Terms       offer.JobTerms         `json:"terms"`
	ReplyBy     time.Time              `json:"reply_by"`
	Approver    string                 `json:"approver,omitempty" doc:"A member's id."`
	Author      string                 `json:"author,omitempty" doc:"The id of the member who wrote this version."`
	Position    string                 `json:"position,omitempty"`
	Letter      announce.Text          `json:"letter" doc:"Filled in. The mail adds the terms and the applicant's link."`
	Attachments []files.Enclosed       `json:"attachments" nullable:"false"`
	SentVersion int                    `json:"sent_version,omitempty" doc:"The one that the applicant has. It stands until a later one is sent."`
	SentAt      time.Time              `json:"sent_at,omitzero"`
	AnsweredAt  time.Time              `json:"answered_at,omitzero"`
	Comment     string                 `json:"comment,omitempty" doc:"That they answered with."`
	Warnings    []warning              `json:"warnings,omitempty" doc:"Of one open offer: target_reached."`
}

func showOffer(o *offer.Offer) Offer {
	return Offer{
		ID: o.ID, ApplicantID: o.ApplicantID, Version: o.Number, State: o.State, Terms: o.Terms, ReplyBy: o.ReplyBy, Approver: o.Approver,
		Author: o.Author().Member, Position: o.Position, Letter: announce.Text{Subject: o.Letter.Subject, Body: o.Letter.Body},
		Attachments: o.Attachments, SentVersion: o.Sent, SentAt: o.SentAt, AnsweredAt: o.AnsweredAt, Comment: o.Comment,
	}
}

func getOffer(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[Offer], error) {
	o, err := offer.Get(ctx, actor, in.ID)
	if err != nil {
		return nil, err
	}
	shown := showOffer(o)
	reached, err := o.TargetWarning(ctx, actor, list.Everyone)
	if reached.Format != "" {
		shown.Warnings = []warning{warningOf("body", reached)}
	}
	return reply(shown), err
}

func listOffers(ctx context.Context, actor access.Actor, in *ByID) (*api.Reply[api.List[Offer]], error) {
	all, err := offer.Of(ctx, actor, in.ID)
	return reply(api.List[Offer]{Items: api.Map(all, showOffer)}), err
}

func listApprovals(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[api.List[Offer]], error) {
	all, err := offer.Awaiting(ctx, actor, list.OffersToApprove)
	return reply(api.List[Offer]{Items: api.Map(all, showOffer)}), err
}

type termsEdit struct {
	Salary   api.Clearable[float64] `json:"salary,omitzero" doc:"Say in text what period it is for."`
	Currency api.Clearable[string]  `json:"currency,omitzero" doc:"Three letters, such as KRW. Required with a salary."`
	StartsOn api.Clearable[string]  `json:"starts_on,omitzero" doc:"A date."`
	Text     api.Clearable[string]  `json:"text,omitzero" doc:"Any other terms, in up to 4,000 characters."`
}

type offerEdit struct {
	Version     int                   `json:"version,omitempty" doc:"With an edit: to get 409 if someone else has made one since."`
	Terms       termsEdit             `json:"terms,omitzero" doc:"Only those that change. An offer needs a salary or a text."`
	ReplyBy     *string               `json:"reply_by,omitempty" doc:"An RFC 3339 time, or a date for the end of that day. A new offer must have one."`
	Approver    api.Clearable[string] `json:"approver,omitzero" doc:"The id of a member who has written no version of it."`
	Template    string                `json:"template,omitempty" doc:"The id of a saved template for the letter."`
	Letter      *company.Template     `json:"letter,omitempty" doc:"In place of template. Without either, a new offer gets the standard letter."`
	Attachments *[]string             `json:"attachments,omitempty" doc:"All of them: up to 5 uploads of the kind attachment."`
}

func (e offerEdit) domain() offer.Draft {
	t := e.Terms
	return offer.Draft{
		Version: e.Version, ReplyBy: e.ReplyBy, Approver: e.Approver.Value, Template: e.Template, Letter: e.Letter, Attachments: e.Attachments,
		Terms: offer.TermsPatch{Salary: t.Salary.Value, Currency: t.Currency.Value, StartsOn: t.StartsOn.Value, Text: t.Text.Value},
	}
}

type createOfferInput struct {
	ByID
	api.Idempotent
	Body offerEdit
}

func createOffer(ctx context.Context, actor access.Actor, in *createOfferInput) (*api.Reply[Offer], error) {
	id, err := offer.Create(ctx, actor, in.ID, in.Body.domain(), in.Key)
	if err != nil {
		return nil, err
	}
	return getOffer(ctx, actor, &ByID{id})
}

type reviseOfferInput struct {
	ByID
	Body offerEdit
}

func reviseOffer(ctx context.Context, actor access.Actor, in *reviseOfferInput) (*api.Reply[Offer], error) {
	if err := offer.Revise(ctx, actor, in.ID, in.Body.domain()); err != nil {
		return nil, err
	}
	return getOffer(ctx, actor, &in.ByID)
}

type offerVersion struct {
	Version int `json:"version,omitempty" doc:"The one that you read. An approval must give it."`
}

type offerStepInput struct {
	ByID
	Body *offerVersion
}

func offerStep(
	do func(context.Context, access.Actor, string, int) error,
) func(context.Context, access.Actor, *offerStepInput) (*api.Reply[Offer], error) {
	return func(ctx context.Context, actor access.Actor, in *offerStepInput) (*api.Reply[Offer], error) {
		if err := do(ctx, actor, in.ID, cmp.Or(in.Body, &offerVersion{}).Version); err != nil {
			return nil, err
		}
		return getOffer(ctx, actor, &in.ByID)
	}
}
