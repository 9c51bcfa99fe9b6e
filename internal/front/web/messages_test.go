package web_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestReplayedDeadLetterIsShownUntilItIsSent(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	s.Break(local.MailFault)
	s.Apply(p, 0, J{"name": "홍길동"})
	s.Settle()
	s.Break()
	arrived, release := s.Hold(stacktest.Op("SendEmail"))
	v.get("/console/dead-letters").press("Replay all", nil).says("Being replayed", "홍길동").omits("Nothing has failed")
	arrived()
	v.get("/console/dead-letters").says("Being replayed")
	var replaying struct{ Items []J }
	s.Do("GET /v1/dead-letters?with_replaying=true", nil, &replaying)
	equal(t, "in the API, with and without those being replayed", [2]int{len(replaying.Items), len(s.DeadLetters())}, [2]int{1, 0})
	release()
	s.Settle()
	v.get("/console/dead-letters").says("Nothing has failed")
}

func TestMoveHasNoDefaultTargetAndSaysWhoIsThereAlready(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	ids := s.Register(p, 0, 2)
	list := admin(t, s).get("/console/applicants?posting_id=" + p)
	refused := list.press("Move…", url.Values{"id": ids}).is(http.StatusUnprocessableEntity).says("Choose the stage to move them to.")
	refused.press("Move…", url.Values{"to_stage": {"applied"}}).says("2 are already in Applied.")
}

func TestClosedPostingAsksBeforeAnyoneIsAdded(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	open := v.get("/console/postings/" + p + "/add")
	s.Do("PATCH /v1/postings/"+p, J{"status": "closed"}, nil)
	v.get("/console/postings/" + p + "/import").says("Add to it all the same")
	refused := open.press("Add an applicant", gildong()).says("Add to it all the same")
	equal(t, "applicants", len(s.Find()), 0)
	refused.press("Add an applicant", url.Values{"allow_closed": {"yes"}}).says("홍길동", "Added by staff")
	v.get("/console/postings/" + s.NewPosting(J{"status": "draft"}) + "/import").says("has not opened yet").omits("Choose a file")
}

func TestUsedLinkOldLinkAndEndedSessionEachSaySoAtOnce(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v, used, old := newVisitor(t, s), link(s, s.ID, stacktest.Admin), link(s, s.ID, stacktest.Admin)
	v.get("/console").omits("session has ended")
	v.post(used, nil)
	s.Advance(access.LinkLife + time.Second)
	newVisitor(t, s).get(used).says("This link was already used.", "Mail me a link").omits("Continue")
	newVisitor(t, s).get(old).says("This link has expired.", "Mail me a link").omits("Continue")
	s.Advance(access.SessionLife)
	v.get("/console").at("/console/sign-in").says("Your session has ended.")
}

func TestWrongEncodingNamesThePagesFieldAndChoice(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	for _, c := range []struct{ file, encoding, says string }{
		{"name,email\n\xc8\xab\xb1\xe6,hong@example.com\n", "", "Under “Encoding” below, choose “Korean (CP949, EUC-KR)”"},
		{"name,email\n홍길동,hong@example.com\n", "cp949", "Under “Encoding” below, choose “UTF-8”"},
	} {
		reading := v.get("/console/postings/"+p+"/import").
			press("Preview", url.Values{"upload": {s.Upload(p, "import", "a.csv", []byte(c.file))}, "encoding": {c.encoding}})
		s.Settle()
		v.get(reading.path).says(c.says).omits("encoding option")
	}
}

func TestEmptyStageSaysThatNobodyIsInItYet(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(J{"language": "en"}), admin(t, s)
	s.Register(p, 0, 1100) // more than one page of a list looks at
	s.Settle()
	v.get("/console/applicants?stage=offer&posting_id=" + p).says("Nobody is in Offer yet").omits("Nobody matches")
	v.get("/console/applicants?q=nobody&stage=applied&posting_id=" + p).says("Nobody matches")
}

func TestPhoneCountryIsChosenFromAList(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	form := admin(t, s).get("/console/settings")
	equal(t, "the field", form.find("name", "phone_region").Data+" "+form.holds("Save", "phone_region"), "select KR")
	equal(t, "a choice", text(form.find("value", "GB")), "United Kingdom (+44)")
	equal(t, "the choice made", form.press("Save", url.Values{"phone_region": {"GB"}}).holds("Save", "phone_region"), "GB")
}

func TestAccessLogAndDeadLettersUsePlainWords(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	s.Break(local.MailFault)
	a := s.Apply(p, 0)
	s.Settle()
	s.Do("POST /v1/applicants/"+a+"/notes", J{"text": "A note"}, nil)
	includes(t, s.Applicant(a).Notes[0].Author, "key:first")
	v.get("/console/settings/log").says("API key “first”").omits("key:first")
	v.get("/console/applicants/" + a).says("API key “first”").omits("key:first")
	letters := v.get("/console/dead-letters").says("The mail provider is not available just now.")
	equal(t, "the detail", text(letters.find("class", "detail")), "Code: ServiceUnavailable")
	includes(t, s.DeadLetters()[0].Error, "ServiceUnavailable")
}
