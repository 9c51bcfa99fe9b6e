// Package public is the JSON routes of the register function.
package public

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/once"
)

// Routes adds the routes.
func Routes(a huma.API) {
	api.Add(a, api.Route{Pattern: "POST /v1/applications", ID: "apply", Summary: "Apply to a posting", Status: http.StatusCreated, Public: true}, apply)
	api.Add(a, api.Route{Pattern: "POST /v1/registrations", ID: "register", Summary: "Register up to 100 applicants", Status: http.StatusCreated}, register)
	api.Add(a, api.Route{Pattern: "POST /v1/uploads", ID: "upload", Summary: "Get a form that sends one file; an import needs a key", Status: http.StatusCreated, Public: true}, upload)
	api.Add(a, api.Route{Pattern: "GET /v1/boards/{company_id}", ID: "get-board", Summary: "List a company's open postings", Public: true}, getBoard)
}

// AllowAnyOrigin lets a company's own careers site call the routes. They use no cookies.
func AllowAnyOrigin(a huma.API) {
	a.UseMiddleware(func(c huma.Context, next func(huma.Context)) {
		c.SetHeader("Access-Control-Allow-Origin", "*")
		c.SetHeader("Access-Control-Expose-Headers", "Retry-After")
		next(c)
	})
}

// Preflight answers a browser's question before it calls a route.
func Preflight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
	w.Header().Set("Access-Control-Allow-Headers", "Content-Type, "+once.Header)
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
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
	return intake.Candidate{Details: applicant.Details{Name: p.Name, Email: email, Phone: p.Phone, Answers: p.Answers.Domain()}, Photo: p.Photo, Resume: p.Resume}
}

type application struct {
	PostingID string `json:"posting_id"`
	Person
	Email          string `json:"email"`
	Consent        bool   `json:"consent"`
	ConsentVersion int    `json:"consent_version,omitempty" doc:"Of the text that was shown. By default the current one."`
}

func apply(ctx context.Context, in *api.Creating[application]) (*api.Reply[api.Created], error) {
	b := in.Body
	id, err := intake.Apply(ctx, api.Actor(ctx), intake.Application{PostingID: b.PostingID, Candidate: b.candidate(b.Email), Consent: b.Consent, ConsentVersion: b.ConsentVersion, Key: in.Key})
	return &api.Reply[api.Created]{Body: api.Created{ID: id}}, err
}

type registrant struct {
	Person
	Email string `json:"email,omitempty" doc:"Give this, or a phone."`
}

type registration struct {
	PostingID  string       `json:"posting_id"`
	Applicants []registrant `json:"applicants" doc:"1 to 100. More than one needs an Idempotency-Key."`
	Notify     bool         `json:"notify,omitempty" doc:"Send each a receipt."`
}

type registered struct {
	IDs []string `json:"ids" doc:"In the order given."`
}

func register(ctx context.Context, in *api.Creating[registration]) (*api.Reply[registered], error) {
	candidates := api.Map(in.Body.Applicants, func(r registrant) intake.Candidate { return r.candidate(r.Email) })
	ids, err := intake.Register(ctx, api.Actor(ctx), intake.Registration{PostingID: in.Body.PostingID, Candidates: candidates, Notify: in.Body.Notify, Key: in.Key})
	if err != nil {
		problem := api.Explain(ctx, err)
		problem.IDs = ids
		return nil, problem
	}
	return &api.Reply[registered]{Body: registered{ids}}, nil
}

// Ticket is a form that sends one file.
type Ticket struct {
	ID     string            `json:"id"`
	URL    string            `json:"url"`
	Fields map[string]string `json:"fields" doc:"POST these as multipart/form-data, and then the file as \"file\"."`
}

func upload(ctx context.Context, in *api.Creating[files.UploadRequest]) (*api.Reply[Ticket], error) {
	t, err := files.RequestUpload(ctx, api.Actor(ctx), in.Body, in.Key)
	return &api.Reply[Ticket]{Body: Ticket{t.ID, t.URL, t.Fields}}, err
}

type board struct {
	Name           string    `json:"name"`
	ConsentText    string    `json:"consent_text"`
	ConsentVersion int       `json:"consent_version"`
	Items          []opening `json:"items"`
}

type opening struct {
	ID          string             `json:"id"`
	Title       string             `json:"title"`
	Description string             `json:"description"`
	Location    string             `json:"location,omitempty"`
	Language    string             `json:"language"`
	Questions   []posting.Question `json:"questions"`
	ClosesAt    time.Time          `json:"closes_at,omitzero"`
}

func getBoard(ctx context.Context, in *struct {
	CompanyID string `path:"company_id"`
},
) (*api.Reply[board], error) {
	b, err := intake.GetBoard(ctx, api.Actor(ctx), in.CompanyID)
	if err != nil {
		return nil, err
	}
	return &api.Reply[board]{Body: board{b.Company.Name, b.Consent.Text, b.Consent.Version, api.Map(b.Postings, func(p *posting.Posting) opening {
		return opening{p.ID, p.Title, p.Description, p.Location, p.Language, append([]posting.Question{}, p.Questions...), p.ClosesAt}
	})}}, nil
}
