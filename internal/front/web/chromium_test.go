package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"jiwon/internal/local/stacktest"
)

// browser is a headless Chromium. A script error or a blocked request fails the test.
type browser struct {
	t     *testing.T
	stack *stacktest.Stack
	ctx   context.Context
}

func chromium(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("JIWON_CI") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("chromium is not installed")
	}
	return path
}

// newBrowser lets pass only the failed requests whose message in the console holds one of the expected texts.
// Nothing excuses a script error, or a request that the page's own policy blocks.
func newBrowser(t *testing.T, s *stacktest.Stack, expected ...string) *browser {
	t.Helper()
	b := startBrowser(t, s)
	t.Cleanup(b.watch(expected, func(fault string) { t.Error(fault) }))
	return b
}

func startBrowser(t *testing.T, s *stacktest.Stack) *browser {
	t.Helper()
	if t.Name() != "TestHiringWorksInABrowser" { // the main flow always runs
		stacktest.Slow(t)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(func() { cancel(); stop() })
	b := &browser{t, s, ctx}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return b
}

func run[T any](b *browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func must[T any](b *browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := run(b, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

func (b *browser) open(path string) { b.t.Helper(); must(b, path, chromedp.Navigate(b.stack.URL+path)) }

func (b *browser) signIn(companyID string) {
	b.t.Helper()
	b.open(link(b.stack, companyID, stacktest.Admin))
	b.follow("main button")
}

func (b *browser) eval(expression string) string {
	b.t.Helper()
	return must(b, expression, chromedp.Evaluate[string]("String("+expression+")"))
}

// until waits for a condition, even across the loading of another page.
func (b *browser) until(condition string) {
	b.t.Helper()
	b.stack.Eventually(condition, func() bool {
		holds, err := run(b, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+condition+`)`))
		return err == nil && holds // there is nothing to ask between two pages
	})
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("%s?.innerText.includes(%q)", element(selector), text))
}

// settle waits, as a person does, out the moment in which a careers page takes no tap.
func (b *browser) settle() { b.t.Helper(); b.until("!" + element("[data-settling]")) }

func (b *browser) click(selector string) {
	b.t.Helper()
	b.until(element(selector) + " && !" + element("[data-settling]"))
	must(b, selector, chromedp.Click(chromedp.CSS(selector)))
}

// leaving waits until what it does has led to another page.
func (b *browser) leaving(do func()) {
	b.t.Helper()
	b.eval("document.body.left = true")
	do()
	b.until("!document.body.left")
}

func (b *browser) follow(selector string) {
	b.t.Helper()
	b.until(element(selector))
	b.leaving(func() { b.click(selector) })
}

func (b *browser) press(key string) { b.t.Helper(); must(b, key, chromedp.KeyEvent(key)) }

func (b *browser) write(selector, text string) {
	b.t.Helper()
	must(b, selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b *browser) choose(selector, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`Object.assign(%s, {value: %q}).dispatchEvent(new Event("change", {bubbles: true}))`, element(selector), value))
}

func (b *browser) attach(selector, name string, data []byte) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	b.stack.Must(os.WriteFile(path, data, 0o600))
	must(b, selector, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}
