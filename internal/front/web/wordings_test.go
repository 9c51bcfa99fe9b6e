package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// noticeOf moves someone new to a stage, and returns the mail that they get.
func noticeOf(s *stacktest.Stack, postingID, stage string) string {
	s.T.Helper()
	s.Do("PATCH /v1/applicants/"+s.Register(postingID, len(s.Find()), 1)[0], J{"stage": stage, "notify": true}, nil)
	sent := s.Sent("mail")
	return sent[len(sent)-1].Body
}

func includes(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func TestRewordedGeneralNoticeIsNotSentToTheRejected(t *testing.T) {
	t.Parallel()
	const page = "/console/settings/templates?language=en&name="
	s := stacktest.New(t)
	p, v := s.NewPosting(J{"language": "en", "title": "Designer"}), admin(t, s)
	saved := v.get(page+"notice").press("Save", url.Values{"templates.notice.en.body": {"Good news, you have moved on to {{stage}}"}})
	includes(t, noticeOf(s, p, "rejected"), "we are sorry to say")
	includes(t, noticeOf(s, p, "interview"), "Good news, you have moved on to Interview")
	equal(t, "who gets the general notice", text(saved.find("data-users", "")), "Applied Screening Interview Offer Hired")
	equal(t, "who gets the rejection", text(v.get(page+"rejected").omits("Good news").find("data-users", "")), "Rejected")

	s.Do("PATCH /v1/company", J{"templates": J{"notice.en": J{"subject": "News", "body": "For every stage"}}}, nil)
	includes(t, text(v.get(page+"notice").says("also sent as the rejection").find("data-users", "")), "Rejected")
}

func TestRenamingAStageWithItsOwnWordingAsksWhatToSend(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en", "templates": J{"offer": J{"subject": "Our offer", "body": "We offer you the job."}}}, nil)
	p, other, v := s.NewPosting(), s.NewPosting(), admin(t, s)
	asked := v.get("/console/postings/"+p+"/edit").
		press("Save", url.Values{"stages[3].name": {"Second interview"}, "stages[5].name": {"Not this time"}}).
		says("We offer you the job.", "Does that still hold for “Not this time”?").
		omits("Saved.")
	asked = asked.press("Save", nil).omits("Saved.") // neither answer is a default
	asked.press("Save", url.Values{"notice.offer": {"general"}}).says("Saved.")

	s.Do("PATCH /v1/postings/"+p, J{"stages": []J{ // as a program that knows only ids and names sends them
		{"id": "applied", "name": "New"}, {"id": "screening", "name": "Screening"}, {"id": "interview", "name": "Interview"},
		{"id": "offer", "name": "Second interview"}, {"id": "hired", "name": "Hired"}, {"id": "rejected", "name": "Not this time"},
	}}, nil)
	includes(t, noticeOf(s, p, "offer"), "has moved to this stage: Second interview")
	includes(t, noticeOf(s, p, "rejected"), "we are sorry to say")
	includes(t, noticeOf(s, other, "offer"), "We offer you the job.")

	created := v.get("/console/postings/new").press("Create", url.Values{"title": {"New"}, "stages[5].name": {"On hold"}}).omits("Saved.").
		press("Save anyway", url.Values{"stages[5].outcome": {"in_process"}}).says("Saved.")
	includes(t, noticeOf(s, strings.TrimPrefix(created.path, "/console/postings/"), "rejected"), "has moved to this stage: On hold")
}

func TestAdminIsToldWhichPostingsARemovedMemberFollowed(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.NewPosting(J{"title": "Designer", "followers": []string{recruiter}})
	id := s.Create("POST /v1/members", J{"email": recruiter})
	admin(t, s).post("/console/settings/members/"+id+"/remove", nil).says("They no longer follow: Designer")
}

func TestAddingAMemberAgainAsksBeforeItChangesTheirRole(t *testing.T) {
	t.Parallel()
	const other = "other@example.com"
	s := stacktest.New(t)
	s.Create("POST /v1/members", J{"email": other, "role": "admin"})
	page := admin(t, s).get("/console/settings/members")
	page.press("Add", url.Values{"email": {"Other@example.com"}}).
		says(other+" is a member already. Change their role? Admin → Recruiter", other+" Admin").
		omits("Saved.")
	page.press("Add", url.Values{"email": {other}, "role": {"admin"}}).says("already a member")

	asked := page.press("Add", url.Values{"email": {stacktest.Admin}}).says("This is your own address")
	asked.press("Change the role", nil).is(http.StatusOK).at("/console").says("You are no longer an admin.").omits("Settings")
	signedIn(t, s, s.ID, other).post("/console/settings/members/"+access.MemberID(s.ID, stacktest.Admin)+"/remove", nil).is(http.StatusOK)
}
