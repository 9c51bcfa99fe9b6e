package behaviour

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

// seenBy is all that the API shows someone of an applicant.
func seenBy(c stacktest.Company, id string) string {
	var all []any
	for _, route := range []string{"", "/history", "/reviews"} {
		var answer any
		c.Do("GET /v1/applicants/"+id+route, nil, &answer)
		all = append(all, answer)
	}
	return fmt.Sprint(all)
}

// among returns those of some words that a text holds.
func among(text string, words ...string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(text, word) })
}

func TestRecruitersNotesFilesAndQuestionsAreTheirsUnlessShared(t *testing.T) {
	s, p := setup(t, J{"questions": []J{
		{"id": "pay", "label": "Pay", "type": "choice", "options": []string{"plover", "other"}, "audience": "recruiters"},
		{"id": "more", "label": "More", "type": "text", "show_if": J{"question": "pay", "equals": "plover"}},
		{"id": "slip", "label": "Pay slip", "type": "file", "audience": "recruiters"},
	}})
	upload := func(name string) string { return s.Upload(p, application.Attachment, name+".pdf", sample.PDF("x")) }
	id := s.Apply(p, 0, J{"answers": J{"pay": "plover", "more": "frotz", "slip": upload("zork")}})
	rae, at := s.NewReviewers(p, "Rae")[0], "/v1/applicants/"+id
	note := s.Create("POST "+at+"/notes", J{"text": "xyzzy"})
	s.Do("PATCH "+at+"/notes/"+note, J{"text": "xyzzy again"}, nil)
	file := s.Create("POST "+at+"/files", J{"upload": upload("letter")})
	s.Do("POST "+at+"/notes", J{"text": "shared", "audience": "team"}, nil)
	rae.Do("POST "+at+"/notes", J{"text": "reviewed"}, nil)
	s.Do("POST "+at+"/files", J{"upload": s.Upload(p, application.Resume, "vitae.pdf", sample.PDF("x"))}, nil)
	s.Settle()

	hidden, open := []string{"plover", "frotz", "zork", "xyzzy", "letter.pdf"}, []string{"shared", "reviewed", "vitae"}
	equal(t, "for a recruiter", among(seenBy(s.Company, id), hidden...), hidden)
	equal(
		t,
		"for a reviewer",
		among(seenBy(rae.Company, id), slices.Concat(hidden, open, []string{"attachment-", "to:edited", "to:attachment"})...),
		open,
	)
	for _, filter := range [][]string{{"text", "xyzzy"}, {"text", "frotz"}, {"answer", "pay:plover"}} {
		equal(t, fmt.Sprint(filter), []int{len(s.Find(filter...)), len(rae.Find(filter...))}, []int{1, 0})
	}
	equal(t, "a shared note is found", len(rae.Find("text", "shared")), 1)
	equal(t, "a column", len(rae.Find("posting_id", p, "column", "pay")[0].Columns), 0)

	s.Do("PATCH "+at+"/notes/"+note, J{"text": "xyzzy again", "audience": "team"}, nil)
	s.Do("PATCH "+at+"/files/"+file, J{"audience": "team"}, nil)
	s.Settle()
	equal(t, "once they are shared", among(seenBy(rae.Company, id), hidden...), []string{"xyzzy", "letter.pdf"})
	equal(t, "and found", len(rae.Find("text", "xyzzy")), 1)

	// A program that does not know of audiences reveals nothing by an edit.
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{{"id": "pay", "label": "Pay", "type": "text"}}}, nil)
	equal(t, "after such an edit", among(seenBy(rae.Company, id), "plover", "frotz", "zork"), nil)
	s.AuditIsClean()
}

func TestBlindCodeIsNotTheNumberThatTheApplicantKnows(t *testing.T) {
	s, p := setup(t, J{"blind": true})
	me, rae := s.Keyed("once").ApplyAs(p, 0), s.NewReviewers(p, "Rae")[0]
	id := me.ApplicantID
	code, _ := field(s.Company, "GET /v1/applicants/"+id, "blind_code").(string)
	equal(t, "found by the number, and by the code", []int{len(rae.Find("q", me.Number)), len(rae.Find("q", code))}, []int{0, 1})
	equal(t, "the same, by a recruiter", []int{len(s.Find("q", me.Number)), len(s.Find("q", code))}, []int{1, 1})
	equal(t, "code, for each", []string{s.Applicant(id).Code, rae.Applicant(id).Code, rae.Find()[0].Name}, []string{me.Number, code, code})
	equal(t, "the number, in the id and what the reviewer gets", among(id+seenBy(rae.Company, id), me.Number), nil)
	theirs := fmt.Sprint(id, me.Get(), fetch(s, me.Page()), s.MailsTo()[stacktest.Email(0)])
	equal(t, "in what the applicant gets", among(theirs, code, me.Number), []string{me.Number})
	equal(t, "the number, when the request is repeated", s.Keyed("once").ApplyAs(p, 0).Number, me.Number)
}

