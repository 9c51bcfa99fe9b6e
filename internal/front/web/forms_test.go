package web_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"golang.org/x/net/html"

	"jiwon/internal/local/stacktest"
)

// pressable is a button that posts a form.
type pressable struct {
	label, action string
	values        url.Values
}

// pressables returns every such button of a page, with what it would send.
func (r reply) pressables() (all []pressable) {
	for button := range r.root.Descendants() {
		if button.Data != "button" || value(button, "type") == "button" {
			continue
		}
		form := r.formOf(button)
		if form == nil || value(form, "method") != "post" {
			continue
		}
		action, overridden := attribute(button, "formaction")
		if !overridden {
			action = value(form, "action")
		}
		values := entered(form)
		if has(button, "name") {
			values.Set(value(button, "name"), value(button, "value"))
		}
		all = append(all, pressable{text(button), strings.TrimPrefix(action, prefix), values})
	}
	return all
}

func (r reply) formOf(button *html.Node) *html.Node {
	if id := value(button, "form"); id != "" {
		return r.find("id", id)
	}
	for form := range button.Ancestors() {
		if form.Data == "form" {
			return form
		}
	}
	return nil
}

var wildcard = regexp.MustCompile(`\{\w+\}`)

// serves reports whether an address is of the rule's route.
func (f formRule) serves(action string) bool {
	pattern := "^" + wildcard.ReplaceAllString(strings.TrimPrefix(f.route, "POST "), "[^/?]+") + `(\?|$)`
	return regexp.MustCompile(pattern).MatchString(action)
}

func TestEveryFormIsClassifiedAndCarriesWhatItsPageShowed(t *testing.T) {
	t.Parallel()
	sc := newScene(t, "")
	for _, route := range servedRoutes(sc.Stack) {
		posted := strings.HasPrefix(route, "POST /console") || strings.HasPrefix(route, "POST /application")
		if posted && !slices.Contains(notForms, route) && !slices.ContainsFunc(formRules, func(f formRule) bool { return f.route == route }) {
			t.Errorf("formRules does not classify the form of %s", route)
		}
	}
	v := admin(t, sc.Stack)
	for _, path := range sc.pages() {
		for _, button := range v.get(path).pressables() {
			carried := func(f formRule) bool {
				return f.serves(button.action) &&
					!slices.ContainsFunc(strings.Fields(f.carries), func(name string) bool { return !button.values.Has(name) })
			}
			if !strings.HasPrefix(button.action, "/careers/") && !slices.ContainsFunc(formRules, carried) {
				t.Errorf("%s: the form of “%s” has no rule, or lacks a field that its rule names", path, button.label)
			}
			if button.values.Has("all") && !button.values.Has("as_of") {
				t.Errorf("%s: “%s” takes all who match, and does not say when they were seen", path, button.label)
			}
		}
	}
}

// eachForm sets up each rule's page. What the forms leave behind slows those that follow, so it takes several scenes.
func eachForm(t *testing.T, try func(*testing.T, scene) func(formRule, *draft)) {
	parts := slices.Collect(slices.Chunk(formRules, 20))
	for n, rules := range parts {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			stacktest.Sample(t, n, len(parts))
			t.Parallel()
			sc := newScene(t, "")
			sc.Do("PATCH /v1/postings/"+sc.ids["posting"], sc.postingTeam(), nil)
			tryOne := try(t, sc)
			for i, f := range rules {
				tryOne(f, sc.draft(t, permission{route: f.route, setup: f.setup}, 2*i, asAdmin))
			}
		})
	}
}

// reach opens a rule's page, and returns its form as it would be sent.
func (f formRule) reach(d *draft) (*visitor, pressable) {
	d.Settle()
	v := admin(d.t, d.Stack)
	page := v.get(d.fill(f.page)).is(http.StatusOK)
	fields(f.typed)(d)
	for i, label := range f.buttons {
		all := slices.DeleteFunc(page.pressables(), func(p pressable) bool { return !strings.HasPrefix(p.label, label) || !f.serves(p.action) })
		if len(all) == 0 {
			d.t.Fatalf("%s has no button “%s” for %s", page.path, label, f.route)
		}
		// A list has the button for each of its records.
		button := all[max(0, slices.IndexFunc(all, func(p pressable) bool { return strings.HasPrefix("POST "+p.action, d.fill(f.route)) }))]
		maps.Copy(button.values, d.form)
		if i == len(f.buttons)-1 {
			return v, button
		}
		page = v.post(button.action, button.values).is(http.StatusOK)
	}
	return v, pressable{}
}

