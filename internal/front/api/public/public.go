// Package public is the JSON routes of the register function.
package public

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/intake"
)

func Routes(a huma.API) {
	api.Add(a, api.Route{
		Pattern: "POST /v1/applications", ID: "apply",
		Summary: "Apply to a posting", Status: http.StatusCreated, Public: true,
	}, apply)
	api.Add(a, api.Route{
		Pattern: "POST /v1/registrations", ID: "register",
		Summary: "Register up to 100 applicants", Status: http.StatusCreated,
	}, register)
	api.Add(a, api.Route{
		Pattern: "POST /v1/uploads", ID: "upload",
		Summary: "Get a form that sends one file; an import, a logo and a cover need a key", Status: http.StatusCreated, Public: true,
	}, upload)
	api.Add(a, api.Route{
		Pattern: "GET /v1/boards/{company_id}", ID: "get-board",
		Summary: "List a company's open postings", Public: true,
	}, getBoard)
}

// Person is what applying and registering have in common.
type Person struct {
	Name    string      `json:"name"`
	Phone   string      `json:"phone,omitempty"`
	Answers api.Answers `json:"answers,omitempty"`
	Photo   string      `json:"photo,omitempty" doc:"An upload's id."`
	Resume  string      `json:"resume,omitempty" doc:"An upload's id."`
}

func (p Person) candidate(email string) intake.Candidate {
	return intake.Candidate{
		Details: application.Details{Name: p.Name, Email: email, Phone: p.Phone, Answers: p.Answers.Domain()},
		Photo:   p.Photo, Resume: p.Resume,
	}
}

type Application struct {
	PostingID string `json:"posting_id"`
	Person
	Email          string `json:"email"`
	Consent        bool   `json:"consent"`
	ConsentVersion int    `json:"consent_version,omitempty" doc:"Of the text that was shown. By default the current one."`
	Language       string `json:"language,omitempty" enum:"ko,en" doc:"Of their mail and their own page. By default the posting's."`
	Channel        string `json:"channel,omitempty" doc:"Where they came from, in up to 60 characters."`
	Pool           bool   `json:"talent_pool,omitempty" doc:"A separate consent, to being kept for other postings for the board's talent_pool_days."`
	Sensitive      bool   `json:"sensitive_consent,omitempty" doc:"A separate consent, without which no sensitive question may be answered."`
}

type received struct {
	api.Created
	Number string            `json:"number" doc:"A short code to quote. A search finds it."`
	Token  application.Token `json:"token" doc:"A secret. As a bearer token it opens /v1/applications/{id}."`
}

func apply(ctx context.Context, in *api.Creating[Application]) (*api.Reply[received], error) {
	b := in.Body
	r, err := intake.Apply(ctx, api.Actor(ctx), intake.Application{
		PostingID: b.PostingID, Candidate: b.candidate(b.Email), Consent: b.Consent, ConsentVersion: b.ConsentVersion,
		Language: b.Language, Channel: b.Channel, Pool: b.Pool,
		SensitiveConsent: b.Sensitive, Key: in.Key,
	})
	return &api.Reply[received]{Body: received{api.Created{ID: r.ID}, r.Number, r.Token}}, err
}

type registrant struct {
	Profile    string  `json:"profile_url,omitempty" doc:"A link to their profile. With one, they need no email or phone."`
	Channel    *string `json:"channel,omitempty" doc:"Where they came from, in up to 60 characters."`
	Referrer   *string `json:"referrer,omitempty" doc:"Who referred them."`
	FollowUpOn *string `json:"follow_up_on,omitempty" example:"2027-03-05"`
	Person
	Email string `json:"email,omitempty" doc:"Give this, or a phone."`
}

type registration struct {
	PostingID   string       `json:"posting_id"`
	Applicants  []registrant `json:"applicants" doc:"1 to 100. More than one needs an Idempotency-Key."`
	Notify      bool         `json:"notify,omitempty" doc:"Send each a receipt."`
	AllowClosed bool         `json:"allow_closed,omitempty" doc:"Add them even if the posting is closed. It stays so."`
}

type registered struct {
	IDs []string `json:"ids" doc:"In the order given."`
}

func register(ctx context.Context, in *api.Creating[registration]) (*api.Reply[registered], error) {
	candidates := api.Map(in.Body.Applicants, func(r registrant) intake.Candidate {
		c := r.candidate(r.Email)
		c.Profile, c.SourcePatch = r.Profile, application.SourcePatch{Channel: r.Channel, Referrer: r.Referrer, FollowUpOn: r.FollowUpOn}
		return c
	})
	ids, err := intake.Register(ctx, api.Actor(ctx), intake.Registration{
		PostingID: in.Body.PostingID, Candidates: candidates,
		Notify: in.Body.Notify, AllowClosed: in.Body.AllowClosed, Key: in.Key,
	})
	if err != nil {
		problem := api.Explain(ctx, err)
		problem.IDs = ids
		return nil, problem
	}
	return &api.Reply[registered]{Body: registered{ids}}, nil
}

// Ticket is a presigned form that uploads one file.
type Ticket struct {
	ID     string            `json:"id"`
	URL    string            `json:"url"`
	Fields map[string]string `json:"fields" doc:"POST these as multipart/form-data, and then the file as \"file\"."`
}

func upload(ctx context.Context, in *api.Creating[files.UploadRequest]) (*api.Reply[Ticket], error) {
	t, err := files.RequestUpload(ctx, api.Actor(ctx), in.Body, in.Key)
	return &api.Reply[Ticket]{Body: Ticket{t.ID, t.URL, t.Fields}}, err
}
