package web_test

import (
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

func employers(me stacktest.Self) string {
	var names []string
	for _, value := range me.Get().Answers.Domain()["jobs"] {
		entry, _ := application.EntryOf(value)
		names = append(names, entry["company"]...)
	}
	return strings.Join(names, ",")
}

func TestCorrectionKeepsOrderAndAnswersOlderThanTheirCondition(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(fullForm(""))
	me, v := s.ApplyAs(
		p,
		0,
		J{"answers": J{"kind": "경력", "jobs": []J{{"company": "A"}, {"company": "B"}}, "years": 4, "essay": "The first version"}},
	), newVisitor(
		t,
		s,
	)
	v.get(me.Page()+"/edit").press("Save", url.Values{"answers.jobs[0].company": {"B"}, "answers.jobs[1].company": {"A"}})
	if got := employers(me); got != "B,A" {
		t.Errorf("after a swap the jobs are %s", got)
	}
	form := fullForm("")
	questions := form["questions"].([]J)
	questions[0]["options"] = []string{"신입", "경력직"}
	questions[1]["show_if"], questions[2]["show_if"] = J{"question": "kind", "equals": "경력직"}, J{"question": "kind", "equals": "경력직"}
	s.Do("PATCH /v1/postings/"+p, form, nil)
	v.get(me.Page()+"/edit").press("Save", url.Values{"answers.jobs[0].company": {"B Corp"}})
	if got := employers(me); got != "B Corp,A" {
		t.Errorf("after a correction under a new condition the jobs are %s", got)
	}
}

func TestNobodyRemovesAFileThatTheyHaveNotSeen(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(fullForm(""))
	work := func(name, data string) J {
		return J{"answers": J{"kind": "신입", "essay": "The first version", "work": s.Upload(p, application.Attachment, name, []byte(data))}}
	}
	me, remove := s.ApplyAs(p, 0, work("first.txt", "1")), url.Values{"remove": {"answers.work"}}
	has := func(when, want string) {
		t.Helper()
		s.Settle()
		a := s.Applicant(me.ApplicantID)
		if len(a.Attachments) != 1 || a.Attachments[0].Filename != want || a.Answers.Domain()["work"][0] != want {
			t.Fatalf("%s the files are %+v", when, a.Attachments)
		}
	}
	s.Settle()
	theirs, own := admin(t, s).get("/console/applicants/"+me.ApplicantID+"/edit"), newVisitor(t, s).get(me.Page()+"/edit")
	me.Correct(work("second.txt", "2"))
	s.Settle()
	theirs.press("Save", remove)
	own.press("Save", remove)
	has("after two stale removals", "second.txt")

	s.Do("PATCH /v1/applicants/"+me.ApplicantID, work("staff.txt", "3"), nil)
	s.Settle()
	me.Correct(work("bad.exe", "MZ\x00"))
	s.Settle()
	newVisitor(t, s).get(me.Page()+"/edit").press("Save", remove)
	has("after the applicant removed their own", "staff.txt")
}

func TestFormSentAgainAfterAWithdrawalClaimsNoReceipt(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	form, entries := newVisitor(
		t,
		s,
	).get(careers(s, s.NewPosting(J{"language": "en"}))),
		url.Values{
			"name":    {"Kim"},
			"email":   {"k@example.com"},
			"consent": {"yes"},
		}
	form.press("Send application", entries)
	me := s.Linked(s.MailsTo()["k@example.com"][0].Body)[0]
	me.Do(me.Route("DELETE"), nil, nil)
	again := form.press("Send application", entries)
	again.says("withdrawn or erased")
	if again.press("Send application", nil); len(s.Find()) != 1 {
		t.Error("the form that was shown again did not apply anew")
	}
}
