// Package applicants is the JSON routes with which an applicant reaches their own application.
package applicants

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/telemetry"
)

func Routes(a huma.API) {
	api.Add(a, api.Route{Pattern: "GET /v1/applications/{id}", ID: "get-application", Summary: "Get your own application", Token: true}, get)
	api.Add(a, api.Route{
		Pattern: "PATCH /v1/applications/{id}", ID: "correct-application",
		Summary: "Correct it, until the posting closes", Token: true,
	}, correct)
	api.Add(a, api.Route{
		Pattern: "DELETE /v1/applications/{id}", ID: "withdraw-application",
		Summary: "Withdraw it, and erase it too", Status: http.StatusNoContent, Token: true,
	}, erase)
	api.Add(a, api.Route{
		Pattern: "POST /v1/applications/{id}/withdrawal", ID: "withdraw",
		Summary: "Withdraw it, and erase nothing", Token: true,
	}, withdraw)
	waits := a.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[waitingErasure](), true, "")
	a.OpenAPI().Paths["/v1/applications/{id}"].Delete.Responses["202"] = &huma.Response{
		Description: "It is erased later, since it is on hold or a hire's.",
		Content:     map[string]*huma.MediaType{"application/json": {Schema: waits}},
	}
	api.Add(a, api.Route{
		Pattern: "DELETE /v1/applications/{id}/talent-pool", ID: "leave-pool",
		Summary: "Leave the talent pool. If nothing else keeps the application, that erases it", Token: true,
	}, leavePool)
	api.Add(a, api.Route{
		Pattern: "GET /v1/applications/{id}/slots", ID: "list-own-slots",
		Summary: "List the slots that you may pick", Token: true,
	}, listOffers)
	api.Add(a, api.Route{
		Pattern: "PUT /v1/applications/{id}/booking", ID: "book",
		Summary: "Book a slot, or change to another", Token: true,
	}, book)
	api.Add(a, api.Route{Pattern: "DELETE /v1/applications/{id}/booking", ID: "unbook", Summary: "Cancel your booking", Token: true}, unbook)
	api.Add(a, api.Route{Pattern: "GET /v1/applications/{id}/offer", ID: "get-own-offer", Summary: "Get your offer", Token: true}, getOffer)
	api.Add(a, api.Route{
		Pattern: "POST /v1/applications/{id}/offer/answer", ID: "answer-offer",
		Summary: "Accept or decline it, once", Token: true,
	}, answerOffer)
	api.Add(a, api.Route{
		Pattern: "GET /v1/applications/{id}/conversation", ID: "get-own-conversation",
		Summary: "List the letters that you were sent, your replies, and the files that you were asked for", Token: true,
	}, getConversation)
	api.Add(a, api.Route{
		Pattern: "POST /v1/applications/{id}/replies", ID: "send-reply",
		Summary: "Write to the recruiters, or hand in files", Status: http.StatusCreated, Token: true,
	}, sendReply)
	api.Add(a, api.Route{
		Pattern: "POST /v1/applications/{id}/uploads", ID: "upload-for-reply",
		Summary: "Get a form that sends one file for a reply", Status: http.StatusCreated, Token: true,
	}, requestUpload)
	api.Add(a, api.Route{
		Pattern: "POST /v1/application-links", ID: "mail-links",
		Summary: "Mail an address its links, if it has applied", Status: http.StatusAccepted, Public: true,
	}, mailLinks)
}

// OwnApplication is an application as its applicant may see it.
type OwnApplication struct {
	ID          string             `json:"id"`
	Number      string             `json:"number"`
	Revision    string             `json:"revision" doc:"Send it with a correction, to get 409 if the application has changed since."`
	Token       application.Token  `json:"token,omitempty" doc:"Only after a change of address, which ends the old one."`
	PostingID   string             `json:"posting_id"`
	Title       string             `json:"title" doc:"The posting's."`
	Open        bool               `json:"open" doc:"It can still be corrected."`
	Locked      bool               `json:"locked,omitempty" doc:"Only its email and phone can be, since they have been told of a later stage."`
	WithdrawnAt time.Time          `json:"withdrawn_at,omitzero"`
	Stage       string             `json:"stage,omitempty" doc:"The id of the last stage that they were told of."`
	StageName   string             `json:"stage_name,omitempty"`
	Position    string             `json:"position,omitempty" doc:"Another than they chose, once they have been told of it."`
	Interview   *OwnInterview      `json:"interview,omitempty"`
	Offered     bool               `json:"offered,omitempty" doc:"They have been sent an offer."`
	Copies      []ownCopy          `json:"copies,omitempty" doc:"The applications that staff have made from this one, and told them of."`
	PooledUntil time.Time          `json:"talent_pool_until,omitzero"`
	EraseAt     time.Time          `json:"erase_at,omitzero" doc:"They have asked for it to be erased, and that waits until then."`
	Language    string             `json:"language" enum:"ko,en"`
	AppliedAt   time.Time          `json:"applied_at"`
	Name        string             `json:"name"`
	Email       string             `json:"email"`
	Phone       string             `json:"phone"`
	Questions   []posting.Question `json:"questions" nullable:"false"`
	Answers     api.Answers        `json:"answers"`
	Photo       *ownFile           `json:"photo,omitempty" doc:"The latest that was sent."`
	Resume      *ownFile           `json:"resume,omitempty" doc:"The same."`
	Files       []ownFile          `json:"files" nullable:"false" doc:"All that were sent. A replacement stands beside the old file until it is accepted."`
}

type ownCopy struct {
	ID    string            `json:"id"`
	Title string            `json:"title"`
	Token application.Token `json:"token"`
}

