package behaviour

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

var whyAndWork = J{
	"questions": []J{
		{"id": "why", "label": "Why?", "type": "long_text", "required": true},
		{"id": "work", "label": "Portfolio", "type": "file"},
	},
}

func why(text string) J { return J{"answers": J{"why": text}} }

func answerTo(c stacktest.Company, route string) string {
	var body json.RawMessage
	c.Do(route, nil, &body)
	return string(body)
}

func TestTokenOpensOnlyItsOwnApplication(t *testing.T) {
	s, p := setup(t)
	other := s.NewCompany("Other")
	mine, theirs, abroad := s.ApplyAs(p, 0), s.ApplyAs(p, 1), other.ApplyAs(other.NewPosting(), 2)
	entered := stacktest.Self{Company: s.Company, ApplicantID: s.Register(p, 3, 1)[0]}
	equal(t, "their own", mine.Get().Email, stacktest.Email(0))
	equal(t, "found by the number", idsOf(s.Find("q", strings.ToLower(mine.Number))), []string{mine.ApplicantID})

	missing := mine.Showing(mine.Client.Key)
	missing.ApplicantID = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
	want := missing.Refused(http.StatusNotFound, missing.Route("GET"), nil)
	secret := mine.Client.Key[strings.LastIndex(mine.Client.Key, "_"):]
	for _, target := range []stacktest.Self{theirs, abroad, entered} {
		for _, token := range []string{
			mine.Client.Key, "jwa_" + target.ID + secret, "jwa_" + target.ID + "_", "jwa_" + target.ID, s.Client.Key, "", "jwa_#/é",
		} {
			for method, body := range map[string]any{"GET": nil, "PATCH": J{"name": "Mallory"}, "DELETE": nil} {
				equal(t, method+" with "+token, target.Showing(token).Refused(http.StatusNotFound, target.Route(method), body), want)
			}
		}
	}
	mine.Refused(http.StatusUnauthorized, "GET /v1/applicants/"+mine.ApplicantID, nil)
	equal(t, "the other's name", theirs.Get().Name, stacktest.Person(1)["name"].(string))
}

func TestTokenIsInNothingThatStaffOrTheLogsHold(t *testing.T) {
	s, p := setup(t, whyAndWork, J{"followers": []string{"team@example.com"}})
	s.Break(local.MailFault)
	me := s.Keyed("once").ApplyAs(p, 0, why("Because"))
	first := me.Client.Key
	me = me.Showing(string(me.Correct(J{"email": "new@example.com"}).Token))
	s.Settle()
	seen := answerTo(s.Company, "GET /v1/dead-letters")
	s.Mend()
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	s.Do("POST /v1/exports", J{"posting_id": p, "format": "csv"}, nil)
	mails := s.MailsTo()
	contains(t, mails["new@example.com"][0].Body, me.Page())
	for _, route := range []string{"applicants", "applicants/" + me.ApplicantID, "applicants/" + me.ApplicantID + "/history", "access-log"} {
		seen += answerTo(s.Company, "GET /v1/"+route)
	}
	seed := stacktest.Values[application.Applicant](s, s.Items(), "applicant")[0].Seed
	for _, secret := range []string{"jwa_", first[len(first)-32:], me.Client.Key[len(first)-32:]} {
		equal(t, "in the table, the bucket or the logs", s.Traces(secret), nil)
		equal(t, "shown to staff", strings.Contains(seen+fmt.Sprint(mails["team@example.com"], mails[stacktest.Email(0)]), secret), false)
	}
	equal(t, "the seed is shown or logged", strings.Contains(seen+s.Logs(), seed), false)
	equal(t, "a repeat of the application gives the dead token", s.Keyed("once").ApplyAs(p, 0, why("Because")).Client.Key, first)
}

func TestNothingThatStaffDoShowsToTheApplicant(t *testing.T) {
	s, p := setup(t, whyAndWork)
	me := s.ApplyAs(p, 0, why("Because"), J{"resume": s.Upload(p, application.Resume, "mine.pdf", sample.PDF("Mine"))})
	s.Settle()
	view := func() (all string) {
		for _, path := range []string{me.Page(), me.Page() + "/edit", me.Page() + "/withdraw"} {
			all += fetch(s, path)
		}
		return all + answerTo(me.Company, me.Route("GET"))
	}
	before, id := view(), me.ApplicantID
	contains(t, before, "mine.pdf")

	s.Apply(p, 0, why("A twin"))
	s.NewReviewers(p, "Rae")[0].Score(id, 1)
	s.Do("POST /v1/applicants/"+id+"/notes", J{"text": "Weak"}, nil)
	s.Do(
		"PATCH /v1/applicants/"+id,
		J{
			"stage":   "rejected",
			"tags":    []string{"no"},
			"answers": J{"work": s.Upload(p, application.Attachment, "found.pdf", sample.PDF("Found"))},
		},
		nil,
	)
	s.Do("POST /v1/applicants/"+id+"/files", J{"upload": s.Upload(p, application.Attachment, "task.pdf", sample.PDF("Task"))}, nil)
	s.Do("POST /v1/applicants/"+id+"/files", J{"upload": s.Upload(p, application.Photo, "theirs.jpg", []byte("no photo"))}, nil)
	s.Settle()
	equal(t, "what the applicant sees", view(), before)
	equal(t, "mails, the duplicate's receipt included", len(s.MailsTo()[stacktest.Email(0)]), 2)

	me.Correct(J{"photo": nil, "name": "홍길동"})
	equal(t, "files of staff's that are left", len(s.Applicant(id).Attachments), 3)
}

