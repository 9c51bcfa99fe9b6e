package sso

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

const (
	timeout  = 6 * time.Second  // of one call
	allCalls = 20 * time.Second // a sign-in makes up to five, and its function has 28 seconds
	maxReply = 1 << 20
)

var errAddress = usererr.Invalid("bad_issuer", "Enter a public address that starts with https://.")

// transport checks every request's address as the issuer's own is checked, since the discovery document can name any
// address.
type transport struct {
	http.RoundTripper
	allowed guard.Guard
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !t.allowed.Fits(r.URL) {
		return nil, guard.ErrRefused
	}
	reply, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	}
	return reply, err
}

// guarded makes the libraries use a client that reaches only what the guard allows.
func guarded(ctx context.Context, allowed guard.Guard) context.Context {
	client := allowed.Client(timeout)
	client.Transport = transport{client.Transport, allowed}
	return oidc.ClientContext(ctx, client)
}

func (i Issuer) discover(ctx context.Context, allowed guard.Guard) (*oidc.Provider, error) {
	if u, err := url.Parse(i.URL); err != nil || !allowed.Fits(u) {
		return nil, errAddress
	}
	provider, err := oidc.NewProvider(guarded(ctx, allowed), i.URL)
	if err != nil {
		return nil, err
	}
	if u, err := url.Parse(provider.Endpoint().AuthURL); err != nil || !allowed.Fits(u) {
		return nil, errors.New("the issuer names no usable page for signing in")
	}
	return provider, nil
}

func explainDiscovery(ctx context.Context, err error) error {
	if mismatch, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return usererr.Invalid("issuer_differs",
			"The issuer calls itself “%s”. Enter exactly that, with your own tenant's id if it has a place for one.", phrase.Excerpt(mismatch.Discovered))
	} else if errors.Is(err, guard.ErrRefused) || usererr.As(err) != nil {
		return errAddress
	}
	telemetry.Log(ctx).Warn("an issuer did not describe itself", "error", phrase.Excerpt(err.Error()))
	return usererr.Invalid("issuer_unreachable", "No OpenID Connect issuer answered at this address.")
}

func (i Issuer) client(provider *oidc.Provider, callback string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: i.ClientID, ClientSecret: i.ClientSecret, Endpoint: provider.Endpoint(),
		RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "email"},
	}
}

// person is who the issuer says has signed in.
type person struct {
	identity string // as a member keeps it
	email    string // empty unless the issuer has verified it
	unasked  error  // why the issuer could not be asked for the email
}

var (
	errUnreachable = usererr.Unauthorized("issuer_unreachable", "Your company's sign-on did not answer. Try again, or sign in by mail.")
	errNotAccepted = usererr.Unauthorized("sign_on_failed", "The sign-on could not be confirmed. Try again, or sign in by mail. If it keeps failing, an admin should check the client secret.")
)

// identify trades a code for the person. An issuer's error may quote the secret or a token, so only its code is logged.
func (i Issuer) identify(ctx context.Context, allowed guard.Guard, a Attempt, code, callback string) (person, error) {
	ctx, cancel := context.WithTimeout(ctx, allCalls)
	defer cancel()
	provider, err := i.discover(ctx, allowed)
	if err != nil {
		return person{}, unreachable(ctx, err)
	}
	refuse := func(why string) error {
		telemetry.Log(ctx).Warn("a sign-on was refused", "company_id", a.CompanyID, "why", why)
		return errNotAccepted
	}
	ctx = guarded(ctx, allowed)
	tokens, err := i.client(provider, callback).Exchange(ctx, code, oauth2.VerifierOption(a.verifier()))
	if answered, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		errorCode := strings.ReplaceAll(answered.ErrorCode, i.ClientSecret, "")
		return person{}, refuse(fmt.Sprintf("the issuer answered %d %.30s", answered.Response.StatusCode, errorCode))
	} else if err != nil {
		return person{}, refuse("the issuer gave no token")
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.VerifierContext(ctx, &oidc.Config{ClientID: i.ClientID}).Verify(ctx, raw)
	if err != nil {
		return person{}, refuse("the token is not valid: " + phrase.Excerpt(err.Error()))
	}
	var claims emailClaims
	if token.Claims(&claims) != nil || token.Nonce != a.nonce() || token.Subject == "" {
		return person{}, refuse("the token is not of this attempt")
	}
	found := person{identity: ident.Hash(i.Epoch, i.URL, token.Subject)}
	// Okta, among others, says whether an address is verified only at UserInfo.
	if (claims.Verified == nil || claims.Email == "") && provider.UserInfoEndpoint() != "" {
		info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
		claims = (emailClaims{})
		switch {
		case err != nil || info.Claims(&claims) != nil:
			telemetry.Log(ctx).Warn("an issuer gave no UserInfo", "company_id", a.CompanyID)
			return person{identity: found.identity, unasked: errUnreachable}, nil
		case info.Subject != token.Subject:
			return person{}, refuse("the UserInfo is another person's")
		}
	}
	if email, err := normal.RequiredEmail(claims.Email); err == nil && (claims.Verified == true || claims.Verified == "true") {
		found.email = email
	}
	return found, nil
}

type emailClaims struct {
	Email    string `json:"email"`
	Verified any    `json:"email_verified"` // some issuers send it as text
}

func unreachable(ctx context.Context, err error) error {
	telemetry.Log(ctx).Warn("an issuer did not describe itself", "error", phrase.Excerpt(err.Error()))
	return errUnreachable
}
