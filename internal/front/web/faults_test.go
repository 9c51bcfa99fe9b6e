package web_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"jiwon/internal/local/stacktest"
)

// bug is how a mistake in a script reads once a catch that is meant for a dropped connection has logged it.
var bug = regexp.MustCompile(`ReferenceError|TypeError: .*(Cannot (read|set|destructure)|is not (a function|iterable))`)

// faultIn returns what a message in the console says is wrong, if anything.
func faultIn(m chromedp.ConsoleMessage, expected []string) string {
	switch {
	case m.IsException(), bug.MatchString(m.Text):
		return fmt.Sprintf("a script error in %s: %s", m.URL, m.Text)
	case m.Type != chromedp.ConsoleError:
		return ""
	case m.Source == "security", strings.Contains(m.Text, "Content Security Policy"):
		return fmt.Sprintf("blocked in %s: %s", m.URL, m.Text)
	case slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(m.Text, text) }):
		return ""
	}
	return fmt.Sprintf("in the console, from %s: %s", m.URL, m.Text)
}

// watch reports each fault of the browser's pages. The function that it returns ends that, once all
// that has happened so far is reported.
func (b *browser) watch(expected []string, report func(fault string)) (end func()) {
	const lastMessage = "the watch has ended"
	ctx, cancel := context.WithCancel(b.ctx)
	messages, failures := chromedp.Console(ctx), chromedp.Events(ctx, network.LoadingFailed)
	caughtUp := make(chan struct{})
	var reading sync.WaitGroup
	reading.Go(func() {
		defer close(caughtUp)
		for m, err := range messages {
			if err != nil && ctx.Err() == nil {
				report(fmt.Sprint("read the console: ", err))
			}
			if err != nil || m.Text == lastMessage {
				return
			}
			if fault := faultIn(m, expected); fault != "" {
				report(fault)
			}
		}
	})
	reading.Go(func() {
		for failure, err := range failures {
			// The inspector's are those that a test has blocked itself.
			if err == nil && failure.BlockedReason != "" && failure.BlockedReason != network.BlockedReasonInspector {
				report(fmt.Sprintf("blocked a request for a %s: %s", failure.Type, failure.BlockedReason))
			}
		}
	})
	return func() {
		// A page that is being left, or that shows a dialog, writes nothing.
		patience, giveUp := context.WithTimeout(ctx, 5*time.Second)
		defer giveUp()
		if _, err := chromedp.Run(patience, chromedp.Evaluate[bool](fmt.Sprintf("!console.debug(%q)", lastMessage))); err == nil {
			select {
			case <-caughtUp:
			case <-patience.Done():
			}
		}
		cancel()
		reading.Wait()
	}
}

func TestBrowserNoticesScriptErrorsAndBlockedRequests(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	page, b := careers(s, s.NewPosting()), startBrowser(t, s)
	for script, want := range map[string]string{
		`null`: "",
		`console.warn("Not sent.", new TypeError("Failed to fetch"))`:                                "",
		`document.body.addEventListener("click", () => null.value), document.body.click()`:           "a script error",
		`(() => { try { null.value } catch (error) { console.warn("Not sent.", error) } })()`:        "a script error",
		`fetch("http://127.0.0.1:1").catch(() => {})`:                                                "blocked",
		`Object.assign(document.forms.apply, {action: "http://127.0.0.1:1"}).submit()`:               "blocked",
		`document.head.append(Object.assign(document.createElement("style"), {textContent: "p{}"}))`: "blocked",
	} {
		b.open(page)
		faults := make(chan string, 100)
		end := b.watch([]string{""}, func(fault string) { faults <- fault }) // though every failed request is expected
		b.eval("(" + script + ")")
		s.Eventually("a fault from "+script, func() bool { return want == "" || len(faults) > 0 })
		end()
		close(faults)
		if got := <-faults; !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
