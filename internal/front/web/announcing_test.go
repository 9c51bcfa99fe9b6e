package web_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func (b *browser) set(selector, value string) {
	b.t.Helper()
	b.until(element(selector))
	b.choose(selector, value)
}

func (b *browser) inZone(zone string) {
	b.t.Helper()
	must(b, zone, func(ctx context.Context, page *chromedp.Target) (cdp.Empty, error) {
		return cdp.Call(ctx, page, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
	})
}

// agreeing follows a button that asks first.
func (b *browser) agreeing(selector string) {
	b.t.Helper()
	b.until(element(selector))
	b.eval("window.confirm = () => true")
	b.follow(selector)
}

func TestRecruiterSchedulesTheResultsCancelsAndSchedulesAgain(t *testing.T) {
	s := stacktest.New(t)
	p, b := s.NewPosting(J{"language": "en"}), newBrowser(t, s, "status of 422")
	s.Register(p, 0, 12)
	b.signIn(s.ID)
	for _, move := range [][2]string{{"q=" + stacktest.Email(3), "interview"}, {"stage=applied", "rejected"}} {
		b.open("/console/applicants?lang=en&posting_id=" + p + "&" + move[0])
		b.click("[data-all]")
		b.choose("[name=to_stage]", move[1])
		b.follow("[data-move]")
		b.follow("[data-silent]")
		b.until(element("[data-state=done]"))
	}
	five := s.Now().AddDate(0, 0, 2).Format(time.DateOnly) + "T17:00"
	schedule := func() {
		b.open("/console/postings/" + p)
		b.sees("[data-untold]", "Waiting to be told: 12")
		b.follow("[data-untold] button")
		b.follow("[name=composed]")
		b.sees("[data-text]", "has moved to this stage: Interview")
		b.sees("[data-text] + [data-text]", "we are sorry")
		b.set("#send_at", five)
		b.follow("[value=now]") // a slip of the hand
		b.sees("main", "nothing was sent")
		b.follow("[value=later]")
		b.sees("[data-state=scheduled]", "17:00 (Asia/Seoul)")
	}
	schedule()
	b.agreeing("[data-cancel]")
	b.sees("[data-state=cancelled]", "0 of 12")
	schedule()
	equal(t, "mails before the time", len(s.Sent("mail")), 0)
	s.Pass(72 * time.Hour)
	b.signIn(s.ID)
	b.open("/console/postings/" + p + "/messages")
	b.until(element("[data-all-told]"))
	b.follow(".lines a")
	b.sees("[data-state=done]", "Sent: 12 of 12.")
	equal(t, "mails", len(s.Sent("mail")), 12)
}

func TestDayIsLaidOutAndBookedOnAPhoneInAnotherZone(t *testing.T) {
	s := stacktest.New(t)
	p, b := s.NewPosting(J{"language": "en"}), newBrowser(t, s, "status of 409")
	me, rival, rae := s.ApplyAs(p, 0, J{"name": "Ada"}), s.ApplyAs(p, 1), s.NewReviewers(p, "Rae")[0]
	s.MoveQuietly(p, "interview", me.ApplicantID, rival.ApplicantID)
	must(b, "resize", chromedp.EmulateViewport(375, 760))
	b.signIn(s.ID)
	b.open("/console/postings/" + p + "/interviews?lang=en")
	b.follow("[data-lay-out]")
	b.set(named("day.date"), s.Now().AddDate(0, 0, 7).Format(time.DateOnly))
	b.set(named("day.to"), "14:00")
	b.click("[value='" + rae.MemberID + "']")
	b.follow("[name=look]")
	b.sees("[data-planned]", "13:00–13:30")
	b.follow("main button.primary")
	b.follow("[data-invite]")
	b.follow("[name=composed]")
	b.follow("[value=now]")
	b.sees("[data-state=done]", "Sent: 2 of 2.")

	slots := s.Slots(p)
	pick := func(n int) {
		b.click(fmt.Sprintf("[name=slot_id][value^='%s']", slots[n].ID))
		b.follow("button.send")
	}
	b.inZone("Asia/Kolkata")
	b.open(s.Linked(s.MailsTo()[stacktest.Email(0)][1].Body)[0].Page())
	b.follow("[data-pick]")
	b.sees(".offers time", "06:30")
	b.sees(".offers time", "10:00 (Asia/Seoul)")
	pick(0)
	b.sees("[data-booking]", "06:30 (your time)")
	b.follow("[data-pick]")
	rival.Book(slots[1].ID)
	pick(1)
	b.sees("[data-alert]", "has just been taken")
	b.sees("[data-booking]", "10:00")
	equal(
		t,
		"times left, and the page's overflow",
		b.eval("[document.querySelectorAll('.offers input').length, document.documentElement.scrollWidth - 375]"),
		"2,0",
	)
	pick(3)
	b.sees("[data-booking]", "13:00 (Asia/Seoul)")

	s.Pass(slots[3].StartsAt.Sub(s.Now()) + time.Minute)
	b.open(link(s, s.ID, rae.Email))
	b.follow("main button")
	b.open("/console/interviews")
	b.follow("form[id='" + me.ApplicantID + "'] [name=no_show]")
	b.sees("form[id='"+me.ApplicantID+"']", "No-show")
	b.follow("form[id='" + me.ApplicantID + "'] button")
	b.follow("form[id='" + me.ApplicantID + "'] [data-scorecard]")
	equal(t, "the scorecard's stage", b.eval(element("[name=review_stage]")+".value"), "interview")
}

func TestPreviewLeadsBackToItsWordsAndSendsATestCopy(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(J{"language": "en"})
	id, v := s.Apply(p, 0, J{"name": "Ada"}), admin(t, s)
	form := v.get("/console/applicants/"+id).
		press("Write…", nil).
		press("Preview", url.Values{"subject": {"Hello"}, "body": {"Dear {{nickname}}"}}).
		is(http.StatusUnprocessableEntity).
		says("not a placeholder")
	preview := form.press("Preview", url.Values{"body": {"Dear {{name}}"}}).
		says("Dear Ada").
		press("Send me a test copy", nil).
		says("on its way")
	preview = preview.press("← Change something", nil).says("Dear {{name}}").press("Preview", url.Values{"subject": {"Hello again"}})
	preview.press("Schedule", nil).is(http.StatusUnprocessableEntity)
	preview.press("Send now to 1", nil)
	preview.press("Send now to 1", nil)
	mails := s.MailsTo()
	equal(
		t,
		"mails",
		fmt.Sprint(len(mails[stacktest.Email(0)]), mails[stacktest.Email(0)][1].Subject, len(mails[stacktest.Admin])),
		"2Hello again1",
	)
	v.get("/console/applicants/"+id).says("Hello again", "Dear Ada")
}

func TestEveryPageSaysThatAProviderIsDown(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	s.Break(local.MailFault)
	s.Apply(p, 0)
	s.Apply(p, 1)
	s.Settle()
	for _, path := range []string{"/console", "/console/applicants", "/console/settings"} {
		v.get(path).says("Waiting: 2.", "The next try is at")
	}
	s.Mend()
	s.Pass(time.Minute)
	v.get("/console").omits("The next try is at")
}

func TestConsolesNewPostingHasAnHourlyDigestAndAnOldOneKeepsItsOwn(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	old, v := s.NewPosting(), admin(t, s)
	v.get("/console/postings/"+old+"/edit").press("Save", url.Values{"title": {"Edited"}})
	made := path.Base(v.get("/console/postings/new").press("Create", url.Values{"title": {"New"}}).path)
	equal(t, "digests", fmt.Sprint(s.Posting(old).Digest, " ", s.Posting(made).Digest), "off hourly")
}

func TestTakingBackTimesNeverCancelsOneThatWasPickedMeanwhile(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	me, v := s.ApplyAs(s.NewPosting(J{"language": "en"}), 0), admin(t, s)
	proposal := J{"propose": []time.Time{s.NextMonday(10)}, "reply_by": s.Now().Add(2 * stacktest.Day)}
	s.Schedule(me.ApplicantID, stacktest.Interview(), proposal)
	v.get("/console/applicants/"+me.ApplicantID).press("Take back the times", nil).is(http.StatusOK).omits("Take back the times")
	held := s.Schedule(me.ApplicantID, stacktest.Interview(), proposal).Items
	page := v.get("/console/applicants/" + me.ApplicantID)
	me.Book(held[0].ID)
	page.press("Take back the times", nil).is(http.StatusConflict)
	equal(t, "booked", s.Slots(me.Get().PostingID)[0].Booked, 1)
}

func TestStaleSlotFormsChangeNothingUnseen(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(J{"language": "en"}), admin(t, s)
	rae, me := s.NewReviewers(p, "Rae")[0], s.ApplyAs(p, 0)
	slots := s.LaySlots(p, 2, J{"interviewers": []string{rae.MemberID}})
	s.Invite(p, me.ApplicantID)
	path := "/console/postings/" + p + "/slots/" + slots[0]
	form, page, picker := v.get(path), v.get("/console/applicants/"+me.ApplicantID), newVisitor(t, s).get(me.Page()+"/interview")
	me.Book(slots[0])
	form.press("Cancel the slot", nil).is(http.StatusConflict)
	page.press("Book", url.Values{"slot_id": {slots[1]}}).is(http.StatusConflict)
	warned := form.press("Save", url.Values{"minutes": {"90"}}).is(http.StatusConflict).says("Rae has another interview")
	warned.press("Save", nil).is(http.StatusOK)
	form.press("Save", url.Values{"location": {"Upstairs"}}).is(http.StatusConflict).says("Someone else")

	shown := value(picker.find("value", s.Slots(p)[1].StartsAt.Format(time.RFC3339)), "value")
	s.Do("PATCH /v1/postings/"+p+"/slots/"+slots[1], J{"starts_at": s.Now().AddDate(0, 0, 9)}, nil)
	picker.press("Book this time", url.Values{"slot_id": {shown}}).is(http.StatusConflict).says("has been moved")
	equal(t, "their seat", me.Get().Interview.SlotID, slots[0])
}
