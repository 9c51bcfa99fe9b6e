package web_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// strike presses a key by its place and what it types, as keyboards differ in both.
func (b *browser) strike(code, key string, shift bool) {
	b.eval(fmt.Sprintf(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {code: %q, key: %q, shiftKey: %t, bubbles: true}))`, code, key, shift))
}

func (b *browser) addNote(text string) {
	b.t.Helper()
	b.write("#text", text)
	b.leaving(func() { b.strikeSave() })
}

func (b *browser) strikeSave() {
	b.eval(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {code: "Enter", key: "Enter", ctrlKey: true, bubbles: true}))`)
}

func TestSavingANoteOnAStalePageDoesNotLetTheNextKeyRejectAHire(t *testing.T) {
	s, ids, b := screening(t, "status of 409")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	b.addNote("Weak")
	b.press("6")
	b.sees("[data-alert]", "Someone else has changed")
	equal(t, "their stage", s.Applicant(ids[0]).Stage, "hired")

	s.Do("PATCH /v1/applicants/"+ids[0], J{"tags": []string{"Go"}}, nil)
	b.leaving(func() { b.strike("Numpad4", "4", false) })
	equal(t, "their stage, after a colleague's tag and the number pad", s.Applicant(ids[0]).Stage, "offer")
}

func TestWhatIsTypedOnAnApplicantIsKeptThroughAMoveOrAskedAbout(t *testing.T) {
	s, ids, b := screening(t)
	b.addNote("Good")
	b.click(".note summary")
	b.write(".note textarea", " and quick")
	b.press(kb.Escape)

	arrived, release := s.Hold(func(call *local.Call) bool { return call.Operation == "TransactWriteItems" })
	b.leaving(func() {
		b.press("2")
		arrived()
		b.write("#tags", "Go")
		release()
	})
	equal(t, "the note and the tag", b.eval(`[document.querySelector(".note [open] textarea").value.includes("and quick"), tags.value, document.activeElement.id]`), "true,Go,tags")

	b.eval(`window.confirm = (question) => !(window.asked = question)`)
	b.press(kb.Escape)
	b.press("j")
	b.until(`window.asked?.includes("not saved")`)
	b.isAt(ids[0])
	b.eval(`window.confirm = () => true`)
	b.press("j")
	b.isAt(ids[1])
}

func TestUnsentScoreDoesNotLandOnARewrittenCriterion(t *testing.T) {
	s, ids, b := screening(t)
	setCard := func(second string) {
		card := J{"criteria": []J{{"id": "a", "label": "Skill"}, {"id": "b", "label": second}}}
		s.Do("PATCH /v1/postings/"+s.Applicant(ids[0]).PostingID, J{"scorecards": J{"applied": card}}, nil)
	}
	setCard("Writing")
	b.open("/console/applicants/" + ids[0] + "?view=review")
	b.press("4")
	b.press("2")
	setCard("Honesty")
	b.leaving(func() { b.eval("location.reload()") })

	b.sees("#scorecard", "The scorecard has changed since you gave these scores: Skill 4 · Writing 2")
	equal(t, "the scores", b.eval(`[...document.querySelectorAll(".criterion :checked")].map((box) => box.name + box.value)`), "scores.a4")
}

func TestKeysLeadPastADeletedApplicantAndSayWhereTheListEnds(t *testing.T) {
	s, ids, b := screening(t, "status of 404")
	s.Do("DELETE /v1/applicants/"+ids[1], nil, nil)
	b.press("j")
	b.sees("main", "They may have had themselves erased")
	b.press("j")
	b.isAt(ids[2])

	b.leaving(func() { b.press("r") })
	s.Do("DELETE /v1/applicants/"+ids[2], nil, nil)
	b.press("4")
	b.press(kb.Enter)
	b.sees("main", "What you sent was not saved.")
	b.press("j")
	b.until(element(`form[action*="` + ids[3] + `/review"]`))
	b.press("j")
	b.sees(".toast", "This is the last in the list.")

	b.leaving(func() { b.strike("Digit7", "/", true) }) // where a German keyboard has it
	b.until(`document.activeElement.name === "find"`)
}

func TestTicksOutlastSortingAndPagingAndAllCanLeaveOneOut(t *testing.T) {
	s, ids, b := screening(t)
	p := s.Applicant(ids[0]).PostingID
	s.Register(p, 4, 56)
	b.open("/console/applicants?posting_id=" + p)
	const firstRow = "tbody [name=id]"
	tag := func(name string, want int) {
		b.write("[name=tags]", name)
		b.follow("[data-tag]")
		b.follow("main button.primary")
		s.Settle()
		equal(t, "those tagged "+name, len(s.Find("tag", name)), want)
		b.open("/console/applicants?posting_id=" + p)
	}

	b.click(firstRow)
	b.follow("#by-applied_at") // which takes that row to the second page
	b.sees("[data-total]", "1 selected")
	b.click(firstRow)
	b.follow("[rel=next]")
	equal(t, "ticks on the second page", b.eval(`document.querySelectorAll("tbody :checked").length`), "1")
	tag("two", 2)

	b.click("[data-all]")
	b.click("[name=all]")
	b.click(firstRow)
	b.sees("[data-total]", "59 selected")
	tag("most", 59)
}

func TestAccessLogIsDownloaded(t *testing.T) {
	_, _, b := screening(t, "ERR_ABORTED")
	folder := t.TempDir()
	must(b, "allow downloads", func(ctx context.Context, page *chromedp.Target) (cdp.Empty, error) {
		return cdp.Call(ctx, page, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	})
	b.open("/console/settings/log")
	b.click(`[formaction$="/log/file"]`)
	b.stack.Eventually("the file", func() bool {
		files, err := os.ReadDir(folder)
		return err == nil && len(files) == 1 && strings.HasSuffix(files[0].Name(), ".csv")
	})
}

func TestEditorKeepsItsTextThroughAFailureAndSavesItAfterwards(t *testing.T) {
	s, ids, b := screening(t, "status of 503", "ERR_INTERNET_DISCONNECTED")
	p := s.Applicant(ids[0]).PostingID
	b.open("/console/postings/" + p + "/edit")
	b.write("#team", "Platform")
	save := func() { b.click("main > form > .row > button.primary") }

	b.goOffline(true)
	save()
	b.sees("[data-unreached]", "What you entered is still here")
	b.goOffline(false)
	s.Fail(stacktest.Op("GetItem"), os.ErrDeadlineExceeded)
	save()
	b.until(`!document.querySelector("[data-unreached]").innerText.includes("What you entered") && !document.querySelector("form[aria-busy]")`)
	s.Mend()
	b.leaving(save)
	b.sees(".toast", "Saved.")
	equal(t, "its team", s.Posting(p).Team, "Platform")
}
