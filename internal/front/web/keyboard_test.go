package web_test

import (
	"fmt"
	"testing"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// screening opens the first of four applicants, who are returned in the list's order.
func screening(t *testing.T, expected ...string) (*stacktest.Stack, []string, *browser) {
	t.Helper()
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	p := s.NewPosting()
	ids := s.Register(p, 0, 4)
	b := newBrowser(t, s, expected...)
	b.signIn(s.ID)
	b.open("/console/applicants/" + ids[3] + "?stage=applied&posting_id=" + p)
	return s, []string{ids[3], ids[2], ids[1], ids[0]}, b
}

func (b *browser) isAt(id string) {
	b.t.Helper()
	b.until(fmt.Sprintf("location.pathname.endsWith(%q) && %s", id, element(`form[action*="`+id+`/stage"]`)))
}

func TestKeysPressedWithoutAPauseAllHappenInOrder(t *testing.T) {
	s, ids, b := screening(t)
	arrived, release := s.Hold(func(call *local.Call) bool { return call.Writes("applicant") })
	b.press("2")
	arrived()
	b.press("j6j34jnjunk")
	release()
	b.isAt(ids[3])
	b.until(element("#text") + `.value === "junk"`)
	var stages []string
	for _, id := range ids {
		stages = append(stages, s.Applicant(id).Stage)
	}
	equal(t, "the stages", fmt.Sprint(stages), "[screening rejected offer applied]")
	b.eval("history.back()")
	b.isAt(ids[2])
}

func TestKeysStopAtAMoveThatIsRefused(t *testing.T) {
	s, ids, b := screening(t, "status of 409")
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "hired"}, nil)
	b.eval(`["Digit6", "KeyJ", "Digit6"].map((code) => document.body.dispatchEvent(new KeyboardEvent("keydown", {code, bubbles: true})))`)
	b.sees("[data-alert]", "Someone else has changed")
	b.isAt(ids[0])
	equal(t, "the stages", s.Applicant(ids[0]).Stage+" "+s.Applicant(ids[1]).Stage, "hired applied")
}

func TestUnsavedNoteIsKeptThroughAMoveAndAVisitElsewhere(t *testing.T) {
	s, ids, b := screening(t)
	b.write("#text", "Half a thought")
	b.follow(`[name=stage][value=interview]`)
	equal(t, "the note after the move", b.eval(element("#text")+".value"), "Half a thought")
	b.follow("[rel=next]")
	equal(t, "the next one's note", b.eval(element("#text")+".value"), "")
	b.open("/console")
	b.follow("[data-unsaved] a")
	b.isAt(ids[0])
	b.follow("#notes button")
	equal(t, "the note", s.Applicant(ids[0]).Notes[0].Text, "Half a thought")
	equal(t, "what is left", b.eval(element("#text")+".value + sessionStorage.length"), "0")
}

func TestLeavingAnEditorWithUnsavedTextAsksFirst(t *testing.T) {
	_, _, b := screening(t)
	const asks = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	b.open("/console/settings")
	equal(t, "asks before any change", b.eval(asks), "false")
	b.write("#sender_name", "Hiring")
	equal(t, "asks after a change", b.eval(asks), "true")
	b.follow("main button.primary")
	equal(t, "asks after saving", b.eval(asks), "false")
}

func TestNoteTypedAheadIsEditedAndSavedAsItWasTyped(t *testing.T) {
	s, ids, b := screening(t)
	b.eval(
		`[["KeyJ", "j"], ["KeyN", "n"], ["KeyO", "o"], ["KeyX", "x"], ["Backspace", "Backspace"], ["KeyK", "k"],
			["Enter", "Enter"], ["Digit6", "6"], ["Enter", "Enter", true], ["Escape", "Escape"], ["KeyJ", "j"]]
		.map(([code, key, ctrlKey]) => document.body.dispatchEvent(new KeyboardEvent("keydown", {code, key, ctrlKey, bubbles: true})))`,
	)
	b.isAt(ids[2])
	a := s.Applicant(ids[1])
	equal(t, "the note and the stage", a.Notes[0].Text+" "+a.Stage, "ok\n6 applied")
}

func TestSavingANoteLeavesTheNoticeTicked(t *testing.T) {
	_, _, b := screening(t)
	b.click("[name=notify]")
	b.write("#text", "A note")
	b.follow("#notes button")
	equal(t, "ticked", b.eval(element("[name=notify]")+".checked"), "true")
}
