package web_test

import (
	"testing"

	"github.com/chromedp/chromedp"

	"jiwon/internal/local/stacktest"
)

func TestBoardWorksByKeyboardRefusesAStaleCardAndLoadsALongColumnByPages(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, b := s.NewPosting(), newBrowser(t, s, "status of 409")
	s.Plant(p, 0, 3000, nil)
	b.signIn(s.ID)
	b.open("/console/postings/" + p + "/board?lang=en")
	cards := func() string {
		return b.eval(`String(new Set([...document.querySelectorAll("[data-lane=applied] [data-card]")].map((c) => c.dataset.card)).size)`)
	}
	focused := func() string { return b.eval(`document.activeElement.closest("[data-card]").dataset.card`) }
	b.sees("[data-lane=applied] [data-count]", "3,000")
	equal(t, "the first page", cards(), "25")
	b.click("[data-more]")
	b.until(`document.querySelectorAll("[data-card]").length > 25`)
	equal(t, "two pages", cards(), "50")

	t.Log("the focus follows a card that the keyboard moves")
	b.strike("ArrowDown", "ArrowDown", false)
	id := focused()
	b.leaving(func() { b.strike("ArrowRight", "ArrowRight", true) })
	b.until(element("[data-lane=screening] " + cardOf(id) + " :focus"))

	t.Log("a colleague hires them meanwhile")
	s.MoveQuietly(p, "hired", id)
	b.leaving(func() { b.strike("ArrowRight", "ArrowRight", true) })
	b.until(element("[role=alert]"))
	b.until(element("[data-lane=hired] " + cardOf(id)))
	equal(t, "their stage", s.Applicant(id).Stage, "hired")

	t.Log("on a phone")
	must(b, "a phone", chromedp.EmulateViewport(375, 760, chromedp.EmulateMobile, chromedp.EmulateTouch))
	b.open("/console/postings/" + p + "/board")
	id = b.eval(element("[data-card]") + ".dataset.card")
	b.click(cardOf(id) + " summary")
	b.follow(cardOf(id) + " [value=interview]")
	equal(t, "their stage", s.Applicant(id).Stage, "interview")
}
