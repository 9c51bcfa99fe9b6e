package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"jiwon/internal/local/stacktest"
)

func axeCore(t *testing.T) string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(os.Getenv("JIWON_TOOLS"), "axe.min.js"))
	if err != nil && os.Getenv("JIWON_CI") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("axe-core is not in JIWON_TOOLS")
	}
	return string(source)
}

func TestAxeFindsNothingOnThePublicPages(t *testing.T) {
	chromium(t)
	axe, sc := axeCore(t), newScene(t, "")
	b := newBrowser(t, sc.Stack, "status of 422", "status of 404")
	must(b, "resize", chromedp.EmulateViewport(375, 760))
	violations := func() string {
		must(b, "load axe", chromedp.Evaluate[bool](axe+";true"))
		b.eval(
			`window.found = null, axe.run({preload: false}).then(r => window.found = r.violations.map(v => v.id + " " + v.nodes.map(n => n.target)), error => window.found = [error])`,
		)
		b.until("window.found")
		return b.eval("found")
	}
	check := func() { equal(t, b.eval("document.documentElement.lang + ' ' + location"), violations(), "") }
	public := slices.DeleteFunc(slices.Clone(sc.more), func(path string) bool { return strings.HasPrefix(path, "/console") })
	isForm := func(path string) bool { return strings.Contains(path, "_") && strings.Contains(path, "?channel=") }
	form := public[slices.IndexFunc(public, isForm)]
	for _, language := range []string{"ko", "en"} {
		b.open("/careers/" + sc.ID + "?lang=" + language)
		b.open("/application/lost/" + sc.ID + "?lang=" + language)
		for _, path := range append(public, "/careers/nobody?lang="+language, "/application/A/jwa_"+sc.ID+"_B") {
			b.open(path)
			check()
		}
		b.open(form)
		b.click(`[value="경력"]`)
		b.click("[data-add-entry]")
		b.click("[data-check]")
		check()
		b.click("dialog .primary")
		b.until(element("[aria-invalid]"))
		check()
		b.closeTab()
	}
	b.eval(`document.querySelector("main").append(new Image())`)
	includes(t, violations(), "image-alt") // so it can fail
}

func TestPostingsPageIsSmallAndShowsACard(t *testing.T) {
	t.Parallel()
	sc := newScene(t, "")
	p := sc.NewPosting(fullForm(""), J{"description": "## 소개\n\n**함께** 일해요.\n\n" + strings.Repeat("- 지원서를 한 건도 잃지 않는 서비스를 함께 만듭니다.\n", 60)})
	v := newVisitor(t, sc.Stack)
	page := v.get(careers(sc.Stack, p))
	size := len(page.body)
	for _, asset := range []string{"site.css", "site.js", "site.svg"} {
		size += len(v.get("/careers/assets/" + asset).is(http.StatusOK).body)
	}
	if t.Logf("%d bytes with its assets, uncompressed", size); size >= 100_000 {
		t.Error("that is 100 KB or more")
	}
	tag := func(name string) string { return value(page.find("property", "og:"+name), "content") }
	equal(t, "the card", tag("title")+" "+tag("url"), "백엔드 개발자 "+sc.URL+careers(sc.Stack, p))
	includes(t, tag("description"), "소개 함께 일해요. 지원서를")
	equal(t, "its picture", v.get(strings.TrimPrefix(tag("image"), sc.URL)).is(http.StatusOK).header.Get("Content-Type"), "image/jpeg")
}

func TestBoardIsFilteredByWhatTellsItsPostingsApart(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	s.NewPosting(J{"title": "Analyst", "team": "R&D", "location": "Seoul", "employment_type": "contract"})
	s.NewPosting(J{"title": "Buyer", "team": "Sales", "location": "Seoul"})
	v, board := newVisitor(t, s), "/careers/"+s.ID
	v.get(board).says("Analyst", "Buyer", "Team", "Type of employment").omits("Location")
	v.get(board + "?team=R%26D&location=Seoul&employment_type=contract").says("Analyst").omits("Buyer")
	v.get(board + "?team=Sales&employment_type=contract").says("No open position matches")
}
