package behaviour

import (
	"image/jpeg"
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/local/stacktest"
)

func TestPostingIsOnNoPublicRouteUntilItOpens(t *testing.T) {
	s, open := setup(t)
	draft, timed := s.NewPosting(
		J{"title": "Unpublished", "status": "draft"},
		whyAndWork,
	), s.NewPosting(
		J{"title": "Unpublished", "opens_at": time.Now().Add(time.Hour)},
	)
	public, home := stacktest.Self{Company: s.Company}.Showing(""), "/careers/"+s.ID
	for _, id := range []string{draft, timed} {
		for _, path := range []string{"/v1/boards/" + s.ID, home, home + "/sitemap.xml", home + "/" + id + "/received", home + "/" + id} {
			page := fetch(s, path)
			equal(t, path+" names it", strings.Contains(page, "Unpublished") || !strings.Contains(path, id) && strings.Contains(page, id), false)
		}
		public.Refused(http.StatusNotFound, "POST /v1/applications", stacktest.Application(id, 0))
		for _, kind := range []string{"resume", "attachment"} {
			public.Refused(http.StatusNotFound, "POST /v1/uploads", J{"posting_id": id, "kind": kind, "filename": "a.pdf", "size": 1})
		}
		equal(
			t,
			"for staff",
			s.Refused(http.StatusConflict, "POST /v1/registrations", J{"posting_id": id, "applicants": stacktest.People(0, 1)}).Code,
			"posting_not_open",
		)
	}
	contains(t, fetch(s, home+"/sitemap.xml"), "<loc>"+s.URL+home+"/"+open+"</loc>")
	s.Refused(http.StatusConflict, "DELETE /v1/postings/"+timed, nil)

	s.Pass(2 * time.Hour)
	s.Apply(timed, 0)
	s.Do("PATCH /v1/postings/"+draft, J{"status": "open"}, nil)
	s.Apply(draft, 0, why("Because"))
	equal(t, "on the board", strings.Count(fetch(s, "/v1/boards/"+s.ID), "Unpublished"), 2)
}

func TestCopyIsADraftWithoutDatesOrApplicants(t *testing.T) {
	s, p := setup(t, fullForm, J{
		"description":     "# Hi",
		"team":            "Data",
		"remote":          true,
		"employment_type": "contract",
		"fields":          J{"photo": "off"},
		"closes_at":       time.Now().Add(time.Hour),
		"blind":           true,
		"scorecards":      J{"applied": J{"criteria": []J{{"label": "Skill"}}}},
	})
	s.NewReviewers(p, "Rae")
	s.Register(p, 0, 1)
	var made staff.Posting
	s.Keyed("k").Do("POST /v1/postings/"+p+"/copy", nil, &made)
	equal(t, "a repeat", s.Keyed("k").Create("POST /v1/postings/"+p+"/copy", nil), made.ID)
	s.Settle()
	want := s.Posting(p)
	want.ID, want.Version, want.CreatedAt = made.ID, 1, made.CreatedAt
	want.Status, want.Accepting, want.ClosesAt, want.ApplicantCount = "draft", false, time.Time{}, 0
	want.Stages[0].ApplicantCount = 0
	equal(t, "the copy", s.Posting(made.ID), want)
	equal(t, "a copy with a change", s.Posting(s.Create("POST /v1/postings/"+p+"/copy", J{"title": "Next"})).Title, "Next")
	equal(
		t,
		"sifted",
		[]int{
			strings.Count(fetch(s, "/v1/boards/"+s.ID+"?team=Data&employment_type=contract"), `"title"`),
			strings.Count(fetch(s, "/v1/boards/"+s.ID+"?team=Sales"), `"title"`),
		},
		[]int{1, 0},
	)
}

func TestLogoIsDecodedAndWrittenAgain(t *testing.T) {
	s, _ := setup(t)
	set := func(name string, data []byte) (b staff.Brand) {
		s.Do("PATCH /v1/company/brand", J{"logo": s.Upload("", application.Logo, name, data)}, nil)
		s.AuditIsClean()
		s.Do("GET /v1/company/brand", nil, &b)
		return b
	}
	const script = "<script>alert(1)</script>"
	equal(t, "a picture with a script after it", set("a.png", append(sample.Logo(), script...)).Logo.Status, application.Ready)
	shown := fetch(s, "/careers/"+s.ID+"/logo.jpg")
	_, err := jpeg.Decode(strings.NewReader(shown))
	equal(t, "what is served", []any{err, s.Traces(script)}, []any{nil, []string(nil)})

	equal(t, "an SVG", set("a.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg">`+script+`</svg>`)).Logo.Status, application.Rejected)
	equal(t, "the old one stays", fetch(s, "/careers/"+s.ID+"/logo.jpg") == shown, true)
	set("b.jpg", sample.Photo(50, 50))
	equal(t, "replaced", []any{fetch(s, "/careers/"+s.ID+"/logo.jpg") == shown, len(s.Objects(brand.Folder))}, []any{false, 2})

	s.NewMember("Ren", "recruiter").Refused(http.StatusForbidden, "POST /v1/uploads", J{"kind": "logo", "filename": "a.png", "size": 1})
	other := s.NewCompany("Other")
	bad := J{"logo": other.Upload("", application.Logo, "a.png", sample.Logo()), "colour": "red;}body{"}
	equal(
		t,
		"refused",
		locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/company/brand", bad)),
		[]string{"body.colour", "body.logo"},
	)
	s.Refused(http.StatusConflict, "PATCH /v1/company/brand", J{"version": 1, "colour": "#abc"})
	s.Do("PATCH /v1/company/brand", J{"logo": nil}, nil)
	s.Pass(25 * time.Hour)
	equal(t, "objects after its removal", s.Stored(), nil)
}

func TestDraftThatWasNeverOpenIsNeitherClosedNorErasedByRetention(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"status": "draft", "closes_at": time.Now().Add(time.Hour), "retention_days": 1})
	s.Refused(422, "PATCH /v1/postings/"+p, J{"status": "closed"})
	if s.Pass(72 * time.Hour); s.Posting(p).Status != "draft" {
		t.Error("it is no draft any more")
	}
}
