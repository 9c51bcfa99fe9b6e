package behaviour

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

var payAndEssay = J{
	"questions": []J{{"id": "pay", "label": "Expected pay", "type": "number"}, {"id": "why", "label": "Why?", "type": "long_text"}},
}

// changesOf returns each change in an applicant's history as "field: from > to".
func changesOf(c stacktest.Company, id string) (all []string) {
	for _, line := range objects(field(c, "GET /v1/applicants/"+id+"/history", "items")) {
		for _, change := range objects(line["changes"]) {
			all = append(all, fmt.Sprintf("%v: %v > %v", change["field"], change["from"], change["to"]))
		}
	}
	return all
}

func TestEditsKeepTheirOldValuesAndEndOnceAnApplicantIsTold(t *testing.T) {
	s, p := setup(t, payAndEssay)
	me, rae := s.ApplyAs(p, 0, J{"name": "Plugh", "answers": J{"pay": 50, "why": "Xyzzy"}}), s.NewReviewers(p, "Rae")[0]
	id := me.ApplicantID
	s.MoveQuietly(p, "rejected", id) // a rejection now would tell them
	me.Correct(J{"name": "Frobozz", "answers": J{"pay": 60}})
	s.Do("PATCH /v1/applicants/"+id, J{"answers": J{"pay": 70, "why": ""}}, nil)
	equal(
		t,
		"for a recruiter",
		changesOf(s.Company, id),
		[]string{"answers.pay: 50 > 60", "name: Plugh > Frobozz", "answers.pay: 60 > 70", "answers.why: Xyzzy > "},
	)
	equal(t, "for a reviewer", changesOf(rae.Company, id), nil)

	s.Announce(p)
	resume := s.Upload(p, application.Resume, "cv.pdf", sample.PDF("x"))
	for _, change := range []J{{"name": "Third"}, {"answers": J{"pay": 80}}, {"resume": resume}, {"phone": "010-9000-0000", "name": "Third"}} {
		equal(t, "the error", me.Refused(http.StatusConflict, me.Route("PATCH"), change).Code, "application_locked")
	}
	equal(t, "a new phone", me.Correct(J{"name": "Frobozz", "phone": "010-9000-0001"}).Phone, "+821090000001")
	equal(t, "a new address", me.Correct(J{"email": "new@example.com"}).Email, "new@example.com")

	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Certified()
	equal(t, "traces", s.Traces("Plugh", "Xyzzy", "Frobozz"), nil)
}

func TestInvitedApplicantCanNoLongerRewriteTheirAnswers(t *testing.T) {
	s, p := setup(t, payAndEssay)
	me := s.ApplyAs(p, 0)
	s.LaySlots(p, 1)
	s.Invite(p, me.ApplicantID)
	me.Refused(http.StatusConflict, me.Route("PATCH"), J{"answers": J{"why": "Another"}})
}

func TestReplacedFileIsKeptOnceSomeoneHasActed(t *testing.T) {
	s, p := setup(t, J{"questions": []J{{"id": "work", "label": "Work", "type": "file"}}})
	rae := s.NewReviewers(p, "Rae")[0]
	pdf := func(kind application.FileKind, word string) string {
		return s.Upload(p, kind, word+".pdf", sample.PDF(word))
	}
	earlier := func(c stacktest.Company, id string) (names []string) {
		s.Settle()
		for _, file := range objects(field(c, "GET /v1/applicants/"+id, "earlier_files")) {
			name := file["filename"].(string)
			names = append(names, name)
			equal(t, name, download(s, file["url"].(string)), sample.PDF(strings.TrimSuffix(name, ".pdf")))
		}
		return sorted(names...)
	}
	for n, c := range []struct {
		act  func(id string)
		kept []string
	}{
		{func(string) {}, nil},
		{func(id string) { rae.Score(id, 2) }, []string{"plover.pdf", "xyzzy.pdf"}},
		{func(id string) { s.PlaceHold(id, 1) }, []string{"plover.pdf", "xyzzy.pdf"}},
	} {
		me := s.ApplyAs(p, n, J{"resume": pdf(application.Resume, "xyzzy"), "answers": J{"work": pdf(application.Attachment, "plover")}})
		id := me.ApplicantID
		s.Settle()
		c.act(id)
		me.Correct(J{"resume": pdf(application.Resume, "second"), "answers": J{"work": ""}})
		equal(t, "earlier files", earlier(s.Company, id), c.kept)
		equal(t, "for a reviewer", earlier(rae.Company, id), nil)
		equal(
			t,
			"what the applicant sees",
			[]any{len(me.Get().Files), me.Get().Resume.Filename, len(me.Get().Answers)},
			[]any{1, "second.pdf", 0},
		)
		equal(
			t,
			"attachments, and who is found by the old words",
			[]int{len(s.Applicant(id).Attachments), len(s.Find("text", "xyzzy"))},
			[]int{0, 0},
		)
		s.AuditIsClean()
	}
	s.PassDays(2)
	s.Do("POST /v1/deletions", J{"posting_id": p, "filter": J{}}, nil)
	s.Certified()
	equal(t, "traces", s.Traces("xyzzy", "plover"), nil)
}