func TestReviewerScoresOnlyThoseAssignedOnceAStageHasAssignments(t *testing.T) {
	s, p := setup(t)
	ids, team := s.Register(p, 0, 3), s.NewReviewers(p, "Rae", "Sam", "Tia")
	refused := func(m stacktest.Member, id, stage string) {
		t.Helper()
		problem := m.Refused(http.StatusForbidden, "PUT /v1/applicants/"+id+"/reviews/"+stage, J{"scores": J{"overall": 5}})
		equal(t, "the error", problem.Code, "not_assigned")
	}
	team[1].Score(ids[2], 3)
	s.Assign(p, 1, team[:1], J{"filter": nil, "ids": ids[:1]})
	refused(team[1], ids[0], "applied")
	refused(team[0], ids[1], "applied")
	team[0].Score(ids[0], 4)
	team[1].Score(ids[2], 2) // it is theirs from before

	first := s.LaySlots(p, 1, J{"interviewers": stacktest.IDs(team[1])})[0]
	second := s.LaySlots(p, 1, J{"interviewers": stacktest.IDs(team[2])})[0]
	me := s.ApplyAs(p, 9)
	s.Invite(p, me.ApplicantID)
	assigned := func() []string { s.Settle(); return s.Applicant(me.ApplicantID).AssignedTo }
	me.Book(first)
	equal(t, "after booking", assigned(), stacktest.IDs(team[1]))
	me.Book(second)
	equal(t, "after rebooking", assigned(), stacktest.IDs(team[2]))
	refused(team[1], me.ApplicantID, "interview")
	s.Do("PATCH /v1/postings/"+p+"/slots/"+second, J{"interviewers": stacktest.IDs(team[0])}, nil)
	equal(t, "after the slot's interviewer has changed", assigned(), stacktest.IDs(team[0]))
	team[0].Do("PUT /v1/applicants/"+me.ApplicantID+"/reviews/interview", J{"scores": J{"overall": 5}}, nil)
	me.Do(me.Booking("DELETE"), nil, nil)
	equal(t, "a review outlasts the booking", s.Applicant(me.ApplicantID).Reviews, 1)
	s.AuditIsClean()
}

func TestBlindReviewersSeeOnlyLongTextsUnlessThePostingSaysOtherwise(t *testing.T) {
	s, p := setup(t, J{"questions": []J{
		{"id": "school", "label": "School", "type": "text"}, {"id": "born", "label": "Born", "type": "date"},
		{"id": "why", "label": "Motive", "type": "long_text"}, {"id": "tool", "label": "Tool", "type": "text", "identifying": false},
	}})
	id, rae := s.Apply(
		p,
		0,
		J{"answers": J{"school": "plover", "born": "1990-01-02", "why": "frotz", "tool": "zork"}},
	), s.NewReviewers(p, "Rae")[0]
	var edited staff.Posting
	s.Do("PATCH /v1/postings/"+p, J{"blind": true}, &edited)
	equal(t, "what they see", among(seenBy(rae.Company, id), "plover", "1990-01-02", "frotz", "zork"), []string{"frotz", "zork"})
	equal(
		t,
		"what the warning says that they will",
		among(fmt.Sprint(edited.Warnings), "School", "Born", "Motive", "Tool"),
		[]string{"Motive", "Tool"},
	)
}

func TestSensitiveAnswerNeedsItsOwnConsentAndStaysWithRecruiters(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"talent_pool_days": 365}, nil)
	question := J{"id": "health", "label": "Disability", "type": "long_text", "sensitive": true}
	s.Refused(
		http.StatusUnprocessableEntity,
		"POST /v1/postings",
		J{"title": "A", "questions": []J{stacktest.With(question, J{"required": true})}},
	)
	p := s.NewPosting(J{"decision_retention_days": 10, "questions": []J{question}})
	rae, answer := s.NewReviewers(p, "Rae")[0], J{"answers": J{"health": "xyzzy"}}

	problem := s.Refused(http.StatusUnprocessableEntity, "POST /v1/applications", stacktest.Application(p, 0, answer))
	equal(t, "without the consent", locations(problem), []string{"body.sensitive_consent"})
	me := s.ApplyAs(p, 0, J{"talent_pool": true})
	me.Refused(http.StatusUnprocessableEntity, me.Route("PATCH"), answer)
	me.Correct(stacktest.With(answer, J{"sensitive_consent": true}))
	s.Settle()
	id := me.ApplicantID
	equal(t, "the consent is on record", field(s.Company, "GET /v1/applicants/"+id, "consent").(J)["sensitive_at"] != nil, true)
	equal(t, "for a recruiter, and for a reviewer", among(seenBy(s.Company, id), "xyzzy"), []string{"xyzzy"})
	equal(
		t,
		"for a reviewer",
		[]int{len(among(seenBy(rae.Company, id), "xyzzy", "health", "sensitive_at")), len(rae.Find("text", "xyzzy"))},
		[]int{0, 0},
	)

	moveTo(s, "rejected", id)
	s.PassDays(12)
	equal(t, "they stay for the pool", s.Applicant(id).PoolOnlySince.IsZero(), false)
	equal(t, "traces", s.Traces("xyzzy"), nil)
}

func TestReviewsOfAStageThatWasPassedAreReadable(t *testing.T) {
	s, p := setup(t)
	id, team := s.Register(p, 0, 1)[0], s.NewReviewers(p, "First", "Second")
	team[0].Score(id, 4, J{"comment": "Ask about Go"})
	equal(t, "while they are in it", len(team[1].Reviews(id)), 0)
	s.MoveQuietly(p, "interview", id)
	team[0].Do("PUT /v1/applicants/"+id+"/reviews/interview", J{"scores": J{"overall": 2}}, nil)
	reviews := team[1].Reviews(id)
	equal(t, "afterwards", api.Map(reviews, func(r staff.Review) string { return r.Comment }), []string{"Ask about Go"})
	equal(t, "its score in a list", team[1].Find("score_stage", "applied")[0].Score, new(4.0))
}
