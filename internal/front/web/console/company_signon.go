package console

import (
	"net/url"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/sso"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

const (
	attemptCookie = "jiwon_attempt"
	issuerCookie  = "jiwon_sign_on" // the company whose sign-on this browser last used
)

func (v visit) rememberIssuer(companyID string) {
	v.SetCookie(issuerCookie, companyID, 365*24*time.Hour)
}

// begin returns the issuer's page, and keeps the attempt in a cookie.
func (v visit) begin(actor access.Actor, companyID string) (string, error) {
	a, address, err := sso.Begin(v.ctx, actor, v.Absolute(""), companyID)
	if err == nil {
		v.SetCookie(attemptCookie, a.CompanyID+"."+a.Secret+"."+a.MemberID, sso.AttemptLife)
	}
	return address, err
}

func beginSignOn(v visit) error {
	address, err := v.begin(v.gate.Public(), v.Path("company"))
	if err != nil {
		return v.retry(err, signInForm)
	}
	return v.Leave(address)
}

// connectAccount shows a link, since the pages' policy lets no form lead to another site.
func connectAccount(v visit) error {
	address, err := v.begin(v.actor, v.Company.ID)
	if err != nil {
		return err
	}
	return v.show("connect", phrase.New("Connect your company account"), struct{ Address string }{address})
}

func finishSignOn(v visit) error {
	var a sso.Attempt
	if parts := strings.Split(v.TakeCookie(attemptCookie), "."); len(parts) == 3 {
		a = sso.Attempt{CompanyID: parts[0], Secret: parts[1], MemberID: parts[2]}
	}
	actor, said, err := v.gate.Public(), flash(""), error(nil)
	if a.MemberID != "" {
		actor, err = v.gate.BySession(v.ctx, v.session())
		said = connected
	}
	var session access.Token
	if err == nil {
		answer := sso.Answer{CompanyID: v.Path("company"), State: v.Query("state"), Code: v.Query("code")}
		session, err = sso.Finish(v.ctx, actor, v.Absolute(""), a, answer)
	}
	if err != nil && a.MemberID != "" && actor.Who().MemberID != "" {
		v.Refuse(err) // they are still signed in, so trying again means connecting again
		return v.show("connect-failed", phrase.New("Connect your company account"), nil)
	} else if err != nil {
		return v.retry(err, signInForm)
	}
	v.rememberIssuer(a.CompanyID)
	return v.enter(session, said)
}

type signOnPage struct {
	Active          bool
	Begin, Callback string
}

func signOnForm(v visit) error {
	setup, err := sso.Get(v.ctx, v.actor)
	if err != nil && !usererr.Is(err, usererr.KindNotFound) {
		return err
	}
	v.Open(v.signOnFields(setup))
	v.Form.Del("client_secret")
	d := signOnPage{Active: err == nil}
	d.Begin, d.Callback = sso.Addresses(v.Absolute(""), v.Company.ID)
	return v.show("sign-on", phrase.New("Single sign-on"), d)
}

func (v visit) signOnFields(setup sso.Setup) ([]web.Tracked, url.Values) {
	fields := []web.Tracked{v.Track("issuer", phrase.New("Issuer")), v.Track("client_id", phrase.New("Client ID"))}
	return fields, url.Values{"issuer": {setup.Issuer}, "client_id": {setup.ClientID}}
}

// mergeSignOn refuses a form whose issuer someone else has changed.
func (v visit) mergeSignOn() error {
	stored, err := sso.Get(v.ctx, v.actor)
	if err == nil || usererr.Is(err, usererr.KindNotFound) {
		err = v.Merge(v.signOnFields(stored))
	}
	return err
}

func saveSignOn(v visit) error {
	err := v.mergeSignOn()
	if err == nil {
		_, err = sso.Set(v.ctx, v.actor, sso.Setup{Issuer: v.Form.Get("issuer"), ClientID: v.Form.Get("client_id")}, v.Form.Get("client_secret"))
	}
	return v.finish(err, signOnForm, "/settings/sign-on", saved)
}

func removeSignOn(v visit) error {
	err := v.mergeSignOn()
	if err == nil {
		err = sso.Remove(v.ctx, v.actor)
	}
	return v.finish(err, signOnForm, "/settings/sign-on", removed)
}
