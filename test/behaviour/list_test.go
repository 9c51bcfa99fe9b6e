package behaviour

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

func namesOf(found []staff.Summary) string {
	return strings.Join(api.Map(found, func(s staff.Summary) string { return s.Name }), ", ")
}

func TestListSortsEitherWayAndCountsEachStage(t *testing.T) {
	s, p := setup(t)
	var ids []string
	for n, name := range []string{"나래", "émile", "가영", "Zoe", "까미"} {
		s.Advance(time.Second)
		ids = append(ids, s.Apply(p, n, J{"name": name}))
	}
	for _, id := range []string{ids[2], ids[0]} {
		s.Advance(time.Second)
		s.Do("PATCH /v1/applicants/"+id, J{"stage": "offer"}, nil)
	}
	for sort, want := range map[string]string{
		"": "까미, Zoe, 가영, émile, 나래", "applied_at": "나래, émile, 가영, Zoe, 까미", "name": "émile, Zoe, 가영, 까미, 나래", "-name": "나래, 까미, 가영, Zoe, émile",
		"-stage_changed_at": "나래, 가영, 까미, Zoe, émile",
	} {
		equal(t, sort, namesOf(s.Find("sort", sort, "limit", "2")), want)
	}
	page := s.Page("posting_id", p, "stage", "offer", "q", "example.com", "limit", "1")
	equal(t, "counts", []any{len(page.Items), page.Total, page.Stages, page.PreviousCursor},
		[]any{1, 2, map[string]int{"applied": 3, "screening": 0, "interview": 0, "offer": 2, "hired": 0, "rejected": 0}, ""})
	equal(t, "counts that follow a search", s.Page("q", "가영", "stage", "applied").Stages, map[string]int{"offer": 1})
	equal(t, "errors", locations(s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?sort=salary", nil)), []string{"query.sort"})
	s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?sort=name&cursor="+page.NextCursor, nil)
}

func TestPageThatHasEmptiedLeadsBackToThoseWhoAreLeft(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 6)
	for _, sort := range []string{"", "applied_at", "-applied_at"} {
		for _, id := range ids {
			s.Do("PATCH /v1/applicants/"+id, J{"stage": "applied"}, nil)
		}
		page := func(cursor string) staff.ListSummary {
			return s.Page("stage", "applied", "sort", sort, "limit", "2", "cursor", cursor)
		}
		first := page("")
		middle := page(first.NextCursor)
		for _, gone := range slices.Concat(first.Items, page(middle.NextCursor).Items) {
			s.Do("PATCH /v1/applicants/"+gone.ID, J{"stage": "offer"}, nil)
		}
		equal(t, "from after the end", idsOf(page(page(middle.NextCursor).PreviousCursor).Items), idsOf(middle.Items))
		equal(t, "from before the start", idsOf(page(page(middle.PreviousCursor).NextCursor).Items), idsOf(middle.Items))
	}
}

func TestDatesAreDaysInTheCompanysZoneAndIncludeBothEnds(t *testing.T) {
	s, p := setup(t)
	file := "name,email,applied at\nA,a@example.com,2026-03-01 23:59\nB,b@example.com,2026-03-02 00:00\nC,c@example.com,2026-03-03 23:59\nD,d@example.com,2026-03-04 00:00\n"
	s.Do("POST /v1/imports", J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte(file))}, nil)
	s.Settle()
	equal(t, "days", namesOf(s.Find("applied_from", "2026-03-02", "applied_to", "2026-03-03")), "C, B")
	equal(t, "times", namesOf(s.Find("applied_from", "2026-03-01T15:00:00Z", "applied_to", "2026-03-04T00:00:00+09:00")), "D, C, B")
	equal(
		t,
		"errors",
		locations(s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?applied_from=3/2/2026&applied_to=2026-02-30", nil)),
		[]string{"query.applied_from", "query.applied_to"},
	)
}

func TestTagsAreFreeWordsThatFilterAndAreSuggested(t *testing.T) {
	s, p := setup(t)
	ids := s.Register(p, 0, 3)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"tags": []string{" Go ", "go", "", "내부  추천"}}, nil)
	s.Do("PATCH /v1/applicants/"+ids[1], J{"tags": []string{"Go"}}, nil)
	s.Do("PATCH /v1/applicants/"+ids[2], J{"tags": []string{"GO"}}, nil)
	s.Do("PATCH /v1/applicants/"+ids[0], J{"name": "Renamed"}, nil)
	equal(t, "tags", s.Applicant(ids[0]).Tags, []string{"Go", "내부 추천"})
	equal(t, "filters", []int{len(s.Find("tag", "go")), len(s.Find("tag", "go", "tag", "내부 추천")), len(s.Find("tag", "g"))}, []int{3, 1, 0})
	var tags api.List[list.Tag]
	s.Do("GET /v1/tags?posting_id="+p, nil, &tags)
	equal(t, "in use", tags.Items, []list.Tag{{Name: "Go", Count: 3}, {Name: "내부 추천", Count: 1}})

	s.Refused(http.StatusConflict, "PATCH /v1/applicants/"+ids[1], J{"tags": []string{}, "version": 1})
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/applicants/"+ids[1], J{"tags": []string{strings.Repeat("x", 41)}})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"tags": nil}, nil)
	equal(t, "cleared", s.Applicant(ids[1]).Tags, nil)
}

func TestListShowsTheAnswersThatAreAskedFor(t *testing.T) {
	s, p := setup(t, J{"questions": []J{{"id": "city", "label": "City", "type": "text"}, {"id": "why", "label": "Why", "type": "text"}}})
	s.Apply(p, 0, J{"answers": J{"city": "Busan", "why": "Because"}})
	equal(t, "columns", s.Find("posting_id", p, "column", "city")[0].Columns, api.Answers{"city": {Values: []string{"Busan"}}})
}

func TestListsAreRightWithIndexingStoppedAndTwentyThousandChangesWaiting(t *testing.T) {
	stacktest.Slow(t)
	s, p := setup(t)
	s.Break(local.StreamFault, local.IndexFault)
	// They applied in no order, so indexing splits blocks in the middle too.
	plant := func(first, count int) []string {
		return s.Plant(p, first, count, func(n int, a *application.Applicant) {
			a.AppliedAt = a.AppliedAt.Add(-time.Duration(n*7919%20_011) * time.Hour)
			if a.ID = ident.New(a.AppliedAt); n%7000 == 1 {
				a.Stage = "offer"
			}
		})
	}
	ids := plant(0, 20_000)
	check := func(when string, total int) {
		t.Helper()
		rare := s.Page("posting_id", p, "stage", "offer")
		equal(
			t,
			when,
			[]any{sorted(idsOf(rare.Items)...), rare.Total, rare.Stages["applied"], rare.NextCursor},
			[]any{sorted(ids[1], ids[7001], ids[14_001]), 3, total - 3, ""},
		)
		equal(t, when, idsOf(s.Page("sort", "applied_at").Items), sorted(ids...)[:50])
	}
	check("not indexed", 20_000)
	s.Pass(20 * time.Minute)
	equal(t, "waiting", s.Waiting(), 20_000)
	if !regexp.MustCompile(`"CatalogLag":1[2-9]\d\d,`).MatchString(s.Logs()) {
		t.Error("the operator was not told of the lag")
	}

	s.Break(local.StreamFault)
	for range 2 {
		s.Eventually("indexing", func() bool { s.Pass(time.Minute); return s.Waiting() == 0 })
		check("indexed", len(ids))
		ids = append(ids, plant(len(ids), 300)...)
	}
	check("both", len(ids))
}
