package behaviour

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"jiwon/internal/front/client"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// keyedRoutes lists every route that takes a key, from the OpenAPI document.
func keyedRoutes(s *stacktest.Stack) (routes []string) {
	var document struct {
		Paths map[string]map[string]struct{ Security []map[string]any }
	}
	s.Do("GET /v1/openapi.json", nil, &document)
	for path, operations := range document.Paths {
		for method, operation := range operations {
			if operation.Security != nil && operation.Security[0]["key"] != nil {
				routes = append(routes, strings.ToUpper(method)+" "+path)
			}
		}
	}
	return routes
}

func TestAnotherCompanySeesAndChangesNothingOnAnyRoute(t *testing.T) {
	s, p := setup(t, J{"title": "SECRET"})
	s.Do("PATCH /v1/company", J{"name": "SECRET", "consent_text": "SECRET"}, nil)
	s.Do("PATCH /v1/company/brand", J{"introduction": "SECRET"}, nil)
	s.Break(local.MailFault)
	id := s.Apply(p, 0, J{"name": "SECRET"})
	s.Applicant(id)
	s.Settle()
	sheet := func() string {
		return s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\nA,a@example.com\n"))
	}
	ids := map[string]string{
		"postings": p, "applicants": id, "dead-letters": s.DeadLetters()[0].ID,
		"moves":     s.Create("POST /v1/moves", J{"posting_id": p, "ids": []string{id}, "to_stage": "offer"}),
		"imports":   s.Create("POST /v1/imports", J{"posting_id": p, "upload": sheet()}),
		"exports":   s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"}),
		"taggings":  s.Create("POST /v1/taggings", J{"posting_id": p, "filter": J{}, "add": []string{"SECRET"}}),
		"deletions": s.Create("POST /v1/deletions", J{"posting_id": p, "filter": J{}, "dry_run": true}),
		"members":   s.Create("POST /v1/members", J{"email": "secret@example.com"}),
		"keys":      s.Create("POST /v1/keys", J{"name": "SECRET"}),
	}
	reviewers, to := s.NewReviewers(p, "Secret"), s.NewPosting()
	ids["offers"], ids["transfers"] = s.NewOffer(id, s.Now()).ID, s.Transfer(p, to, []string{id}, J{"dry_run": true}).ID
	ids["assignments"] = s.Assign(p, 1, reviewers).ID
	text := J{"name": "SECRET", "translations": J{"ko": J{"subject": "A", "body": "A"}}}
	ids["templates"], ids["messages"] = s.Create("POST /v1/templates", text), s.Announce(p, J{"send_at": s.Now().Add(time.Hour)}).ID
	ids["invitations"] = ids["messages"]
	s.Deliver(stacktest.Mail("secret@example.com", "SECRET"), s.ID+"@replies.example.com")
	ids["unmatched-mail"] = s.Unmatched()[0].ID
	slot := s.LaySlots(p, 1)[0]
	note := s.Create("POST /v1/applicants/"+id+"/notes", J{"text": "SECRET"})
	s.Do("DELETE /v1/applicants/"+s.Register(p, 9, 1)[0], nil, nil)
	ids["erasures"] = s.Erasures()[0].ID
	issuer, err := mockoidc.Run()
	s.Must(err)
	t.Cleanup(func() { s.Must(issuer.Shutdown()) })
	s.Do("PUT /v1/company/sign-on", J{"issuer": issuer.Issuer(), "client_id": "SECRET", "client_secret": "x"}, nil)
	bodies := map[string]J{
		"PUT /v1/company/sign-on":                 {"issuer": issuer.Issuer(), "client_id": "x", "client_secret": "x"},
		"POST /v1/assignments":                    {"posting_id": p, "filter": J{}, "stage": "applied", "reviewers": stacktest.IDs(reviewers...)},
		"POST /v1/postings/{id}/reviewers":        {"email": "x@example.com"},
		"POST /v1/postings/{id}/reminders":        {"stage": "applied"},
		"POST /v1/messages":                       {"posting_id": p, "filter": J{}, "notice": true},
		"POST /v1/invitations":                    {"posting_id": p, "filter": J{}, "stage": "interview", "reply_by": s.Now().Add(time.Hour)},
		"POST /v1/templates":                      stacktest.With(text, J{"name": "A"}),
		"PUT /v1/templates/{id}":                  text,
		"POST /v1/postings/{id}/slots":            {"stage": "interview"},
		"PATCH /v1/postings/{id}/slots/{slot}":    {"minutes": 5},
		"PUT /v1/postings/{id}/slack":             {"url": "http://127.0.0.1:1/"},
		"PUT /v1/applicants/{id}/booking":         {"slot_id": slot},
		"PUT /v1/webhooks/{id}/events":            {"events": []string{}},
		"PUT /v1/applicants/{id}/hold":            {"reason": "x", "until": s.Now().Add(time.Hour)},
		"PATCH /v1/members/{id}":                  {"name": "x"},
		"PATCH /v1/applicants/{id}/notes/{note}":  {"text": "x"},
		"POST /v1/applicants/{id}/files":          {"upload": s.Upload(p, application.Attachment, "a.txt", []byte("x"))},
		"PUT /v1/applicants/{id}/reviews/{stage}": {"recused": true},
		"PATCH /v1/applicants/{id}/files/{file}":  {"audience": "team"},
		"POST /v1/registrations":                  {"posting_id": p, "applicants": stacktest.People(5, 1)},
		"POST /v1/moves":                          {"posting_id": p, "ids": []string{id}, "to_stage": "hired"},
		"POST /v1/imports":                        {"posting_id": p, "upload": sheet()},
		"POST /v1/exports":                        {"posting_id": p, "format": "csv"},
		"POST /v1/taggings":                       {"posting_id": p, "filter": J{}, "add": []string{"x"}},
		"POST /v1/deletions":                      {"posting_id": p, "filter": J{}},
		"POST /v1/applicants/{id}/notes":          {"text": "x"},
		"PATCH /v1/applicants/{id}":               {"name": "x"},
		"PATCH /v1/postings/{id}":                 {"title": "x"},
		"PATCH /v1/company":                       {"name": "x"},
		"PATCH /v1/company/brand":                 {"colour": "#123"},
		"POST /v1/postings":                       {"title": "x"},
		"POST /v1/members":                        {"email": stacktest.Admin, "role": "admin"},
		"POST /v1/postings/{id}/views":            {"name": "x", "query": ""},
		"PUT /v1/applicants/{id}/told-position":   {"position": "x"},
		"POST /v1/transfers":                      {"posting_id": p, "filter": J{}, "to_posting": to},
		"POST /v1/applicants/{id}/offers":         {},
		"PATCH /v1/offers/{id}":                   {},
		"POST /v1/offers/{id}/approve":            {"version": 1},
		"PATCH /v1/postings/{id}/notices":         {"templates": J{}},
		"PUT /v1/report/subscription":             {"weekly": true},
		"POST /v1/applicants/{id}/conversation":   {"body": "x"},
		"POST /v1/applicants/{id}/interviews":     stacktest.With(stacktest.Interview(), J{"starts_at": s.NextMonday(10)}),
		"POST /v1/unmatched-mail/{id}/place":      {"applicant_id": id},
		"PUT /v1/members/{id}/calendar":           {"url": "http://127.0.0.1:1/"},
		"POST /v1/keys":                           {},
		"POST /v1/webhooks":                       {"url": "http://127.0.0.1:1/"},
	}
	s.Settle()
	ids["webhooks"] = s.Create("POST /v1/webhooks", J{"url": "http://127.0.0.1:1/secret"})
	revisions := func() map[string]string {
		s.Settle()
		ours := map[string]string{}
		for _, item := range s.Items() {
			if key := item.Key(); key.Tenant() == s.ID || key.Sort == s.ID {
				ours[key.Partition+key.Sort] = item.Text("rev")
			}
		}
		return ours
	}
	before, other := revisions(), s.NewCompany("Other")
	other.Client.OnBehalfOf = access.MemberID(other.ID, stacktest.Admin)
	forged := other
	forged.Client.Key = strings.Replace(other.Client.Key, other.ID, s.ID, 1)

	routes := keyedRoutes(s)
	equal(t, "routes are listed", len(routes) > 30, true)
	for _, route := range routes {
		theirs := ids[strings.Split(route, "/")[2]]
		if strings.Contains(route, "{id}") && theirs == "" {
			t.Fatalf("%s: give this test one of those", route)
		}
		filled := strings.NewReplacer("{id}", theirs, "{version}", "1", "{stage}", "hired", "{note}", note,
			"{slot}", slot, "{view}", "x", "{ask}", "x", "{other}", id, "{file}", "resume", "{member}", reviewers[0].MemberID).
			Replace(route)
		var body any
		if bodies[route] != nil {
			body = bodies[route]
		}
		forged.Refused(http.StatusUnauthorized, filled, body)
		stacktest.Company{T: t, Client: client.Client{URL: s.URL}}.Refused(http.StatusUnauthorized, filled, body)
		if strings.Contains(route, "{id}") || bodies[route]["posting_id"] != nil {
			other.Refused(http.StatusNotFound, filled, body)
			continue
		}
		var answer json.RawMessage
		other.Do("PUT /v1/company/sign-on", bodies["PUT /v1/company/sign-on"], nil)
		other.Do(filled, body, map[bool]any{false: &answer}[strings.HasPrefix(route, "DELETE ")]) // so a new route that needs a body fails here
		if text := strings.ToLower(
			string(answer),
		); strings.Contains(text, s.ID) ||
			strings.Contains(strings.ReplaceAll(text, `"secret":`, ""), "secret") {
			t.Errorf("%s shows %s", route, answer)
		}
	}
	other.Refused(http.StatusNotFound, "GET /v1/applicants?posting_id="+p, nil)
	other.Refused(http.StatusNotFound, "POST /v1/uploads", J{"posting_id": p, "kind": "import", "filename": "a.csv", "size": 1})
	other.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/moves",
		J{"posting_id": other.NewPosting(), "ids": []string{id}, "to_stage": "hired"},
	)
	other.Refused(http.StatusNotFound, "POST /v1/deletions", J{"preview": ids["deletions"]})
	other.Refused(http.StatusUnprocessableEntity, "POST /v1/deletions", J{"posting_id": other.NewPosting(), "filter": J{"posting_id": p}})
	other.Refused(http.StatusNotFound, "POST /v1/transfers", J{"posting_id": other.NewPosting(), "filter": J{}, "to_posting": p})
	equal(t, "their search", len(other.Find("q", "secret")), 0)
	equal(t, "our items", revisions(), before)
}

