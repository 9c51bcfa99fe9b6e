package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"jiwon/internal/formats/sample"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// centre returns the middle of an element on the screen.
func (b *browser) centre(selector string) (x, y float64) {
	b.t.Helper()
	b.eval(element(selector) + `.scrollIntoView({block: "nearest"})`)
	at := must(b, selector, chromedp.Evaluate[[2]float64](
		`(box => [box.x + box.width / 2, box.y + box.height / 2])(`+element(selector)+`.getBoundingClientRect())`))
	return at[0], at[1]
}

// cover stretches an element over the screen, so that it is under the finger wherever that lands.
func (b *browser) cover(selector string) {
	b.t.Helper()
	b.eval(`Object.assign(` + element(selector) + `.style, {position: "fixed", inset: 0, zIndex: 9})`)
}

func TestDoubleTapOnSendMakesOneApplicationAndShowsItsConfirmation(t *testing.T) {
	s, _, b := filledIn(t, nil)
	must(b, "a phone", chromedp.EmulateViewport(375, 760, chromedp.EmulateMobile, chromedp.EmulateTouch))
	arrived, release := s.Hold(func(call *local.Call) bool { return call.Writes("applicant") })
	b.click("[data-check]")
	b.cover("footer a")
	b.settle()
	x, y := b.centre("dialog .primary")
	tap := func() { b.t.Helper(); must(b, "tap", chromedp.TapXY(x, y)) }
	tap()
	tap()
	arrived()
	b.settle()
	tap() // an impatient one, on a slow line
	release()
	b.until(element("[data-received]") + " || !" + element("form[data-draft]"))
	equal(t, "the page", b.eval(element("h1")+".innerText"), "We received your application")
	equal(t, "applicants", len(s.Find()), 1)
}

// Each page that takes another's place at a tap has something that must not be pressed unseen.
func TestWhatAppearsUnderTheFingerTakesNoTapAtFirst(t *testing.T) {
	s, _, b := filledIn(t, nil)
	b.eval(`new MutationObserver(() => {
		for (const selector of ["dialog[open] .primary", "[data-own]"]) {
			const appeared = document.querySelector(selector);
			if (appeared) window[selector] ??= getComputedStyle(appeared).pointerEvents;
		}
	}).observe(document, {subtree: true, childList: true, attributeFilter: ["open"]})`)
	b.click("[data-check]")
	b.follow("dialog .primary")
	equal(t, "the dialog's button", b.eval(`window["dialog[open] .primary"]`), "none")
	equal(t, "the confirmation's link", b.eval(`window["[data-own]"]`), "none")
	b.follow("[data-own]")
	equal(t, "applicants", len(s.Find()), 1)
}

func TestFormStaysWhenItsPostingIsClosedOrHidden(t *testing.T) {
	s, p, b := filledIn(t, city, "status of 409", "status of 404")
	change := func(fields J) { s.Do("PATCH /v1/postings/"+p, fields, nil) }
	b.write(named("answers.why"), "A long essay.")
	b.attach("#resume", "cv.txt", []byte("CV"))
	b.uploaded("resume")
	for said, fields := range map[string]J{
		"The posting has closed, so your application was not sent": {"status": "closed"},
		"not sent. What you entered is still here. The posting is": {"opens_at": s.Now().Add(time.Hour)},
	} {
		change(fields)
		b.click("button.send")
		b.sees("main", said)
		equal(t, "the essay", b.eval(element(named("answers.why"))+".value"), "A long essay.")
		must(b, "reload", chromedp.Reload())
		b.sees("[data-unsent-draft]", "Why\nA long essay.")
		change(J{"status": "open", "opens_at": s.Now().Add(-time.Hour)})
		must(b, "reload", chromedp.Reload())
		b.click("#consent")
	}
	equal(t, "applicants", len(s.Find()), 0)
	b.follow("button.send")
	equal(t, "the résumé", s.Applicant(s.Find()[0].ID).Resume.Filename, "cv.txt")
}

func TestHiddenPostingGivesBackOnlyWhatWasSent(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(city), newVisitor(t, s)
	arrived, late := v.get(careers(s, p)), v.get(careers(s, p))
	arrived.press("Send", gildong())
	s.Do(
		"PATCH /v1/postings/"+p,
		J{"opens_at": s.Now().Add(time.Hour), "title": "Secret", "questions": []J{{"label": "Secret", "type": "text"}}},
		nil,
	)

	_, entered := late.form("Send")
	entered.Set("name", "임꺽정")
	entered.Set("answers.why", "A long essay.")
	hidden := v.post(careers(s, p), entered).is(http.StatusNotFound).says("was not sent", "임꺽정", "Why", "A long essay.").omits("Secret")
	never := strings.Replace(careers(s, p), p, s.ID+"_01ARZ3NDEKTSV4RRFFQ69G5FAV", 1)
	equal(t, "one that never was", text(v.post(never, entered).is(http.StatusNotFound).root), text(hidden.root))
	equal(t, "its page", text(v.get(never).is(http.StatusNotFound).root), text(v.get(careers(s, p)).is(http.StatusNotFound).root))
	upload := v.post(careers(s, p)+"/uploads", url.Values{"kind": {"resume"}, "filename": {"a.pdf"}, "size": {"1"}}).is(http.StatusNotFound)
	includes(t, upload.body, `"problem":"There is no such posting."`)

	arrived.press("Send", gildong()).is(http.StatusOK).says("We received your application", s.Find()[0].Code).omits("Secret")
	equal(t, "applicants", len(s.Find()), 1)
}

