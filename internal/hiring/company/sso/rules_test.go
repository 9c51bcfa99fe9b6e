package sso

import (
	"strings"
	"testing"
)

func TestStateBelongsToOneCompanyMemberAndBrowser(t *testing.T) {
	begun := Attempt{CompanyID: "acme", MemberID: "me", Secret: "secret"}
	for name, other := range map[string]Attempt{
		"another company": {CompanyID: "other", MemberID: "me", Secret: "secret"},
		"another member":  {CompanyID: "acme", MemberID: "you", Secret: "secret"},
		"another browser": {CompanyID: "acme", MemberID: "me", Secret: "other"},
	} {
		if other.state() == begun.state() {
			t.Errorf("%s has the same state", name)
		}
	}
}

func TestVerifierHasPKCEsLengthAndHoldsNothingThatTheAddressShows(t *testing.T) {
	a := Attempt{CompanyID: "acme", Secret: "secret"}
	if length := len(a.verifier()); length < 43 || length > 128 {
		t.Errorf("the verifier has %d characters, want 43 to 128", length)
	}
	if strings.Contains(a.verifier(), a.state()) || strings.Contains(a.verifier(), a.nonce()) {
		t.Errorf("the verifier %s holds the state or the nonce", a.verifier())
	}
}

func TestAccountIsConnectedOnlyAtThePresentIssuer(t *testing.T) {
	for name, c := range map[string]struct {
		offer   Offer
		account string
		want    bool
	}{
		"linked":          {Offer{true, "second"}, "second-account", true},
		"never linked":    {Offer{true, "second"}, "", false},
		"issuer changed":  {Offer{true, "second"}, "first-account", false},
		"sign-on removed": {Offer{}, "second-account", false},
	} {
		if got := c.offer.Connects(c.account); got != c.want {
			t.Errorf("%s: got %t, want %t", name, got, c.want)
		}
	}
}