func TestChangedReviewKeepsBothScoresAndIsLockedOnceTheyHaveMovedOn(t *testing.T) {
	s, p := setup(t)
	id, team := s.Register(p, 0, 1)[0], s.NewReviewers(p, "Rae", "Sam")
	rae, route := team[0], "/v1/applicants/"+id+"/reviews"
	first := func() J { return objects(field(s.Company, "GET "+route, "items"))[0] }
	rae.Score(id, 2, J{"comment": "Weak"})
	equal(t, "changed", first()["changed"], nil)
	rae.Score(id, 1, J{"draft": true}) // taking it back hides nothing
	rae.Score(id, 4, J{"comment": "Good"})
	equal(t, "the review", []any{first()["changed"], first()["first_score"], first()["score"]}, []any{true, 2.0, 4.0})
	rae.Score(id, 5, J{"comment": "Good"})
	equal(t, "the history", changesOf(s.Company, id), []string{"score: 2 > ", "comment: Weak > ", "score: 4 > 5"})

	s.MoveQuietly(p, "rejected", id)
	for _, verdict := range []J{{"scores": J{"overall": 1}}, {"recused": true}, {"draft": true}} {
		equal(t, "the error", rae.Refused(http.StatusConflict, "PUT "+route+"/applied", verdict).Code, "review_locked")
	}
	reopen := "PUT " + route + "/applied/" + rae.MemberID + "/reopened"
	rae.Refused(http.StatusForbidden, reopen, nil)
	s.Do(reopen, nil, nil)
	rae.Score(id, 3)
	rae.Refused(http.StatusConflict, "PUT "+route+"/applied", J{"scores": J{"overall": 1}})

	team[1].Score(id, 5)
	equal(t, "one that came after the decision", objects(field(s.Company, "GET "+route, "items"))[1]["late"], any(true))
	s.AuditIsClean()
}

func TestImportedDecisionsAreNotWaitingToBeToldAndKeepTheirDate(t *testing.T) {
	s, p := setup(t, J{"decision_retention_days": 180})
	ago := func(days int) string { return s.Now().AddDate(0, 0, -days).Format(time.RFC3339) }
	sheet := fmt.Appendf(
		nil,
		"name,email,stage,decided\nOld,old@example.com,rejected,%s\nMid,mid@example.com,rejected,%s\nHire,hire@example.com,hired,\nOn,on@example.com,offer,\n",
		ago(400),
		ago(80),
	)
	columns := J{"columns": J{"stage": "stage", "decided": "decided_at"}}

	preview := runImport(s, p, sheet, stacktest.With(columns, J{"dry_run": true}))
	erasures := field(s.Company, "GET /v1/imports/"+preview.ID, "erasures").(J)
	first, err := time.Parse(time.RFC3339, erasures["first"].(string))
	s.Must(err)
	equal(t, "how many the preview says will be erased, and from when", []any{erasures["count"], daysUntil(s, first)}, []any{2.0, 7})

	runImport(s, p, sheet, columns)
	named := func(name string) staff.Applicant { return s.Applicant(s.Find("q", name)[0].ID) }
	equal(t, "not told", idsOf(s.Find("told", "false")), []string{named("On").ID})
	equal(t, "days until each is erased", []int{daysUntil(s, named("Old").EraseAt), daysUntil(s, named("Mid").EraseAt)}, []int{7, 100})
	s.Do("POST /v1/application-links", J{"company_id": s.ID, "email": "mid@example.com"}, nil)
	mid := s.Linked(lastMailTo(s, "mid@example.com").Body)[0]
	equal(t, "their own page", mid.Get().Stage, "")
	s.Announce(p, J{"filter": J{"q": "Mid"}, "again": true})
	equal(t, "once a notice has gone", mid.Get().Stage, "rejected")
	s.PassDays(6)
	equal(t, "after 6 days", len(s.Find()), 4)
	s.PassDays(3)
	equal(t, "after 9", len(s.Find()), 3)

	other := s.NewPosting()
	runImport(s, other, sheet, stacktest.With(columns, J{"untold": true}))
	equal(t, "not told, if the import says so", len(s.Find("posting_id", other, "told", "false")), 4)
	undecided := runImport(s, other, []byte("name,email,stage,decided\nA,a@example.com,offer,"+ago(1)), columns)
	equal(t, "a date without a decision", undecided.Problems[0].Code, "not_decided")
}