func TestMistypedAddressIsMendedAfterALostReply(t *testing.T) {
	s, _, b := filledIn(t, fullForm(""), "status of 409")
	b.click(`[value="신입"]`)
	b.write(named("answers.essay"), "The first version")
	b.attach("#resume", "cv.txt", []byte("CV"))
	b.attach(`[id="answers.work"]`, "work.txt", []byte("Work"))
	b.uploaded("resume")
	b.uploaded("answers.work")
	b.eval(`(real => window.fetch = async (...request) => {
		await real(...request);
		window.fetch = real;
		throw new TypeError("dropped");
	})(fetch)`)
	b.click("button.send")
	b.until(element("[data-unsent]:not([hidden])"))
	stranger := s.Linked(s.MailsTo()["gildong@example.com"][0].Body)[0]

	b.eval(element("#email") + `.value = "hong@example.com"`)
	b.click("button.send")
	b.sees("[data-earlier]", "what you changed after it was not saved")
	equal(t, "the differences", strings.Join(strings.Fields(b.eval(element("[data-earlier] dl")+".innerText")), " "),
		"Email We have gildong@example.com This form hong@example.com")
	equal(t, "the link", b.eval(element("[data-own]")+".href"), s.URL+stranger.Page())
	b.follow("[data-earlier] .primary")
	b.sees("main", "Your correction is saved")
	equal(t, "drafts left", b.eval("sessionStorage.length"), "0")
	b.follow("[data-own]")
	b.sees(".details", "hong@example.com")

	equal(t, "the mailed link", s.URL+s.Linked(s.MailsTo()["hong@example.com"][0].Body)[0].Page(), b.eval("location"))
	newVisitor(t, s).get(stranger.Page()).is(http.StatusNotFound)
	a := s.Applicant(stranger.ApplicantID)
	equal(t, "applicants", len(s.Find()), 1)
	equal(t, "files", fmt.Sprint(a.Resume.Filename, " ", len(a.Attachments), a.Answers["work"].Values), "cv.txt 1 [work.txt]")
	s.AuditIsClean()
}

func TestOnlyAFormsOwnSecretKeyOpensItsApplication(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting()
	form := func() reply { return newVisitor(t, s).get(careers(s, p)) }
	with := func(key, name string) url.Values {
		entered := gildong()
		entered["key"], entered["name"] = []string{key}, []string{name}
		return entered
	}
	opensNothing := func(key string) {
		t.Helper()
		for _, seen := range []string{"", "any"} {
			entered := with(key, "Another")
			entered.Set("earlier", seen)
			page := form().press("Send", entered).says("nothing was saved this time")
			if strings.Contains(page.body, "jwa_") || strings.Contains(page.body, "홍길동") || len(s.Find("q", "Another")) > 0 {
				t.Errorf("the key %q opens an application", key)
			}
		}
	}

	t.Log("a program's key may be anything, whatever it looks like")
	for _, key := range []string{"gildong@example.com", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} {
		s.Keyed(key).Apply(p, 0, J{"name": "홍길동", "email": "gildong@example.com"})
		opensNothing(key)
	}
	form().press("Send", with("1", "홍길동"))
	opensNothing("1")

	t.Log("the same address from another form is another application")
	first := form()
	key := first.holds("Send", "key")
	mine := value(first.press("Send", gildong()).find("data-own", ""), "href")
	equal(t, "another form has that link", strings.Contains(form().press("Send", gildong()).body, mine), false)

	t.Log("the API tells nothing, even for a form's key")
	refused := s.Keyed(key).Refused(http.StatusConflict, "POST /v1/applications", stacktest.Application(p, 0))
	equal(t, "the API's answer has a token", strings.Contains(fmt.Sprint(refused), "jwa_"), false)

	t.Log("the key is worth no more than the first link")
	s.Linked(s.URL + mine)[0].Correct(J{"email": "new@example.com"})
	opensNothing(key)
}