type ownFile struct {
	Kind     application.FileKind   `json:"kind" doc:"photo, resume or attachment."`
	Question string                 `json:"question,omitempty" doc:"The id of the one that it answers."`
	Filename string                 `json:"filename"`
	Status   application.FileStatus `json:"status" enum:"processing,ready,rejected"`
	Reason   string                 `json:"reason,omitempty"`
	Code     string                 `json:"code,omitempty" doc:"Of the reason."`
}

func show(link portal.Link, app *portal.Application, err error) (*api.Reply[OwnApplication], error) {
	if err != nil {
		return nil, err
	}
	shown := OwnApplication{
		ID: app.ID, Number: app.Number, Revision: app.Revision(),
		PostingID: app.Posting.ID, Title: app.Posting.Title, Open: app.Open,
		Language: app.Language, AppliedAt: app.AppliedAt, Position: app.Position,
		Locked: app.Locked, WithdrawnAt: app.WithdrawnAt, PooledUntil: app.PooledUntil, EraseAt: app.ErasedAt,
		Offered: app.Offered, Copies: api.Map(app.Copies, func(c portal.Copy) ownCopy { return ownCopy{c.ID, c.Title, c.Token} }),
		Name: app.Name, Email: app.Email, Phone: app.Phone,
		Questions: append([]posting.Question{}, app.Posting.Questions...), Answers: api.AnswersOf(app.Answers, app.Posting),
		Files: api.Map(app.Files, func(f portal.File) ownFile {
			return ownFile{f.Kind, f.Question, f.Filename, f.Status, f.Reason.In(app.Language), f.Reason.Code}
		}),
	}
	for _, f := range shown.Files {
		switch f.Kind {
		case application.Photo:
			shown.Photo = &f
		case application.Resume:
			shown.Resume = &f
		}
	}
	shown.Interview = showInterview(app)
	if app.Notified != nil {
		shown.Stage, shown.StageName = app.Notified.ID, app.Posting.NameIn(*app.Notified, app.Language)
	}
	if app.Token != link.Token {
		shown.Token = app.Token
	}
	return &api.Reply[OwnApplication]{Body: shown}, nil
}

type ByID struct {
	ID string `path:"id"`
}

func (in ByID) link(ctx context.Context) portal.Link {
	return portal.Link{ID: in.ID, Token: api.Token(ctx)}
}

func get(ctx context.Context, in *ByID) (*api.Reply[OwnApplication], error) {
	app, err := portal.Get(ctx, api.Actor(ctx), in.link(ctx))
	return show(in.link(ctx), app, err)
}

type correction struct {
	Revision  string                `json:"revision,omitempty"`
	Name      *string               `json:"name,omitempty"`
	Email     *string               `json:"email,omitempty"`
	Phone     api.Clearable[string] `json:"phone,omitzero"`
	Answers   api.Answers           `json:"answers,omitempty" doc:"Only those that change. An empty one is removed."`
	Photo     api.Clearable[string] `json:"photo,omitzero" doc:"An upload's id. It replaces the old file once it is accepted. Null removes the file."`
	Resume    api.Clearable[string] `json:"resume,omitzero" doc:"The same."`
	Sensitive bool                  `json:"sensitive_consent,omitempty" doc:"Needed once, to answer a sensitive question."`
}

type correctInput struct {
	ByID
	Body correction
}

func correct(ctx context.Context, in *correctInput) (*api.Reply[OwnApplication], error) {
	b := in.Body
	app, err := portal.Correct(ctx, api.Actor(ctx), in.link(ctx), portal.Correction{
		Patch: application.Patch{Name: b.Name, Email: b.Email, Phone: b.Phone.Value, Answers: b.Answers.Domain()},
		Photo: b.Photo.Value, Resume: b.Resume.Value,
		SensitiveConsent: b.Sensitive, Revision: b.Revision,
	})
	return show(in.link(ctx), app, err)
}

type withdrawal struct {
	Comment string `json:"comment,omitempty" doc:"For the recruiters, in up to 2,000 characters."`
}

type withdrawInput struct {
	ByID
	Body *withdrawal
}

func withdraw(ctx context.Context, in *withdrawInput) (*struct{}, error) {
	return &struct{}{}, portal.Withdraw(ctx, api.Actor(ctx), in.link(ctx), cmp.Or(in.Body, &withdrawal{}).Comment)
}

type waitingErasure struct {
	EraseAt time.Time `json:"erase_at"`
}

// erasure is an answer that has a body only if the erasure waits.
type erasure struct{ Body func(huma.Context) }

func erase(ctx context.Context, in *ByID) (*erasure, error) {
	waits, err := portal.Erase(ctx, api.Actor(ctx), in.link(ctx))
	return &erasure{func(c huma.Context) {
		if waits.IsZero() {
			c.SetStatus(http.StatusNoContent)
			return
		}
		c.SetHeader("Content-Type", "application/json")
		c.SetStatus(http.StatusAccepted)
		if err := json.NewEncoder(c.BodyWriter()).Encode(waitingErasure{waits}); err != nil {
			telemetry.Log(ctx).Error("an answer was not written", "error", err)
		}
	}}, err
}

func leavePool(ctx context.Context, in *ByID) (*struct{}, error) {
	_, err := portal.LeavePool(ctx, api.Actor(ctx), in.link(ctx), true)
	return &struct{}{}, err
}

type lostLink struct {
	CompanyID string `json:"company_id"`
	Email     string `json:"email"`
}

func mailLinks(ctx context.Context, in *struct{ Body lostLink }) (*struct{}, error) {
	return &struct{}{}, portal.MailLinks(ctx, api.Actor(ctx), in.Body.CompanyID, in.Body.Email)
}