func TestCorrectionThatRacesWithAStaffEditLosesNeither(t *testing.T) {
	s, p := setup(t, whyAndWork)
	for n, held := range []string{"Applicants", "Staff"} {
		me := s.ApplyAs(p, n, why("Before"))
		s.Settle()
		writers := map[string]func(){
			"Applicants": func() { me.Correct(why("After")) },
			"Staff":      func() { s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"name": "임꺽정", "stage": "offer"}, nil) },
		}
		arrived, release := s.Hold(func(call *local.Call) bool { return call.Function == held && call.Writes("applicant") })
		done := make(chan struct{})
		go func() { defer close(done); writers[held]() }()
		arrived()
		writers[map[string]string{"Applicants": "Staff", "Staff": "Applicants"}[held]]()
		release()
		<-done
		a := s.Applicant(me.ApplicantID)
		equal(t, held+" was held", []any{a.Name, a.Stage, a.Answers["why"].Values, a.Version}, []any{"임꺽정", "offer", []string{"After"}, 3})

		revision := me.Get().Revision
		me.Correct(why("Again"))
		s.Refused(http.StatusConflict, "PATCH /v1/applicants/"+a.ID, J{"version": a.Version, "answers": J{"why": "Staff's"}})
		me.Refused(http.StatusConflict, me.Route("PATCH"), J{"revision": revision, "name": "홍길동"})
		me.Correct(J{"revision": revision, "answers": J{"why": "Again"}}) // a repeat
	}
	s.AuditIsClean()
}

func TestStaffSeeACorrectionAndWhichReviewsCameBeforeIt(t *testing.T) {
	s, p := setup(t, whyAndWork)
	me, team := s.ApplyAs(p, 0, why("Kotlin")), s.NewReviewers(p, "Rae", "Sam")
	team[0].Score(me.ApplicantID, 4)
	equal(
		t,
		"an emptied answer",
		locations(me.Refused(http.StatusUnprocessableEntity, me.Route("PATCH"), J{"email": "", "answers": J{"why": ""}})),
		[]string{"body.answers.why", "body.email"},
	)
	me.Correct(J{"name": "홍길동", "answers": J{"why": "Erlang"}})
	equal(t, "found at once", idsOf(s.Find("q", "홍길동")), []string{me.ApplicantID})
	team[1].Score(me.ApplicantID, 2)
	outdated := func() []bool {
		return api.Map(s.Reviews(me.ApplicantID), func(r staff.Review) bool { return r.BeforeCorrection })
	}
	equal(t, "given before", outdated(), []bool{true, false})
	team[0].Score(me.ApplicantID, 4)
	equal(t, "after confirming it", outdated(), []bool{false, false})
	lines := slices.DeleteFunc(s.History(me.ApplicantID), func(c staff.Change) bool { return c.Type != history.Edited })
	equal(t, "the history", []any{len(lines), lines[0].ByApplicant, lines[0].Fields}, []any{1, true, []string{"answers.why", "name"}})
	s.Settle()
	equal(t, "the words", [2]int{len(s.Find("text", "Erlang")), len(s.Find("text", "Kotlin"))}, [2]int{1, 0})
}

func TestAfterTheDeadlineAnApplicantCanOnlyReadAndWithdraw(t *testing.T) {
	s, p := setup(t, whyAndWork, J{"closes_at": time.Now().Add(time.Hour)})
	me := s.ApplyAs(
		p,
		0,
		J{
			"channel": "campusfair",
			"answers": J{"why": "privatereason", "work": s.Upload(p, application.Attachment, "privatework.pdf", sample.PDF("Work"))},
		},
	)
	me = me.Showing(string(me.Correct(J{"email": "second@example.com"}).Token))
	s.Pass(2 * time.Hour)
	equal(t, "open", me.Get().Open, false)
	equal(t, "the error", me.Refused(http.StatusConflict, me.Route("PATCH"), why("Late")).Code, "posting_closed")
	me.Do(me.Route("DELETE"), nil, nil)
	equal(t, "listed", len(s.Find()), 0)
	me.Refused(http.StatusNotFound, me.Route("GET"), nil)
	s.Pass(time.Hour)
	equal(t, "traces", s.Traces("privatereason", "privatework", "second@example.com", stacktest.Email(0)), nil)
	for _, item := range s.Items() {
		equal(t, "the channel is in a "+item.Text("type"), strings.Contains(item.Text("doc"), "campusfair"), item.Text("type") == "tally")
	}
	equal(t, "objects", s.Stored(), nil)
	contains(t, answerTo(s.Company, "GET /v1/access-log"), `"actor":"applicant","action":"delete"`)
	s.AuditIsClean()
}

