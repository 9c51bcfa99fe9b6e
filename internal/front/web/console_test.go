package web_test

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestPostingFormKeepsItsRowsAndNamesTheBadOne(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	refused := admin(t, s).get("/console/postings/new").press("Create", url.Values{
		"title": {
			"Designer",
		},
		"language":      {"en"},
		"closes_at":     {"2199-03-04T18:00"},
		"followers":     {"a@example.com, nobody"},
		"question":      {"new2", "new1"},
		"new1.label":    {"Level"},
		"new1.type":     {"choice"},
		"new2.label":    {"Site"},
		"new2.type":     {"url"},
		"new2.required": {"yes"},
	}).is(http.StatusUnprocessableEntity)
	equal(t, "beside the options", text(refused.find("id", "questions[1].options-problem")), "Give at least one.")
	equal(t, "beside the followers", text(refused.find("id", "followers-problem")), "“nobody” is not an email address.")

	page := refused.press("Create", url.Values{"followers": {"a@example.com"}, "questions[1].options": {"Junior\r\n\r\nSenior"}}).
		says("Saved.", "Screening")
	id := strings.TrimPrefix(page.path, "/console/postings/")
	page.get(page.path+"/edit").press("Save", url.Values{"stages[1].name": {"Portfolio"}}).says("Portfolio", "Deadline 4 Mar 2199 18:00")
	questions := s.Posting(id).Questions
	equal(t, "the first question is required", questions[0].Label == "Site" && questions[0].Required, true)
	equal(t, "the options", strings.Join(questions[1].Options, "|"), "Junior|Senior")
}

func TestRecruiterEditsAPostingButNotItsRetention(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.Create("POST /v1/members", J{"email": recruiter, "role": "recruiter"})
	form := signedIn(t, s, s.ID, recruiter).get("/console/postings/" + s.NewPosting(J{"retention_days": 30}) + "/edit")
	form.press("Save", url.Values{"title": {"Renamed"}}).says("Renamed", "30 days after it closes")
	form.get(form.path).press("Save", url.Values{"retention_days": {"1"}}).is(http.StatusForbidden)
}

func TestClosedPostingCanBeErased(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	s.Register(p, 0, 2)
	page := admin(t, s).get("/console/postings/" + p).omits("Erase the posting")
	page.press("Close the posting", nil).says("Closed").press("Erase the posting", nil).says("No postings yet")
	s.Settle()
	equal(t, "applicants", len(s.Find()), 0)
}

func TestMoveTakesExactlyThoseWhoWereShownOnce(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	s.Register(p, 0, 3)
	s.Do("POST /v1/registrations", J{"posting_id": p, "applicants": []J{{"name": "전화만", "phone": "010-0000-1001"}}}, nil)
	preview := admin(
		t,
		s,
	).get("/console/applicants?stage=applied&posting_id="+p).
		press("Move…", url.Values{"all": {"yes"}, "to_stage": {"rejected"}})
	preview.says("Applicants4", "we are sorry to say", "전화만 The applicant has no email address.")
	equal(t, "mails before the confirmation", len(s.Sent("mail")), 0)

	late := s.Register(p, 10, 1)[0]
	moving := preview.press("Move, and mail the notice to 3", nil)
	preview.press("Move, and mail", nil).at(moving.path)
	equal(t, "notices", len(s.Sent("mail")), 3)
	moving.get(moving.path).says("Moved: 4 of 4.", "Notices sent so far: 3.")
	equal(t, "the latecomer's stage", s.Applicant(late).Stage, "applied")
}

func TestNextStaysInsideTheFilterAfterAMove(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	ids, filter := s.Register(p, 0, 4), "?posting_id="+p+"&stage=applied"
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "hired"}, nil)
	stale := admin(t, s).get("/console/applicants/" + ids[2] + filter)
	page := stale.press("Interview", nil).says("The stage was changed.")
	equal(t, "next", value(page.find("rel", "next"), "href"), "/console/applicants/"+ids[0]+filter)
	equal(t, "previous", value(page.find("rel", "prev"), "href"), "/console/applicants/"+ids[3]+filter)
	stale.press("Rejected", nil).is(http.StatusConflict).says("Someone else has changed")
	page.press("Offer", url.Values{"notify": {"yes"}}).says("has moved to this stage: Offer")
	equal(t, "the stage before the notice is confirmed", s.Applicant(ids[2]).Stage, "interview")
}

func TestApplicantIsAddedCorrectedAndDeletedByHand(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v := admin(t, s)
	refused := v.get("/console/postings/"+s.NewPosting()+"/add").press("Add an applicant", url.Values{"name": {"홍길동"}, "phone": {"12"}})
	equal(t, "the phone is marked", has(refused.find("id", "phone"), "aria-invalid"), true)
	page := refused.press("Add an applicant", url.Values{"phone": {"01000001001"}}).says("010-0000-1001", "Added by staff")
	page.press("Add a note", url.Values{"text": {"Called."}}).says("Called.")
	page = v.get("/console/applicants/"+s.Find()[0].ID+"/edit").press("Save", url.Values{"name": {"홍길순"}}).says("홍길순")
	confirm := page.press("Delete", nil).says("홍길순", "cannot be undone")
	equal(t, "applicants before the confirmation", len(s.Find()), 1)
	confirm.press("Delete 1", nil).says("No applicants yet")
}

