package web_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

type J = stacktest.J

const prefix = "/live"

func underPrefix(o *local.Options) { o.Prefix = prefix }

// visitor is a browser without scripts, which prefers English.
type visitor struct {
	t      *testing.T
	stack  *stacktest.Stack
	client *http.Client
	header http.Header
}

func newVisitor(t *testing.T, s *stacktest.Stack) *visitor {
	t.Helper()
	jar, err := cookiejar.New(nil)
	s.Must(err)
	// Links to the bucket are on loopback too, and are followed.
	return &visitor{t, s, &http.Client{Jar: jar}, http.Header{"Cookie": {"jiwon_language=en"}}}
}

func link(s *stacktest.Stack, companyID, email string) string {
	s.T.Helper()
	token, err := access.NewLink(s.T.Context(), s.DB, companyID, email)
	s.Must(err)
	return access.SignInURL("", token)
}

func signedIn(t *testing.T, s *stacktest.Stack, companyID, email string) *visitor {
	t.Helper()
	v := newVisitor(t, s)
	v.post(link(s, companyID, email), nil).is(http.StatusOK).at("/console")
	return v
}

func admin(t *testing.T, s *stacktest.Stack) *visitor {
	t.Helper()
	return signedIn(t, s, s.ID, stacktest.Admin)
}

// reply is the page at the end of any redirects.
type reply struct {
	*visitor
	status int
	header http.Header
	path   string // below the stack's URL, with the query
	body   string
	root   *html.Node
}

func (v *visitor) get(path string) reply { v.t.Helper(); return v.do(http.MethodGet, path, nil) }

func (v *visitor) post(path string, form url.Values) reply {
	v.t.Helper()
	return v.do(http.MethodPost, path, form)
}

func (v *visitor) do(method, path string, form url.Values) reply {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.stack.URL+path, strings.NewReader(form.Encode()))
	v.stack.Must(err)
	request.Header = v.header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	v.stack.Must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	v.stack.Must(err)
	root, err := html.Parse(strings.NewReader(string(body)))
	v.stack.Must(err)
	return reply{v, response.StatusCode, response.Header, strings.TrimPrefix(response.Request.URL.String(), v.stack.URL), string(body), root}
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: got %d, want %d: %s", r.path, r.status, status, text(r.root))
	}
	return r
}

func (r reply) at(path string) reply {
	r.t.Helper()
	if r.path != path {
		r.t.Fatalf("ended at %s, want %s", r.path, path)
	}
	return r
}

func (r reply) says(texts ...string) reply {
	r.t.Helper()
	for _, want := range texts {
		if !strings.Contains(text(r.root), want) {
			r.t.Errorf("%s does not say %q: %s", r.path, want, text(r.root))
		}
	}
	return r
}

func (r reply) omits(unwanted string) reply {
	r.t.Helper()
	if strings.Contains(text(r.root), unwanted) {
		r.t.Errorf("%s says %q", r.path, unwanted)
	}
	return r
}

func text(n *html.Node) string {
	var all strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.Data != "script" {
			all.WriteString(d.Data)
		}
	}
	return strings.Join(strings.Fields(all.String()), " ")
}

func attribute(n *html.Node, name string) (string, bool) {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
	if i < 0 {
		return "", false
	}
	return n.Attr[i].Val, true
}

func value(n *html.Node, name string) string { v, _ := attribute(n, name); return v }
func has(n *html.Node, name string) bool     { _, ok := attribute(n, name); return ok }

// find returns the first element whose attribute ends in that text.
func (r reply) find(name, ending string) *html.Node {
	r.t.Helper()
	for n := range r.root.Descendants() {
		if v, ok := attribute(n, name); ok && strings.HasSuffix(v, ending) {
			return n
		}
	}
	r.t.Fatalf("%s has nothing with %s=%q: %s", r.path, name, ending, text(r.root))
	return nil
}

// form returns the address of the form that holds a button, and what pressing that would send.
func (r reply) form(label string) (string, url.Values) {
	r.t.Helper()
	for button := range r.root.Descendants() {
		if button.Data != "button" || value(button, "type") == "button" || !strings.HasPrefix(text(button), label) {
			continue
		}
		for form := range button.Ancestors() {
			if form.Data != "form" {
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
			return strings.TrimPrefix(action, prefix), values
		}
	}
	r.t.Fatalf("%s has no button %q: %s", r.path, label, text(r.root))
	return "", nil
}

func entered(parent *html.Node) url.Values {
	values := url.Values{}
	for n := range parent.ChildNodes() {
		name, kind := value(n, "name"), value(n, "type")
		switch {
		case n.Data == "template":
		case n.Data == "textarea" && n.FirstChild != nil:
			values.Add(name, n.FirstChild.Data)
		case n.Data == "select":
			for option := range n.Descendants() {
				if option.Data == "option" && (!values.Has(name) || has(option, "selected")) {
					values.Set(name, value(option, "value"))
				}
			}
		case n.Data == "input" && name != "" && (kind != "checkbox" && kind != "radio" || has(n, "checked")):
			values.Add(name, value(n, "value"))
		default:
			for name, inner := range entered(n) {
				values[name] = append(values[name], inner...)
			}
		}
	}
	return values
}

// press sends a button's form, with some fields changed.
func (r reply) press(label string, changes url.Values) reply {
	r.t.Helper()
	action, values := r.form(label)
	for name, changed := range changes {
		values[name] = changed
	}
	return r.post(action, values)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func baseURL(address string) func(*local.Options) {
	return func(o *local.Options) { o.Parameters = map[string]string{"BaseUrl": address} }
}
