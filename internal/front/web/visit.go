package web

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"jiwon/internal/front/gateway"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Visit is one request for a page, and what its templates may know.
type Visit struct {
	Request  *http.Request
	Root     string // the site's path, with the gateway's prefix
	Language string
	Company  *company.Company // whose page it is; nil until that is known
	Form     url.Values       // what the page's fields hold
	Alert    string           // why the request was refused
	Changes  []Change         // what someone else has changed since the form was opened
	Stored   *Stored          // what an applicant's editor was opened on; nil in any other form
	Frame    any              // for the site's layout

	site     *Site
	w        http.ResponseWriter
	status   int
	chosen   bool           // the visitor picked the language
	problems usererr.Fields // those not yet shown beside a field
	warnings []Warning
	shown    []posting.Question // see [Visit.shownQuestions]
	zone     *time.Location
}

func (s *Site) visit(w http.ResponseWriter, r *http.Request) *Visit {
	v := &Visit{
		Request: r, Root: gateway.Base(r.Context()).Path + s.root, Form: url.Values{},
		site: s, w: w, status: http.StatusOK, zone: time.UTC,
	}
	v.pickLanguage()
	return v
}

// Within switches the visit to another site's templates and assets.
func (v *Visit) Within(s *Site) { v.site, v.Root = s, v.Local(s.root) }

// Local is a path of the stack, such as "/careers/…", with the gateway's prefix.
func (v *Visit) Local(path string) string { return gateway.Base(v.Context()).Path + path }

func (v *Visit) Context() context.Context { return v.Request.Context() }

// Path returns a wildcard of the route.
func (v *Visit) Path(name string) string { return v.Request.PathValue(name) }

// Query returns a parameter of the address.
func (v *Visit) Query(name string) string { return v.Request.URL.Query().Get(name) }

// Posted reports whether a form was sent.
func (v *Visit) Posted() bool { return v.Request.Method == http.MethodPost }

// Checked reports whether a checkbox was ticked.
func (v *Visit) Checked(name string) bool { return v.Form.Get(name) != "" }

// Key returns the form's idempotency key, which makes sending it twice harmless. A form that is shown again keeps it.
func (v *Visit) Key() string {
	if v.Form.Get("key") == "" {
		v.Form.Set("key", ident.Secret())
	}
	return v.Form.Get("key")
}

// For sets the page's company, its time zone and, unless the visitor chose one, its language.
func (v *Visit) For(c *company.Company) {
	v.Company, v.zone = c, c.Zone()
	v.Prefer(c.Language)
}

// Here is the page's own address, with one parameter set or, if the value is empty, left out.
func (v *Visit) Here(name, value string) string {
	query := v.Request.URL.Query()
	query.Del(languageParameter)
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return v.Local(v.Request.URL.EscapedPath()) + QueryString(query)
}

// Absolute is the whole address of a path of the stack, such as "/careers/…".
func (v *Visit) Absolute(path string) string { return gateway.Base(v.Context()).String() + path }

// QueryString is the parameters with their "?", or empty if there are none.
func QueryString(query url.Values) string {
	if len(query) == 0 {
		return ""
	}
	return "?" + query.Encode()
}

// Redirect sends the visitor to a path of the site.
func (v *Visit) Redirect(path string) error { return v.Leave(v.Root + path) }

// scriptHeader marks a form that a script has sent. The script opens the next page itself, since following a redirect
// would use up that page's flash message.
const scriptHeader = "Jiwon-Script"

// Leave sends the visitor to any address.
func (v *Visit) Leave(address string) error {
	v.w.Header().Set("Location", address)
	if v.Request.Header.Get(scriptHeader) != "" {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// Cookie returns a cookie's value, or "".
func (v *Visit) Cookie(name string) string {
	if cookies := v.Request.CookiesNamed(name); len(cookies) > 0 {
		return cookies[0].Value
	}
	return ""
}

// SetCookie sets a cookie that only this site's requests carry, and no script reads.
func (v *Visit) SetCookie(name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: v.Root, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: gateway.Base(v.Context()).Scheme != "http", SameSite: http.SameSiteLaxMode,
	})
}

// TakeCookie returns a cookie's value, and removes the cookie.
func (v *Visit) TakeCookie(name string) string {
	value := v.Cookie(name)
	if value != "" {
		v.SetCookie(name, "", -time.Second)
	}
	return value
}

// Refuse makes the next [Visit.Show] explain an error, with each field's message beside that field.
func (v *Visit) Refuse(err error) {
	var reason phrase.Phrase
	v.status, reason = gateway.Explain(v.Context(), err)
	v.Alert = v.Say(reason)
	if refused := usererr.As(err); refused != nil {
		v.problems = append(usererr.Fields{}, refused.Fields...)
	}
}
