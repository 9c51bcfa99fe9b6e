package behaviour

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/local/stacktest"
)

var testFields = J{"staff_fields": []J{
	{"id": "test", "label": "Test", "type": "number", "audience": "team"}, {"id": "link", "label": "Test link", "type": "url"},
	{"id": "band", "label": "Band", "type": "choice", "options": []string{"Low", "High"}}, {"id": "start", "label": "Start", "type": "date"},
	{"id": "memo", "label": "Memo", "type": "text", "audience": "team"},
}}

func fill(s *stacktest.Stack, id string, values J) {
	s.T.Helper()
	s.Do("PATCH /v1/applicants/"+id, J{"staff_fields": values}, nil)
}

func fieldsOf(c stacktest.Company, id string) J {
	var a struct {
		StaffFields J `json:"staff_fields"`
	}
	c.Do("GET /v1/applicants/"+id, nil, &a)
	return a.StaffFields
}

func TestStaffFieldsAreCheckedAndKeepTheirHistory(t *testing.T) {
	s, p := setup(t, testFields)
	id := s.Apply(p, 0)
	fill(s, id, J{"test": "1,200", "link": "example.com/t/1", "start": "2027. 3. 2."})
	fill(s, id, J{"test": -7.5, "start": nil})
	equal(t, "the values", fieldsOf(s.Company, id), J{"test": -7.5, "link": "https://example.com/t/1"})
	history := s.History(id)
	equal(t, "the last change", fmt.Sprint(history[len(history)-1].Changes),
		"[{staff_fields.start 2027-03-02 } {staff_fields.test 1200 -7.5}]")

	bad := J{"staff_fields": J{"test": "high", "band": "Top", "none": "x", "memo": strings.Repeat("가", 201), "start": "2027-01-01"}}
	equal(t, "bad values", locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/applicants/"+id, bad)),
		[]string{"body.staff_fields.band", "body.staff_fields.memo", "body.staff_fields.none", "body.staff_fields.test"})
	for location, edit := range map[string]J{
		"body.staff_fields[0].type":  {"staff_fields": []J{{"id": "test", "label": "Test", "type": "text"}}},
		"body.staff_fields[1].label": {"staff_fields": []J{{"label": "A", "type": "text"}, {"label": "a", "type": "text"}}},
		"body.staff_fields":          {"questions": []J{{"id": "test", "label": "Test", "type": "text"}}},
	} {
		equal(t, "a bad edit", locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, edit)), []string{location})
	}
	equal(t, "a copy", s.Posting(s.Create("POST /v1/postings/"+p+"/copy", nil)).StaffFields, s.Posting(p).StaffFields)

	s.Do("PATCH /v1/postings/"+p, J{"staff_fields": []J{}}, nil)
	equal(t, "the values of removed fields", len(fieldsOf(s.Company, id)), 2)
	s.AuditIsClean()
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Certified()
	equal(t, "what erasure leaves", s.Traces("example.com/t/1"), nil)
}

func TestStaffFieldsAreForRecruitersUnlessShared(t *testing.T) {
	s, p := setup(t, testFields, J{"questions": []J{{"id": "pay", "label": "Pay", "type": "number", "audience": "recruiters"}}})
	rae, me := s.NewReviewers(p, "Rae")[0], s.ApplyAs(p, 0, J{"answers": J{"pay": 7391}})
	id := me.ApplicantID
	fill(s, id, J{"test": 90, "band": "High", "memo": "plover"})
	count := func(parameters ...string) int { return len(rae.Find(append(parameters, "posting_id", p)...)) }
	equal(t, "a reviewer's", fieldsOf(rae.Company, id), J{"test": 90.0, "memo": "plover"})
	equal(t, "their filters", []int{
		count("where", "test>=1"), count("where", "band=High"), count("where", "band!="), count("where", "pay>=1"),
	},
		[]int{1, 0, 0, 0})
	equal(t, "their history", rae.History(id)[1].Fields, []string{"staff_fields.memo", "staff_fields.test"})
	equal(t, "their columns", len(rae.Find("posting_id", p, "column", "band")[0].Columns), 0)
	var own any
	me.Do(me.Route("GET"), nil, &own)
	equal(t, "the applicant's own", among(fmt.Sprint(own), "plover", "High", "Band"), nil)

	s.Do("PATCH /v1/postings/"+p, J{"blind": true}, nil)
	equal(t, "a blind reviewer's", []any{fieldsOf(rae.Company, id), count("where", "memo=plover")}, []any{J{"test": 90.0}, 0})
	var shared staff.Posting
	s.Do("PATCH /v1/postings/"+p, J{"staff_fields": []J{
		{"id": "band", "label": "Band", "type": "choice", "options": []string{"High"}, "audience": "team"},
	}}, &shared)
	equal(t, "sharing warns", shared.Warnings[0].Code, "values_revealed")
	equal(t, "a removed field is no longer shared", fieldsOf(rae.Company, id), J{"band": "High"})
}

func TestMessageQuotesEachOnesOwnValueAndSkipsWhoeverLacksIt(t *testing.T) {
	s, p := setup(t, testFields)
	ids := s.Register(p, 0, 3)
	fill(s, ids[0], J{"link": "https://example.com/t/0"})
	fill(s, ids[1], J{"link": "https://example.com/t/1"})
	text := J{"posting_id": p, "filter": J{}, "subject": "Your test", "body": "{{number}}: {{field.link}}"}
	var preview staff.Message
	s.Do("POST /v1/messages", stacktest.With(text, J{"dry_run": true}), &preview)
	equal(t, "the preview skips", reasons(preview), map[string]string{ids[2]: "no_value"})

	fill(s, ids[1], J{"link": nil})
	sent := s.Message(s.Create("POST /v1/messages", J{"preview": preview.ID}))
	equal(t, "skipped", reasons(sent), map[string]string{ids[1]: "no_value", ids[2]: "no_value"})
	equal(t, "mails", len(s.Sent("mail")), 1)
	contains(t, s.Sent("mail")[0].Body, s.Applicant(ids[0]).Code+": https://example.com/t/0")
	typo := J{"posting_id": p, "filter": J{}, "subject": "A", "body": "{{field.lnik}}"}
	equal(t, "a typo", locations(s.Refused(http.StatusUnprocessableEntity, "POST /v1/messages", typo)), []string{"body.body"})

	s.Do("PATCH /v1/company", J{"templates": J{"offer": J{"subject": "Offer", "body": "From {{field.start}}"}}}, nil)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "offer", "notify": true}, nil)
	s.Settle()
	equal(t, "a notice without its value", []any{len(s.Sent("mail")), untold(s)}, []any{1, ids[:1]})
}
