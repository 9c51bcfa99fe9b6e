package web_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

// newIssuer starts one on loopback, and makes it a company's.
func newIssuer(t *testing.T, c stacktest.Company) *mockoidc.MockOIDC {
	issuer, err := mockoidc.Run()
	c.Must(err)
	t.Cleanup(func() { c.Must(issuer.Shutdown()) })
	useIssuer(c, issuer)
	return issuer
}

func useIssuer(c stacktest.Company, issuer *mockoidc.MockOIDC) {
	c.Do("PUT /v1/company/sign-on", J{"issuer": issuer.Issuer(), "client_id": issuer.ClientID, "client_secret": issuer.ClientSecret}, nil)
}

// comingBack follows an address as an account, and returns the path that the issuer sends the browser back to.
func (v *visitor) comingBack(address string, issuer *mockoidc.MockOIDC, account mockoidc.User) string {
	v.t.Helper()
	issuer.QueueUser(account)
	client := *v.client
	client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if strings.HasSuffix(next.URL.Path, "/callback") {
			return http.ErrUseLastResponse
		}
		return nil
	}
	reply, err := client.Get(address)
	v.stack.Must(err)
	defer reply.Body.Close()
	asked := reply.Request.URL.Query()
	equal(v.t, "PKCE and a nonce", asked.Get("code_challenge_method") == "S256" && asked.Get("nonce") != "", true)
	return strings.TrimPrefix(reply.Header.Get("Location"), v.stack.URL)
}

func signOn(t *testing.T, s *stacktest.Stack, companyID string, issuer *mockoidc.MockOIDC, account mockoidc.User) reply {
	t.Helper()
	v := newVisitor(t, s)
	return v.get(v.comingBack(s.URL+"/console/sign-on/"+companyID, issuer, account))
}

func (r reply) isShutOut(why string) {
	r.t.Helper()
	r.is(http.StatusUnauthorized).says(why).get("/console").at("/console/sign-in")
}

func account(subject, email string, verified bool) *mockoidc.MockUser {
	return &mockoidc.MockUser{Subject: subject, Email: email, EmailVerified: verified}
}

func TestSignOnLetsInAMemberAndNobodyElse(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, underPrefix)
	issuer, mina := newIssuer(t, s.Company), s.NewMember("Mina", access.Recruiter)
	as := func(subject, email string, verified bool) reply {
		return signOn(t, s, s.ID, issuer, account(subject, email, verified))
	}
	as("1", "stranger@example.com", true).isShutOut("not a member's")
	as("1", mina.Email, false).isShutOut("not connected")
	in := as("2", strings.ToUpper(mina.Email), true).is(http.StatusOK).at("/console").says("Mina")
	as("2", "renamed@example.com", false).is(http.StatusOK).says("Mina")
	as("3", mina.Email, true).isShutOut("not connected")

	in.press("Sign out", nil).says("Sign in with your company account")
	signedIn(t, s, s.ID, mina.Email)
	var setup json.RawMessage
	s.Do("GET /v1/company/sign-on", nil, &setup)
	equal(
		t,
		"the secret is shown or logged",
		strings.Contains(string(setup)+s.Logs()+admin(t, s).get("/console/settings/sign-on").body, issuer.ClientSecret),
		false,
	)
}

func TestSignOnIsFinishedOnceAndOnlyInItsOwnBrowser(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	issuer, begin := newIssuer(t, s.Company), s.URL+"/console/sign-on/"+s.ID
	own, other := newVisitor(t, s), newVisitor(t, s)
	back := own.comingBack(begin, issuer, account("1", stacktest.Admin, true))
	newVisitor(t, s).get(back).isShutOut("another browser")
	theirs := other.comingBack(begin, issuer, account("1", stacktest.Admin, true))
	address, err := url.Parse(begin)
	s.Must(err)
	kept := own.client.Jar.Cookies(address)
	own.get(back).is(http.StatusOK).at("/console")

	replaying := newVisitor(t, s)
	replaying.client.Jar.SetCookies(address, kept)
	replaying.get(back).isShutOut("already used")

	// A code that was stolen from one attempt is of no use in another.
	code := regexp.MustCompile(`code=[^&]+`)
	stolen := code.FindString(newVisitor(t, s).comingBack(begin, issuer, account("1", stacktest.Admin, true)))
	other.get(code.ReplaceAllLiteralString(theirs, stolen)).isShutOut("could not be confirmed")
}