func TestListPagesThroughEveryoneAndFilters(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"questions": []J{{"id": "level", "label": "Level", "type": "choice", "options": []string{"Junior", "Senior"}}}})
	s.Register(p, 0, 50)
	s.Apply(p, 1, J{"name": "홍길동", "answers": J{"level": "Senior"}})
	s.Settle()
	v, first := admin(t, s), stacktest.Email(0)
	v.get(value(v.get("/console/applicants").omits(first).find("rel", "next"), "href")).says(first)
	v.get("/console/applicants?duplicate=true").says("홍길동 Duplicate").omits(first)
	v.get("/console/applicants?answer=level:Senior&posting_id=" + p).says("홍길동").omits(stacktest.Email(49))
}

func TestImportIsReadAgainInAnotherEncoding(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	settled := func(r reply) reply { s.Settle(); return v.get(r.path) }
	preview := func(name string) reply {
		file, err := os.ReadFile("../../hiring/reports/spreadsheet/roster/testdata/" + name)
		s.Must(err)
		return settled(
			v.get("/console/postings/"+p+"/import").press("Preview", url.Values{"upload": {s.Upload(p, application.Spreadsheet, name, file)}}),
		)
	}
	good := settled(preview("excel-cp949.csv").says("not UTF-8").press("Read it again", url.Values{"encoding": {"cp949"}})).says("똠")
	equal(t, "applicants after the previews", len(s.Find()), 0)
	importing := good.press("Register 3", nil)
	settled(good.press("Register 3", nil).at(importing.path)).says("The import has finished.")
	known := preview("bad-rows.csv").says("With problems3", "lost digits", "In the posting already1", "No row can be registered")
	settled(settled(known.press("Read it again", url.Values{"skip_existing": nil})).press("Register 1", url.Values{"skip_invalid": {"yes"}}))
	equal(t, "applicants", len(s.Find()), 4)
}

func TestFailedMailIsExplainedUntilSomeoneDealsWithIt(t *testing.T) {
	t.Parallel()
	const banner = "until someone looks at it"
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	s.Break(local.MailFault)
	retried := s.Apply(p, 0)
	s.Settle()
	v.get("/console/applicants/"+retried).says("Receipt mail Being retried", "Next try").omits(banner)
	s.Break()

	refuseMail(s, true)
	refused := s.Apply(p, 1)
	s.Apply(p, 2)
	refuseMail(s, false)
	v.get("/console/applicants/"+refused).says("Receipt mail Failed", "refused the message.", "Code: MessageRejected", banner)
	letters := v.get("/console/dead-letters").says("Receipt mail 2 Needs a person", "Receipt mail 1 Being retried")
	letters.press("Discard these", nil).omits(banner).press("Replay all", nil)
	equal(t, "mails", len(s.Sent("mail")), 1)
	v.get("/console/applicants/" + retried).says("Receipt mail Delivered")
	v.get("/console/applicants/" + refused).says("Receipt mail Given up")
}

func TestSettingsAndWordingsReachTheMail(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v := admin(t, s)
	v.get("/console/settings").press("Save", url.Values{"name": {"새 이름"}, "time_zone": {"Seoul"}}).is(http.StatusUnprocessableEntity).
		press("Save", url.Values{"time_zone": {"Europe/Berlin"}}).says("Saved.", "This is version 1.")
	const subject = "templates.receipt.ko.subject"
	refused := v.get("/console/settings/templates").press("Save", url.Values{subject: {"{{nome}}"}})
	equal(t, "the subject is marked", has(refused.find("id", subject), "aria-invalid"), true)
	own := refused.press("Save", url.Values{subject: {"{{company}}의 인사"}})
	s.Apply(s.NewPosting(), 0)
	equal(t, "the subject", s.Sent("mail")[0].Subject, "새 이름의 인사")
	own.press("Use the standard wording", nil).omits("Use the standard wording")
}

func TestSecretsAreShownOnce(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	v := admin(t, s)
	key := text(v.get("/console/settings/keys").press("Create a key", url.Values{"name": {"site"}}).find("data-secret", ""))
	keyed := s.Company
	keyed.Client.Key = key
	equal(t, "applicants that the key finds", len(keyed.Find()), 0)
	v.get("/console/settings/keys").says("site Recruiter").omits(key)

	secret := text(v.get("/console/settings/webhooks").press("Add", url.Values{"url": {s.URL + "/hook"}}).find("data-secret", ""))
	v.get("/console/settings/webhooks").omits(secret).press("Remove", nil).says("There are no webhooks.")
}

func TestRejectedResumeIsExplained(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	a := s.Apply(p, 0, J{"resume": s.Upload(p, application.Resume, "cv.pdf", sample.Program())})
	s.Settle()
	admin(t, s).get("/console/applicants/"+a).says("The file is a program", "Résumé Not accepted").omits("Download")
}