func TestFileIsReplacedOnlyByOneThatIsAccepted(t *testing.T) {
	s, p := setup(t, whyAndWork, J{"language": "en"})
	send := func(name string, data []byte) J {
		return J{
			"resume":  s.Upload(p, application.Resume, name, data),
			"answers": J{"why": "Because", "work": s.Upload(p, application.Attachment, name, data)},
		}
	}
	me := s.ApplyAs(p, 0, send("first.pdf", sample.PDF("First")))
	files := func() (all []string) {
		s.Settle()
		app := me.Get()
		for _, f := range app.Files {
			all = append(all, fmt.Sprint(f.Kind, " ", f.Filename, " ", f.Status))
		}
		return append(sorted(all...), app.Answers["work"].Values...)
	}
	equal(t, "at first", files(), []string{"attachment first.pdf ready", "resume first.pdf ready", "first.pdf"})

	me.Correct(send("see evil.example.exe", []byte("MZ\x00\x00")))
	equal(
		t,
		"after a bad one",
		files(),
		[]string{
			"attachment first.pdf ready",
			"attachment see evil.example.exe rejected",
			"resume first.pdf ready",
			"resume see evil.example.exe rejected",
			"first.pdf",
		},
	)
	told := s.MailsTo()[stacktest.Email(0)][1:]
	equal(t, "mails", len(told), 2)
	for _, place := range []string{"Résumé: ", "Portfolio: "} {
		contains(t, told[0].Body+told[1].Body, place+me.Get().Resume.Reason)
	}
	contains(t, told[0].Body, me.Page())
	equal(t, "the file's name is passed on", strings.Contains(fmt.Sprint(told), "evil"), false)

	good := send("second.pdf", sample.PDF("Second"))
	me.Correct(good)
	me.Correct(good)
	equal(t, "after a good one", files(), []string{"attachment second.pdf ready", "resume second.pdf ready", "second.pdf"})
	me.Correct(J{"resume": nil, "answers": J{"work": nil}})
	equal(t, "after removing both", files(), nil)
	equal(t, "objects", s.Stored(), nil)
	s.AuditIsClean()
}

func TestChangedAddressEndsOldLinksAndTellsBothAddresses(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	me, entered := s.ApplyAs(p, 0), s.Register(p, 1, 1)[0]
	s.Settle()
	s.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"email": "right@example.com", "stage": "offer"}, nil)
	s.Do("PATCH /v1/applicants/"+entered, J{"email": "quiet@example.com"}, nil)
	me.Refused(http.StatusNotFound, me.Route("GET"), nil)
	mails := s.MailsTo()
	equal(t, "recipients", len(mails), 2)
	old := mails[stacktest.Email(0)][1].Body
	contains(t, old, "was changed")
	equal(t, "the old address learns the new one, or a link", strings.Contains(old, "right@") || s.Linked(old) != nil, false)
	equal(t, "the new link opens", s.Linked(mails["right@example.com"][0].Body)[0].Get().Email, "right@example.com")
	s.Pass(2 * time.Hour)
	equal(t, "traces of the old address", s.Traces(stacktest.Email(0)), nil)
}

func TestLostLinkIsMailedWithoutSayingWhoHasApplied(t *testing.T) {
	s, p := setup(t)
	first, second := s.ApplyAs(p, 0), s.Register(s.NewPosting(), 0, 1)[0]
	s.Apply(p, 1)
	s.Settle()
	calls, public := s.Record(), first.Showing("")
	asked := map[string]int{}
	for _, email := range []string{" " + strings.ToUpper(stacktest.Email(0)), "stranger@example.com"} {
		from := len(calls())
		status, err := public.Client.Do(t.Context(), "POST /v1/application-links", J{"company_id": s.ID, "email": email}, nil)
		equal(t, "the answer", []any{status, err}, []any{http.StatusAccepted, nil})
		for _, call := range calls()[from:] {
			if call.Function == "Applicants" {
				asked[email]++
			}
		}
		s.Settle()
	}
	equal(t, "the calls for a stranger", asked["stranger@example.com"], asked[" "+strings.ToUpper(stacktest.Email(0))])
	mails := s.MailsTo()
	equal(t, "mails", []int{len(mails), len(mails[stacktest.Email(0)])}, []int{2, 3})
	equal(
		t,
		"what the links open",
		sorted(api.Map(mails[stacktest.Email(0)][1:], func(m local.Sent) string { return s.Linked(m.Body)[0].Get().ID })...),
		[]string{first.ApplicantID, second},
	)
	equal(t, "traces", s.Traces("stranger@"), nil)
	equal(t, "dead letters", s.DeadLetters(), nil)
}