func TestNoFormOverwritesWhatItsPageDidNotShow(t *testing.T) {
	t.Parallel()
	eachForm(t, func(t *testing.T, sc scene) func(formRule, *draft) {
		return func(f formRule, d *draft) {
			if (f.meanwhile != nil) != (f.kind == overwrites || f.kind == previews) {
				t.Fatalf("%s: a rule needs a colleague's change if, and only if, it overwrites or previews", f.route)
			} else if f.meanwhile == nil {
				return
			}
			v, button := f.reach(d)
			f.meanwhile(d)
			before := sc.stored()
			answer := v.post(button.action, button.values)
			if f.kind == previews && !strings.Contains(text(answer.root), "Skipped: 1") {
				t.Errorf("%s with %s: someone who was moved meanwhile is not skipped and named", f.route, f.typed)
			} else if f.kind == overwrites && (answer.status != http.StatusConflict || before.differs(sc.stored())) {
				t.Errorf("%s with %s: a stale page got %d, and should be refused and change nothing", f.route, f.typed, answer.status)
			}
		}
	})
}

func TestEveryFormActsOnceWhenItIsSentTwice(t *testing.T) {
	t.Parallel()
	eachForm(t, func(t *testing.T, sc scene) func(formRule, *draft) {
		return func(f formRule, d *draft) {
			v, button := f.reach(d)
			v.post(button.action, button.values).is(http.StatusOK)
			once := sc.stored()
			if again := v.post(button.action, button.values); again.status >= http.StatusInternalServerError {
				t.Errorf("%s: sent again, it got %d", f.route, again.status)
			}
			if f.kind != previews && f.kind != repeatable && !maps.Equal(once.documents, sc.stored().documents) {
				t.Errorf("%s with %s: sent again, it did something again", f.route, f.typed)
			}
		}
	})
}

func (b *browser) goOffline(offline bool) {
	b.t.Helper()
	must(b, "cut the network", func(ctx context.Context, page *chromedp.Target) (network.EmulateNetworkConditionsByRuleResult, error) {
		conditions := []*network.Conditions{{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}}
		return cdp.Call(
			ctx,
			page,
			network.EmulateNetworkConditionsByRule,
			network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions},
		)
	})
}

// findButton takes a label and the pattern of a route.
const findButton = `[...document.querySelectorAll("button")].find((button) => button.form?.method === "post" && button.type === "submit" &&
	button.textContent.trim().startsWith(%q) &&
	new RegExp(%q).test(new URL(button.hasAttribute("formaction") ? button.formAction : button.form.action).pathname))`

// fillForm types into every field of the form of window.button, and ticks a row if it is a list's.
const fillForm = `(() => {
	const form = button.form;
	form.noValidate = true;
	form.querySelector("[name=id][type=checkbox]")?.click();
	for (const field of form.querySelectorAll("textarea, input:is(:not([type]), [type=text], [type=email], [type=url])"))
		field.value = "Typed";
	window.entries = () => form.isConnected && JSON.stringify([...new FormData(form)]);
	window.before = entries();
	window.confirm = () => true;
	window.sent = 0;
	window.realFetch ??= fetch;
	window.fetch = (address, options) => ((sent += options?.method === "POST"), realFetch(address, options));
})()`

func TestEveryFormKeepsItsInputWhenTheNetworkIsCut(t *testing.T) {
	chromium(t)
	t.Parallel()
	eachForm(t, func(t *testing.T, sc scene) func(formRule, *draft) {
		b := newBrowser(t, sc.Stack, "ERR_INTERNET_DISCONNECTED")
		var signedInAt time.Time
		return func(f formRule, d *draft) {
			if sc.Settle(); sc.Now().Sub(signedInAt) > time.Hour {
				b.signIn(sc.ID)
				b.open("/console?lang=en")
				b.open("/application/lost/" + sc.ID + "?lang=en")
				signedInAt = sc.Now()
			}
			b.open(d.fill(f.page))
			for i, label := range f.buttons {
				b.eval(
					"window.button = " + fmt.Sprintf(findButton, label, wildcard.ReplaceAllString(strings.TrimPrefix(f.route, "POST "), "[^/]+")+"$"),
				)
				b.eval(fillForm)
				if i < len(f.buttons)-1 {
					b.leaving(func() { b.eval("button.click()") })
				}
			}
			b.goOffline(true)
			b.eval("button.click(), button.click()")
			b.until(`!window.entries || document.querySelector("[data-unreached]")?.checkVisibility()`)
			if got := b.eval(`window.entries ? [entries() === before, sent, button.form.ariaBusy] : "the page is gone"`); got != "true,1," {
				t.Errorf("%s: want its input kept, one request and a form that can be sent again; got %s", f.route, got)
			}
			b.goOffline(false)
			b.eval(`document.body.replaceChildren(), sessionStorage.clear(), localStorage.clear()`) // so that leaving asks nothing
		}
	})
}
