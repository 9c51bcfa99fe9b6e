package behaviour

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/search/views"
	"jiwon/internal/local/stacktest"
)

func initials(found []staff.Summary) string { return strings.ReplaceAll(namesOf(found), ", ", "") }

func TestListFiltersAndSortsByStaffFieldsAndAnswers(t *testing.T) {
	s, p := setup(t, testFields, J{"questions": []J{
		{"id": "toeic", "label": "TOEIC", "type": "number"}, {"id": "graduates", "label": "Graduates", "type": "date"},
		{"id": "role", "label": "Role", "type": "choice", "options": []string{"Web", "Data", "Design"}},
		{"id": "why", "label": "Why", "type": "text"},
	}})
	for n, person := range []struct{ answers, fields J }{
		{J{"toeic": 800, "graduates": "2027-02-28", "role": "Data"}, J{"test": 9, "memo": "b", "band": "High"}},
		{J{"toeic": 990, "graduates": "2026-08-01", "role": "Web"}, J{"test": 10.5, "memo": "A", "band": "Low"}},
		{J{"toeic": 95, "graduates": "2027-03-01", "role": "Web"}, J{"test": -1}},
		{J{"toeic": 900, "graduates": "2027-01-01", "role": "Design"}, J{"test": 0}},
		{J{}, J{}},
	} {
		fill(s, s.Apply(p, n, J{"name": string(rune('A' + n)), "answers": person.answers}), person.fields)
		s.Pass(time.Second)
	}
	for query, want := range map[string]string{
		"where=toeic>=800&where=graduates<=2027-02&where=role=Web&where=role=Data&sort=-field:test": "BA",
		"sort=field:test": "CDABE", "sort=-field:test": "BADCE", "sort=field:memo": "BACDE", "sort=-field:memo": "ABCDE",
		"sort=field:role": "BCADE", "sort=-field:band": "ABCDE", "sort=field:graduates": "BDACE",
		"sort=name&where=test=": "E", "sort=name&where=test!=": "ABCD", "sort=name&where=role!=Web": "ADE", "where=memo=a": "B",
		"sort=name&where=test<=0": "CD", "where=graduates=2027.2": "A", "sort=name&where=graduates>=2027-02-28": "AC",
		"sort=-field:test&top=2": "BA", "sort=field:toeic&top=2": "CA",
	} {
		parameters := []string{"posting_id", p}
		for pair := range strings.SplitSeq(query, "&") {
			parameters = append(parameters, strings.SplitN(pair, "=", 2)...)
		}
		equal(t, query, initials(s.Find(parameters...)), want)
		paged := ""
		for page := s.Page(append(parameters, "limit", "1")...); ; page = s.Page(append(parameters, "limit", "1", "cursor", page.NextCursor)...) {
			if paged += initials(page.Items); page.NextCursor == "" {
				break
			}
		}
		equal(t, query+", a page each", paged, want)
	}
	for _, bad := range []string{"toeic>800", "toeic>=high", "why=x", "none=1", "role=Wbe", "role>=Web", "test>=", "graduates<=soon"} {
		problem := s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?posting_id="+p+"&where="+url.QueryEscape(bad), nil)
		equal(t, bad, locations(problem), []string{"query.where"})
	}
	s.Create("POST /v1/taggings", J{
		"posting_id": p, "filter": J{"where": []string{"toeic>=800"}, "top": 1, "sort": "-field:test"}, "add": []string{"best"},
	})
	s.Settle()
	equal(t, "a selection", initials(s.Find("tag", "best")), "B")
}

func TestPastedPeopleAreFoundOrListed(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 4)
	pasted := "Email\r\n" + strings.ToUpper(stacktest.Email(0)) + " \r\n" +
		strings.ToLower(s.Applicant(ids[1]).Code) + ", nobody@example.com\n"
	page := s.Page("posting_id", p, "people", pasted)
	equal(t, "found", sorted(idsOf(page.Items)...), sorted(ids[:2]...))
	equal(t, "not found", *page.NotFound, []string{"Email", "nobody@example.com"})
	equal(t, "a blank list", s.Page("people", " ,").Total, 0)

	s.Do("PATCH /v1/postings/"+p, J{"blind": true}, nil)
	equal(t, "what a blind reviewer learns", len(*s.NewReviewers(p, "Rae")[0].Page("people", pasted).NotFound), 4)
}

func TestViewIsSavedForRecruitersAndNamesNobody(t *testing.T) {
	s, p := setup(t)
	route := " /v1/postings/" + p + "/views"
	id := s.Create("POST"+route, J{"name": "Best", "query": "?sort=-score&posting_id=x&stage=applied"})
	var saved api.List[views.View]
	s.Do("GET"+route, nil, &saved)
	equal(t, "saved", saved.Items, []views.View{{ID: id, Name: "Best", Query: "sort=-score&stage=applied"}})
	for _, bad := range []J{{"name": "best", "query": ""}, {"name": "A", "query": "q=Ada"}, {"name": "A", "query": "stgae=offer"}} {
		s.Refused(http.StatusUnprocessableEntity, "POST"+route, bad)
	}
	s.AuditIsClean()
	s.Do("DELETE"+route+"/"+id, nil, nil)
	s.Refused(http.StatusNotFound, "DELETE"+route+"/"+id, nil)
}

func TestTopSaysWhomCalibrationWouldSwap(t *testing.T) {
	s, p := setup(t)
	team, ids := s.NewReviewers(p, "Harsh", "Kind"), s.Register(p, 0, 8)
	for _, id := range ids[:6] {
		team[0].Score(id, 1)
		team[1].Score(id, 3)
	}
	unlucky, lucky := ids[6], ids[7]
	team[0].Score(unlucky, 3)
	team[1].Score(lucky, 4)
	var c staff.Calibration
	s.Do("GET /v1/postings/"+p+"/calibration?stage=applied", nil, &c)
	for _, r := range c.Items {
		equal(t, "an offset", r.Offset, map[string]float64{team[0].MemberID: -.75, team[1].MemberID: .75}[r.MemberID])
	}
	plain, adjusted := s.Page("posting_id", p, "top", "1"), s.Page("posting_id", p, "top", "1", "sort", "-adjusted_score")
	equal(t, "the plain top", []any{idsOf(plain.Items), *plain.Items[0].AdjustedScore}, []any{[]string{lucky}, 3.25})
	equal(t, "the adjusted top", []any{idsOf(adjusted.Items), *adjusted.Items[0].AdjustedScore}, []any{[]string{unlucky}, 3.75})
	equal(t, "the swap", [][]string{plain.Swap.In, plain.Swap.Out, adjusted.Swap.In}, [][]string{{unlucky}, {lucky}, {unlucky}})
	equal(t, "under a filter", *s.Find("q", s.Applicant(lucky).Code)[0].AdjustedScore, 3.25)
	var preview staff.Started
	s.Do("POST /v1/taggings", J{"posting_id": p, "filter": J{"top": 1}, "add": []string{"A"}, "dry_run": true}, &preview)
	equal(t, "a selection's", preview.Swapped, 1)

	seen := team[0].Page("posting_id", p, "sort", "-adjusted_score")
	equal(t, "a reviewer gets none", slices.ContainsFunc(seen.Items, func(a staff.Summary) bool { return a.AdjustedScore != nil }), false)
}
