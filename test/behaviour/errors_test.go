package behaviour

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// raw sends a body as it is, and returns the status and the answer.
func raw(s *stacktest.Stack, route, contentType, body string) (int, string) {
	s.T.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.URL+path, strings.NewReader(body))
	s.Must(err)
	request.Header = http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + s.Client.Key}}
	response, err := http.DefaultClient.Do(request)
	s.Must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	s.Must(err)
	return response.StatusCode, string(answer)
}

func TestErrorListsAHundredFieldsAndSaysHowManyMore(t *testing.T) {
	s, p := setup(t)
	unknown := J{}
	for n := range 50_000 {
		unknown[fmt.Sprint("q", n)] = "x"
	}
	for what, fields := range map[string]J{"answers": {"answers": unknown}, "fields": unknown} {
		body, err := json.Marshal(stacktest.Application(p, 0, fields))
		s.Must(err)
		status, answer := raw(s, "POST /v1/applications", "application/json", string(body))
		var problem struct {
			Detail string
			Errors []J
			More   int `json:"more_errors"`
		}
		s.Must(json.Unmarshal([]byte(answer), &problem))
		equal(t, "unknown "+what, []int{status, len(problem.Errors), problem.More}, []int{http.StatusUnprocessableEntity, 100, 49_900})
		contains(t, problem.Detail, "49900 more")
	}
	refused := s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/applications",
		stacktest.Application(p, 0, J{"answers": J{strings.Repeat("<", 100_000): "x"}}),
	)
	equal(t, "a long name is cut", len(refused.Error()) < 1000, true)
}

func TestBodyMayBeOneMebibyteAndNoMore(t *testing.T) {
	s, _ := setup(t)
	const body = `{"title": "A"}`
	for extra, want := range []int{http.StatusCreated, http.StatusRequestEntityTooLarge} {
		status, _ := raw(s, "POST /v1/postings", "application/json", body+strings.Repeat(" ", 1<<20+extra-len(body)))
		equal(t, fmt.Sprint("1 MiB and ", extra), status, want)
	}
}

func TestLinkWithoutASchemeIsReadAsHTTPS(t *testing.T) {
	s, p := setup(t, J{"questions": []J{{"id": "site", "label": "Site", "type": "url"}}})
	for typed, want := range map[string]string{
		"www.linkedin.com/in/jo-example": "https://www.linkedin.com/in/jo-example", "github.com/jo?tab=a@b": "https://github.com/jo?tab=a@b",
		"example.com:8443": "https://example.com:8443", "포트폴리오.한국": "https://포트폴리오.한국", "http://example.com": "http://example.com",
	} {
		equal(t, typed, s.Applicant(s.Apply(p, 0, J{"answers": J{"site": typed}})).Answers["site"].Values, []string{want})
	}
	for _, typed := range []string{
		"none", "n/a", "jo@example.com", "mailto:jo@example.com", "javascript:alert(1)",
		"see my cv. thanks", "3.5", "htp://example.com", "portfolio.pdf",
	} {
		s.Refused(http.StatusUnprocessableEntity, "POST /v1/applications", stacktest.Application(p, 0, J{"answers": J{"site": typed}}))
	}
}

func TestErrorInAListNamesTheValue(t *testing.T) {
	s, _ := setup(t)
	refused := s.Refused(http.StatusUnprocessableEntity, "POST /v1/postings", J{
		"title": "A", "followers": []string{"a@example.com", "b@example,com", "c@example.com"},
		"questions": []J{{"label": "Level", "type": "choice", "options": []string{"Junior", "Senior", "Junior"}}},
	})
	contains(t, refused.Error(), "“b@example,com” is not an email address")
	contains(t, refused.Error(), "“Junior” is given twice")
}

func TestWrongCursorMethodOrContentTypeNamesItsCause(t *testing.T) {
	s, p := setup(t)
	for _, c := range []struct {
		route, contentType, body string
		status                   int
		says                     string
	}{
		{"GET /v1/applicants?cursor=abc", "", "", http.StatusUnprocessableEntity, "next_cursor"},
		{"PUT /v1/postings/" + p, "application/json", "{}", http.StatusNotFound, "This route takes GET, PATCH, DELETE, not PUT."},
		{"GET /v1/applications", "", "", http.StatusNotFound, "This route takes POST, not GET."},
		{"GET /v1/applicant", "", "", http.StatusNotFound, "/v1/openapi.json"},
		{"POST /v1/postings", "text/plain", `{"title": "A"}`, http.StatusUnsupportedMediaType, "Content-Type: application/json"},
		{"POST /v1/postings", "application/x-www-form-urlencoded", "title=A", http.StatusUnprocessableEntity, "The body is not JSON"},
	} {
		status, answer := raw(s, c.route, c.contentType, c.body)
		equal(t, c.route, status, c.status)
		contains(t, answer, c.says)
	}
}

func TestErrorsAndTheirFieldsHaveCodes(t *testing.T) {
	s, p := setup(t)
	codes := func(status int, route string, body any) []string {
		problem := s.Refused(status, route, body)
		return append([]string{problem.Code}, api.Map(problem.Errors, func(f api.FieldProblem) string { return f.Code })...)
	}
	equal(
		t,
		"fields",
		codes(http.StatusUnprocessableEntity, apply, stacktest.Application(p, 0, J{"name": "", "phone": "1"})),
		[]string{"invalid_fields", "required", "bad_phone"},
	)
	equal(t, "a shape", codes(http.StatusUnprocessableEntity, apply, J{"name": 1}), []string{"invalid_fields", "malformed"})
	equal(t, "a record", codes(http.StatusNotFound, "GET /v1/applicants/nobody", nil), []string{"applicant_not_found"})
	s.Break(local.CommitFault)
	equal(t, "a fault", codes(http.StatusServiceUnavailable, apply, stacktest.Application(p, 0)), []string{"unavailable"})
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	equal(t, "a conflict", codes(http.StatusConflict, apply, stacktest.Application(p, 0)), []string{"posting_closed"})
}