func TestRetentionGoesOnIfAnOutcomeReturnsWithinAWeek(t *testing.T) {
	s, p := setup(t, J{"decision_retention_days": 60})
	ids := s.Register(p, 0, 3)
	left := func(id string) int { return daysUntil(s, s.Applicant(id).EraseAt) }
	moveTo(s, "rejected", ids...)
	s.Pass(20 * day)
	moveTo(s, "offer", ids[:2]...)
	s.Pass(6 * day)
	moveTo(s, "screening", ids[0])
	moveTo(s, "rejected", ids[0])
	s.Pass(2 * day)
	moveTo(s, "rejected", ids[1])
	equal(t, "days left after 6 days away, and after 8", []int{left(ids[0]), left(ids[1])}, []int{32, 60})

	means := func(outcome string) {
		var stages []J
		for _, stage := range s.Posting(p).Stages {
			stages = append(stages, J{"id": stage.ID, "name": stage.Name})
		}
		stages[len(stages)-1]["outcome"] = outcome
		s.Do("PATCH /v1/postings/"+p, J{"stages": stages}, nil)
	}
	means("in_process")
	s.Pass(2 * day)
	means("not_hired")
	equal(t, "after the stage itself has lost its outcome for 2 days", left(ids[2]), 30)
}

func TestShorterRetentionWarnsOfWhomItErasesAndLeavesAWeek(t *testing.T) {
	for _, rule := range []string{"retention_days", "decision_retention_days"} {
		t.Run(rule, func(t *testing.T) {
			s, p := setup(t, J{rule: 365})
			ids := s.Register(p, 0, 2)
			moveTo(s, "rejected", ids...)
			s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
			s.Pass(40 * day)

			var edited J
			s.Do("PATCH /v1/postings/"+p, J{rule: 2}, &edited)
			warnings := objects(edited["warnings"])
			equal(t, "warnings", len(warnings), 1)
			at, err := time.Parse(time.RFC3339, warnings[0]["erase_at"].(string))
			s.Must(err)
			equal(
				t,
				"the warning",
				[]any{warnings[0]["code"], warnings[0]["applicant_ids"], daysUntil(s, at)},
				[]any{"will_erase", []any{ids[0], ids[1]}, 7},
			)
			s.PassDays(6)
			equal(t, "after 6 days", len(s.Find()), 2)
			s.PassDays(3)
			equal(t, "after 9", len(s.Find()), 0)
		})
	}
}

func TestPostingMadeThroughTheAPIHasTheConsolesDefaults(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	made := func(c stacktest.Company, fields J) []any {
		p := s.Posting(c.Create("POST /v1/postings", stacktest.With(J{"title": "A"}, fields)))
		return []any{p.DecisionDays, p.RetentionDays, string(p.Digest)}
	}
	recruiter := s.NewMember("Mina", access.Recruiter)
	equal(t, "by default", made(recruiter.Company, nil), []any{180, 0, "hourly"})
	recruiter.Refused(http.StatusForbidden, "POST /v1/postings", J{"title": "A", "retention_days": 0})
	equal(t, "as an admin asks", made(s.Company, J{"retention_days": 0, "digest": "off"}), []any{0, 0, "off"})
	s.Do("PATCH /v1/company", J{"retention_days": 90}, nil)
	equal(t, "with the company's days", made(s.Company, nil), []any{90, 0, "hourly"})
}
