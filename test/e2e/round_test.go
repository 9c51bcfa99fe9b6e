package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/local/stacktest"
)

func TestAWholeRound(t *testing.T) {
	s := setup(t)
	count := func(what string, want int, filter ...string) {
		t.Helper()
		s.eventually(what, func() bool { return s.Page(filter...).Total == want })
	}

	// Brand, and post.
	s.Do("PATCH /v1/company/brand", J{"colour": "#0b6e4f", "logo": s.Upload("", application.Logo, "logo.png", sample.Logo())}, nil)
	p := s.NewPosting(
		J{
			"title":     "Platform engineer",
			"language":  "en",
			"status":    "draft",
			"questions": []J{{"id": "why", "label": "Why?", "type": "long_text", "required": true}},
		},
	)
	page := "/careers/" + hiring.CompanyOf(p) + "/" + p
	s.page(http.StatusNotFound, page, nil)
	s.Do("PATCH /v1/postings/"+p, J{"status": "open"}, nil)
	s.eventually("the logo on the posting's page", func() bool { return strings.Contains(s.fetch(s.Client.URL+page), "/logo") })

	// Apply, import, and search.
	emails := []string{newAddress(), newAddress(), newAddress()}
	best := s.ApplyAs(
		p,
		0,
		J{
			"name":    "홍길동",
			"email":   emails[0],
			"answers": J{"why": "Queues"},
			"resume":  s.Upload(p, application.Resume, "cv.docx", sample.DOCX("쿠버네티스 운영")),
		},
	)
	if found := s.Find("posting_id", p, "q", "길동"); len(found) != 1 {
		t.Fatalf("just after applying, the search finds %v", found)
	}
	s.Do(
		"POST /v1/imports",
		J{"posting_id": p, "upload": s.Upload(p, application.Spreadsheet, "a.csv", []byte("name,email\nAda,"+emails[1]+"\nBo,"+emails[2]+"\n"))},
		nil,
	)
	count("the import", 3, "posting_id", p)
	count("the résumé's words", 1, "posting_id", p, "text", "쿠버네티스")

	// Assign, and score.
	reviewer := stacktest.Member{Company: s.Company}
	reviewer.Client.OnBehalfOf = s.Create("POST /v1/postings/"+p+"/reviewers", J{"email": newAddress()})
	s.Do("POST /v1/assignments", J{"posting_id": p, "filter": J{}, "stage": "applied", "reviewers": []string{reviewer.Client.OnBehalfOf}}, nil)
	count("the assignment", 3, "posting_id", p, "waiting_for", reviewer.Client.OnBehalfOf)
	for _, a := range reviewer.Find("waiting_for", "me") {
		reviewer.Score(a.ID, map[bool]int{true: 5, false: 2}[a.ID == best.ApplicantID])
	}

	// Move quietly, and announce.
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{"min_score": 4}, "to_stage": "interview"}, nil)
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{"max_score": 3}, "to_stage": "rejected"}, nil)
	count("the moves", 3, "posting_id", p, "told", "false")
	s.Do("POST /v1/messages", J{"posting_id": p, "filter": J{"told": false}, "notice": true}, nil)
	count("the announcement", 3, "posting_id", p, "told", "true")
	for _, email := range emails {
		s.awaitMail(email)
	}

	// Book, and hire.
	var laid staff.Slots
	s.Do(
		"POST /v1/postings/"+p+"/slots",
		J{"stage": "interview", "slots": []J{{"starts_at": time.Now().Add(72 * time.Hour).Truncate(time.Hour), "minutes": 30}}},
		&laid,
	)
	s.Do(
		"POST /v1/invitations",
		J{"posting_id": p, "filter": J{"stage": "interview"}, "stage": "interview", "reply_by": time.Now().Add(48 * time.Hour)},
		nil,
	)
	count("the invitation", 1, "posting_id", p, "interview", "invited")
	best.Book(laid.Items[0].ID)
	count("the booking", 1, "posting_id", p, "interview", "booked")
	s.Do("PATCH /v1/applicants/"+best.ApplicantID, J{"stage": "hired", "notify": true}, nil)
	count("the last notice", 1, "posting_id", p, "stage", "hired", "told", "true")

	// Report.
	var funnel reports.Funnel
	s.Do("GET /v1/postings/"+p+"/funnel", nil, &funnel)
	var reached []int
	for _, stage := range funnel.Stages {
		reached = append(reached, stage.Reached)
	}
	if !slices.Equal(reached, []int{3, 0, 1, 0, 1, 2}) {
		t.Errorf("the stages were reached by %v", reached)
	}

	// Erase.
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	s.Do("DELETE /v1/postings/"+p+"?force=true", nil, nil)
	best.Refused(http.StatusNotFound, best.Route("GET"), nil)
	s.patiently("the record of the erasure", func() bool {
		return slices.ContainsFunc(s.Erasures(), func(e staff.Erasure) bool {
			return e.PostingID == p && e.State == job.Done && e.People == 3 && e.Files == 1
		})
	})
}
