package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"jiwon/internal/local/stacktest"
)

// With JIWON_SCREENSHOTS set to a folder, this also saves every page there, at both widths and
// in both languages.
func TestEveryPageFitsAPhone(t *testing.T) {
	chromium(t)
	sc := newScene(t, "")
	b := newBrowser(t, sc.Stack, "status of 422", "status of 404")
	folder, widths, languages := os.Getenv("JIWON_SCREENSHOTS"), []int64{375}, []string{"en"}
	if folder != "" {
		widths, languages = []int64{375, 1280}, []string{"en", "ko"}
	}
	empty, unvisited := sc.NewCompany("새 회사"), sc.NewCompany("새 회사")
	p := unvisited.NewPosting()
	for _, language := range languages {
		n := 0
		look := func() {
			n++
			for _, width := range widths {
				must(b, "resize", chromedp.EmulateViewport(width, 760))
				if over := b.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); over != "0" {
					t.Errorf("%s is %s px too wide for %d", b.eval("location"), over, width)
				}
				if folder != "" {
					name := fmt.Sprintf("%s-%d-%02d.png", language, width, n)
					sc.Must(os.WriteFile(filepath.Join(folder, name), must(b, name, chromedp.FullScreenshot(100)), 0o600))
				}
			}
		}
		visit := func(paths ...string) {
			for _, path := range paths {
				b.open(path)
				look()
			}
		}
		b.open("/careers/" + sc.ID + "?lang=" + language)
		b.open("/console/sign-in?lang=" + language)
		b.open("/application/lost/" + sc.ID + "?lang=" + language)
		b.signIn(sc.ID)
		visit(sc.pages()...)
		visit("/console/nothing", "/careers/nobody")
		sc.lookAtReplies(b, look)

		sc.Do("PATCH /v1/postings/"+sc.ids["posting"], J{"blind": true}, nil)
		b.open(link(sc.Stack, sc.ID, reviewer))
		b.follow("main button")
		visit("/console", "/console/reviews/"+sc.ids["posting"], "/console/postings/"+sc.ids["posting"])
		b.signIn(empty.ID)
		visit(
			"/careers/"+empty.ID,
			"/console",
			"/console/applicants",
			"/console/dead-letters",
			"/console/settings/webhooks",
			"/console/settings/log",
		)
		b.signIn(unvisited.ID)
		visit("/console/postings/"+p, "/console/applicants?posting_id="+p)
	}
}

// lookAtReplies goes through the pages that only a form leads to.
func (sc scene) lookAtReplies(b *browser, look func()) {
	b.open(careers(sc.Stack, sc.ids["posting"]))
	b.attach("#resume", "홍길동 이력서.pdf", []byte("%PDF"))
	b.click("button.send")
	b.until(element("[aria-invalid]"))
	look()

	b.open("/console/applicants?q=" + stacktest.Email(5))
	b.click("[data-all]")
	b.click(".menu summary")
	look()
	b.press("\u001b")
	b.follow("[data-assign]")
	look()
	b.follow("main button.primary")
	look()
	b.open("/console/applicants?q=" + stacktest.Email(5))
	b.click("[data-all]")
	b.follow("[data-actions] .danger")
	look()

	for _, button := range []string{"[data-write]", "[data-invite]"} {
		b.open("/console/applicants?q=" + stacktest.Email(5))
		b.click("[data-all]")
		b.follow(button)
		look()
	}
	b.follow("main button.primary")
	look()

	b.open(
		"/console/moves/" + sc.Create(
			"POST /v1/moves",
			J{"posting_id": sc.ids["posting"], "from_stage": "offer", "to_stage": "hired", "notify": true},
		),
	)
	look()

	b.open("/console/postings/" + sc.ids["posting"] + "/import")
	b.attach("#upload", "명단.csv", []byte("name,email\n\xc8\xab\xb1\xe6,hong@example.com\n"))
	b.follow("main button.primary")
	b.until(element("[data-state=failed]"))
	look()

	b.open("/console/settings/keys")
	b.write("#name", "CLI")
	b.follow("main button.primary")
	look()
}