func TestLostLinkIsOfTheFiveLatestApplicationsThatStillHaveTheAddress(t *testing.T) {
	s, old := setup(t)
	email := stacktest.Email(0)
	enter := func(p string) string {
		s.Advance(time.Second)
		defer s.Settle()
		return s.Register(p, 0, 1)[0]
	}
	s.Advance(time.Second)
	recent := s.NewPosting()
	ids := []string{enter(old), enter(old), enter(old), enter(old), enter(recent), enter(recent), enter(recent), enter(recent)}
	s.Do("PATCH /v1/postings/"+old, J{"status": "closed"}, nil)
	s.Do("PATCH /v1/applicants/"+ids[6], J{"email": "other@example.com"}, nil)
	s.Do("DELETE /v1/applicants/"+ids[7], nil, nil)
	s.Settle()
	before := len(s.MailsTo()[email])
	s.Do("POST /v1/application-links", J{"company_id": s.ID, "email": email}, nil)
	s.Settle()
	opened := api.Map(s.MailsTo()[email][before:], func(m local.Sent) string { return s.Linked(m.Body)[0].Get().ID })
	equal(t, "what the links open", sorted(opened...), sorted(ids[1:6]...))
}

func TestEveryMailThatAStrangerCanCauseSpendsTheReceiptsCap(t *testing.T) {
	s, p := setup(t)
	const victim = "victim@example.com"
	me := s.ApplyAs(p, 0, J{"email": victim})
	for range 3 { // each turn would send the victim four mails
		s.Settle()
		me.Correct(J{"photo": s.Upload(p, application.Photo, "a.jpg", []byte("no photo"))})
		me.Do("POST /v1/application-links", J{"company_id": s.ID, "email": victim}, nil)
		for _, email := range []string{"other@example.com", victim} {
			s.Settle()
			me = me.Showing(string(me.Correct(J{"email": email}).Token))
		}
	}
	equal(t, "mails", len(s.MailsTo()[victim]), 10)
}

func TestMailIsInTheLanguageAppliedInAndTheChannelIsKept(t *testing.T) {
	s, p := setup(t, J{"blind": true})
	s.Do("PATCH /v1/company", J{"templates": J{"receipt.ko": J{"subject": "접수", "body": "우리 문구"}}}, nil)
	korean, english := s.ApplyAs(p, 0), s.ApplyAs(p, 1, J{"language": "en", "channel": " LinkedIn "})
	s.Settle()
	var preview struct{ Message, Translation struct{ Body string } }
	s.Do("POST /v1/moves", J{"posting_id": p, "from_stage": "applied", "to_stage": "rejected", "notify": true, "dry_run": true}, &preview)
	contains(t, preview.Translation.Body, "we are sorry")
	s.Do("PATCH /v1/applicants/"+english.ApplicantID, J{"stage": "rejected", "notify": true}, nil)
	mails := s.MailsTo()
	own := strings.TrimSpace(mails[stacktest.Email(0)][0].Body)
	equal(
		t,
		"the company's own receipt, with the link at its end",
		[]bool{strings.HasPrefix(own, "우리 문구"), strings.HasSuffix(own, korean.Page())},
		[]bool{true, true},
	)
	contains(t, mails[stacktest.Email(1)][0].Body, "Application number: "+english.Number)
	contains(t, mails[stacktest.Email(1)][1].Body, "we are sorry")
	contains(t, fetch(s, english.Page()), `<html lang="en">`)

	equal(t, "by channel", idsOf(s.Find("channel", "linkedin")), []string{english.ApplicantID})
	equal(t, "the channel", s.Applicant(english.ApplicantID).Channel, "LinkedIn")
	blind := s.NewReviewers(p, "Rae")[0]
	equal(t, "for a blind reviewer", []any{len(blind.Find("channel", "linkedin")), blind.Applicant(english.ApplicantID).Channel}, []any{0, ""})
	bad := stacktest.Application(p, 2, J{"language": "fr", "channel": strings.Repeat("x", 61)})
	equal(
		t,
		"refused",
		locations(s.Refused(http.StatusUnprocessableEntity, "POST /v1/applications", bad)),
		[]string{"body.channel", "body.language"},
	)
}