func TestKeysAreStoredHashedHaveRolesAndCanBeRevoked(t *testing.T) {
	s, p := setup(t)
	var created struct {
		ID     string
		APIKey string `json:"api_key"`
	}
	s.Do("POST /v1/keys", J{"name": "reports", "role": "recruiter"}, &created)
	equal(t, "traces", s.Traces(created.APIKey[len(created.APIKey)-26:]), nil)
	recruiter := s.Company
	recruiter.Client.Key = created.APIKey
	recruiter.Posting(p)
	recruiter.Refused(http.StatusForbidden, "POST /v1/keys", J{})
	recruiter.Refused(http.StatusForbidden, "PATCH /v1/postings/"+p, J{"retention_days": 1})
	s.Do("DELETE /v1/keys/"+created.ID, nil, nil)
	recruiter.Refused(http.StatusUnauthorized, "GET /v1/postings", nil)
}

func TestCompanyKeepsAtLeastOneAdmin(t *testing.T) {
	s, _ := setup(t)
	first := "DELETE /v1/members/" + access.MemberID(s.ID, stacktest.Admin)
	s.Refused(http.StatusConflict, first, nil)
	s.Refused(http.StatusConflict, "POST /v1/members", J{"email": stacktest.Admin, "role": "recruiter"})
	s.Do("POST /v1/members", J{"email": "next@example.com", "role": "admin"}, nil)
	s.Do(first, nil, nil)
}