func TestChangesAfterALostReplyOverwriteNothingUnseen(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(city)
	form, entered := newVisitor(t, s).get(careers(s, p)), gildong()
	entered["resume"] = []string{s.Upload(p, application.Resume, "old.pdf", sample.PDF("Old"))}
	form.press("Send", entered)
	id := s.Find()[0].ID

	entered.Set("language", "ko") // which is no change to the application
	form.press("Send", entered).confirms(p)

	entered["resume"], entered["resume_filename"] = []string{s.Upload(p, application.Resume, "new.txt", []byte("New"))}, []string{"new.txt"}
	asked := form.press("Send", entered).is(http.StatusConflict).says("old.pdf", "new.txt")
	s.Do("PATCH /v1/applicants/"+id, J{"answers": J{"city": "Busan"}}, nil)
	asked = asked.press("Save the changes", nil).is(http.StatusConflict).says("has changed since", "Busan")
	asked = asked.press("Save the changes", url.Values{"email": {"gildong@"}}).is(http.StatusUnprocessableEntity)
	asked.press("Save the changes", url.Values{"email": entered["email"], "answers.city": {"Busan"}}).says("Your correction is saved")
	s.Settle()
	equal(t, "the résumé", s.Applicant(id).Resume.Filename, "new.txt")

	t.Log("someone else, at the same computer")
	form.press("Send", url.Values{"name": {"임꺽정"}, "email": {"im@example.com"}, "consent": {"yes"}}).
		press("That application is someone else's", nil).says("Nothing has been sent yet").press("Send", nil).says("We received")
	equal(t, "applicants", fmt.Sprint(len(s.Find()), s.Applicant(id).Name), "2홍길동")
}

func TestRenamingAnOptionThatWasChosenAsksFirst(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	choice := J{"id": "shift", "label": "Shift", "type": "choice", "options": []string{"Day", "Night", "Any"}}
	p := s.NewPosting(J{"questions": []J{choice, {"id": "jobs", "label": "Jobs", "type": "group", "questions": []J{choice}}}})
	s.Apply(p, 0, J{"answers": J{"shift": "Night", "jobs": []J{{"shift": "Day"}, {"shift": "Day"}}}})
	s.Apply(p, 1, J{"answers": J{"shift": "Night"}})
	const top, part = "questions[0].options", "questions[1].questions[0].options"
	editor := func() reply { return admin(t, s).get("/console/postings/" + p + "/edit") }

	editor().press("Save", url.Values{top: {"Night\nDaytime\nAny"}, part: {"Day\nNight"}}).says("Saved.")
	asked := editor().press("Save", url.Values{top: {"Late\nDaytime\nAny"}, part: {"Daytime\nNight"}}).omits("Saved.")
	includes(t, text(asked.find("id", top+"-warning")), "Applicants who chose “Night”: 2.")
	includes(t, text(asked.find("id", part+"-warning")), "Applicants who chose “Day”: 1.")
	asked.press("Save anyway", nil).says("Saved.")
}

func TestConditionThatIsAddedAsACorrectionIsSavedDropsNothing(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(city)
	me := s.ApplyAs(p, 0)
	form := newVisitor(t, s).get(me.Page() + "/edit")
	s.Settle()
	// The page reads the applicant and checks the form, and then the correction reads it again.
	var reads atomic.Int64
	second := func(call *local.Call) bool {
		input, err := json.Marshal(call.Input)
		return err == nil && call.Function == "Applicants" && strings.Contains(string(input), me.ApplicantID) && reads.Add(1) == 2
	}
	s.Intercept(second, func(_ context.Context, _ *local.Call, do func() error) error {
		why := stacktest.With(J{"id": "why", "label": "Why", "type": "long_text"}, J{"show_if": J{"question": "city", "equals": "Seoul"}})
		s.Do("PATCH /v1/postings/"+p, J{"questions": []J{{"id": "city", "label": "City", "type": "text"}, why}}, nil)
		return do()
	})
	form.press("Save", url.Values{"answers.why": {"A long essay."}}).is(http.StatusConflict).says("The questions changed", "A long essay.")
}

func TestChangedFileQuestionIsMarkedAndKeepsItsFile(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	ask := func(label, kind string) J { return J{"questions": []J{{"id": "work", "label": label, "type": kind}}} }
	p := s.NewPosting(ask("Work", "file"))
	form, entered, upload := newVisitor(t, s).get(careers(s, p)), gildong(), s.Upload(p, application.Attachment, "work.txt", []byte("A"))
	entered["answers.work"], entered["answers.work_filename"] = []string{upload}, []string{"work.txt"}

	s.Do("PATCH /v1/postings/"+p, ask("Portfolio", "file"), nil)
	told := form.press("Send", entered).is(http.StatusConflict).says("It was “Work”", "work.txt")
	equal(t, "the file", told.holds("Send", "answers.work"), upload)

	s.Do("PATCH /v1/postings/"+p, ask("Work", "url"), nil)
	told = form.press("Send", entered).is(http.StatusConflict).says("Your answer was: work.txt")
	equal(t, "the address", told.holds("Send", "answers.work"), "")
}

func TestEntriesAreNotDoubledWhenAFormIsSentOnAfterItsSession(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(fullForm("")), admin(t, s)
	form := v.get("/console/postings/" + p + "/add")
	s.Advance(365 * 24 * time.Hour)
	entered := gildong()
	entered["answers.kind"], entered["answers.jobs[0].company"] = []string{"경력"}, []string{"Initech"}
	kept := form.press("Add an applicant", entered).is(http.StatusUnauthorized)
	v.post(link(s, s.ID, stacktest.Admin), nil)
	kept.press("Send it again", nil).says("Saved.")
	equal(t, "entries", len(s.Applicant(s.Find()[0].ID).Answers["jobs"].Entries), 1)
}
