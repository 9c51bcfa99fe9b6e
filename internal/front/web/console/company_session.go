package console

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/sso"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	sessionCookie = "jiwon_session"
	returnCookie  = "jiwon_return" // the page that was asked for before signing in
)

func (v visit) session() access.Token { return access.Token(v.Cookie(sessionCookie)) }

// cookieLife outlasts the session, so that an ended session differs from no session.
const cookieLife = 2 * access.SessionLife

// askToSignIn keeps a form that was sent, on a page from which it can be sent again.
func (v visit) askToSignIn(refused error) error {
	if !v.Posted() {
		v.SetCookie(returnCookie, url.QueryEscape(v.path()+web.QueryString(v.Request.URL.Query())), time.Hour)
		if v.TakeCookie(sessionCookie) != "" {
			return v.done("/sign-in", ended)
		}
		return v.Redirect("/sign-in")
	}
	v.Refuse(refused)
	if len(v.Form) == 0 {
		return signInForm(v)
	}
	v.Form.Del("client_secret") // no page ever holds it
	var typed []string
	for _, name := range slices.Sorted(maps.Keys(v.Form)) {
		if typedField.MatchString(name) && v.Form.Get(name) != "" {
			typed = append(typed, strings.Join(v.Form[name], ", "))
		}
	}
	return v.show("unsent", phrase.New("Nothing was saved yet"), struct{ Typed []string }{Typed: typed})
}

// typedField matches the names of the fields in which people write at length.
var typedField = regexp.MustCompile(`^(text|changed|comment|title|description|consent_text|answers\..*|.*\.(label|options|subject|body))$`)

type signInPage struct {
	Minutes int
	SignOn  string // the company whose single sign-on has just failed, or that this browser knows of
}

func signInForm(v visit) error {
	if flash(v.TakeCookie(flashCookie)) == ended {
		v.Alert = v.Say(usererr.As(access.ErrSessionEnded).Reason)
	}
	d := signInPage{Minutes: int(access.LinkLife.Minutes())}
	if company := cmp.Or(v.Path("company"), v.Cookie(issuerCookie)); ident.Valid(company) {
		if offered, err := sso.Offered(v.ctx, v.gate.Public(), company); err != nil {
			return err
		} else if offered.Active {
			d.SignOn = company
		}
	}
	return v.show("sign-in", phrase.New("Sign in"), d)
}

func requestLink(v visit) error {
	return v.finish(v.gate.RequestLink(v.ctx, v.Form.Get("email"), v.Language), signInForm, "/sign-in?sent=yes", "")
}

// showLink only offers a button, since mail scanners open every link.
func showLink(v visit) error {
	if err := v.gate.CheckLink(v.ctx, access.Token(v.Path("token"))); err != nil {
		return v.retry(err, signInForm)
	}
	return v.show("sign-in-link", phrase.New("Sign in"), struct{ Token string }{Token: url.PathEscape(v.Path("token"))})
}

func useLink(v visit) error {
	session, err := v.gate.SignIn(v.ctx, access.Token(v.Path("token")))
	if err != nil {
		return v.retry(err, signInForm)
	}
	return v.enter(session, "")
}

// enter gives the browser a session, and leads to the page that it had asked for.
func (v visit) enter(session access.Token, said flash) error {
	v.SetCookie(sessionCookie, string(session), cookieLife)
	// The path goes behind the console's root, so it cannot name another site.
	path, err := url.QueryUnescape(v.TakeCookie(returnCookie))
	if err != nil || !strings.HasPrefix(path, "/") {
		path = ""
	}
	return v.done(path, said)
}

func signOut(v visit) error { return v.endSession(v.gate.SignOut(v.ctx, v.session())) }

func signOutEverywhere(v visit) error {
	return v.endSession(team.RevokeSessions(v.ctx, v.actor, v.me()))
}

func (v visit) endSession(err error) error {
	if err != nil {
		return err
	}
	v.TakeCookie(sessionCookie)
	return v.Redirect("/sign-in")
}