func TestAnotherCompanysIssuerOpensOnlyThatCompany(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	other := s.NewCompany("Other")
	ours, theirs := newIssuer(t, s.Company), newIssuer(t, other)
	signOn(t, s, s.ID, ours, account("1", stacktest.Admin, true)).says("한빛소프트")
	signOn(t, s, other.ID, theirs, account("1", stacktest.Admin, true)).is(http.StatusOK).says("Other").omits("한빛소프트")

	v := newVisitor(t, s)
	v.get(strings.Replace(v.comingBack(s.URL+"/console/sign-on/"+other.ID, theirs, account("1", stacktest.Admin, true)), other.ID, s.ID, 1)).
		isShutOut("Start again")
	code := regexp.MustCompile(`code=[^&]+`)
	theirCode := code.FindString(newVisitor(t, s).comingBack(s.URL+"/console/sign-on/"+other.ID, theirs, account("1", stacktest.Admin, true)))
	v.get(code.ReplaceAllLiteralString(v.comingBack(s.URL+"/console/sign-on/"+s.ID, ours, account("9", "x@example.com", true)), theirCode)).
		isShutOut("could not be confirmed")
}

func TestUnverifiedAccountIsConnectedAfterAMailedLinkUntilTheLinkIsDropped(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	issuer, mina, entra := newIssuer(t, s.Company), s.NewMember("Mina", access.Reviewer), account("1", "", false)
	connect := func(email string) reply {
		v := signedIn(t, s, s.ID, email)
		return v.get(v.comingBack(value(v.post("/console/connect", nil).find("data-connect", ""), "href"), issuer, entra))
	}
	for _, drop := range []func(){
		func() {
			s.Do("DELETE /v1/members/"+mina.MemberID, nil, nil)
			s.NewMember("Mina", access.Reviewer)
		},
		func() { s.Do("DELETE /v1/members/"+mina.MemberID+"/sessions", nil, nil) },
		func() {
			newIssuer(t, s.Company)
			useIssuer(s.Company, issuer)
		},
	} {
		connect(mina.Email).says("Your account is connected.")
		connect(stacktest.Admin).is(http.StatusConflict)
		s.Do("PUT /v1/company/sign-on", J{"issuer": issuer.Issuer(), "client_id": issuer.ClientID}, nil)
		signOn(t, s, s.ID, issuer, entra).is(http.StatusOK).says("Mina")
		drop()
		signOn(t, s, s.ID, issuer, entra).isShutOut("not connected")
	}
}

func TestSetupOfSignOnSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	issuer := newIssuer(t, s.Company)
	page := admin(t, s).get("/console/settings/sign-on")
	for address, said := range map[string]string{
		issuer.Issuer() + "/": "calls itself", s.URL: "No OpenID Connect issuer", "accounts.example": "starts with https://",
	} {
		refused := page.press("Save", url.Values{"issuer": {address}, "client_secret": {"TYPED"}}).is(http.StatusUnprocessableEntity).says(said)
		equal(t, "the secret comes back", strings.Contains(refused.body, "TYPED"), false)
	}
	page.press("Save", url.Values{"client_id": {"another"}}).is(http.StatusUnprocessableEntity).says("This is required.")
	page.press("Save", url.Values{"client_secret": {"WRONGSECRET"}}).says("Saved.")
	signOn(t, s, s.ID, issuer, account("1", stacktest.Admin, true)).isShutOut("check the client secret")
	equal(t, "it is logged", strings.Contains(s.Logs(), "WRONGSECRET"), false)
	page.press("Turn off", nil).get("/console/sign-on/" + s.ID).is(http.StatusNotFound)
}

// thinAccount is one at Okta, whose ID token says nothing of an address.
type thinAccount struct {
	*mockoidc.MockUser
	info J // at UserInfo; nil fails
}

func (a thinAccount) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	return claims, nil
}

func (a thinAccount) Userinfo([]string) ([]byte, error) {
	if a.info == nil {
		return nil, errors.New("UserInfo is down")
	}
	return json.Marshal(a.info)
}

func TestAddressThatIsVerifiedOnlyAtUserInfoLinksAMember(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	issuer, mina := newIssuer(t, s.Company), s.NewMember("Mina", access.Recruiter)
	as := func(info J) reply { return signOn(t, s, s.ID, issuer, thinAccount{account("1", "", false), info}) }
	as(nil).isShutOut("did not answer")
	as(J{"sub": "1", "email": mina.Email}).isShutOut("not connected")
	as(J{"sub": "2", "email": mina.Email, "email_verified": true}).isShutOut("could not be confirmed")
	as(J{"sub": "1", "email": mina.Email, "email_verified": true}).is(http.StatusOK).says("Mina")
	as(nil).is(http.StatusOK).says("Mina")
}
