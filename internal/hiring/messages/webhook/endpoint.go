// Package webhook tells a company's endpoints of applicants, by the Standard Webhooks specification.
package webhook

import (
	"crypto/rand"
	"encoding/base64"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// MaxEndpoints is how many endpoints a company may have.
const MaxEndpoints = 10

// Endpoint is an address that is told of applicants.
type Endpoint struct {
	ID         string    `json:"id"`
	URL        string    `json:"url"`
	Secret     string    `json:"secret"`
	Disabled   bool      `json:"disabled,omitempty"` // it answered 410
	DisabledAt time.Time `json:"disabled_at,omitzero"`
	CreatedAt  time.Time `json:"created_at"`
	Events     []string  `json:"events,omitempty"` // the [Optional] events that it has asked for
}

// Name is the address without its query, where a token would be.
func (e Endpoint) Name() string {
	name, _, _ := strings.Cut(e.URL, "?")
	return name
}

// Host is as much of the address as someone who is no admin may see, since a path can be a secret too.
func (e Endpoint) Host() string {
	_, rest, _ := strings.Cut(e.Name(), "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}

type Endpoints []Endpoint

// CheckAddress returns an address that an admin may have us call. A host name can only be judged when it is dialled.
func CheckAddress(address string, allowed guard.Guard) (string, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || len(address) > 2000 || !allowed.Fits(u) {
		return "", usererr.At("url", "bad_webhook_url", "Enter an address that starts with https:// and holds no password.")
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil && !allowed.Allows(addr) {
		return "", usererr.At("url", "address_not_allowed", "Webhooks may not go to this address.")
	}
	return u.String(), nil
}

// NewEndpoint checks an endpoint's address and makes its secret.
func NewEndpoint(address string, allowed guard.Guard, now time.Time) (Endpoint, error) {
	address, err := CheckAddress(address, allowed)
	if err != nil {
		return Endpoint{}, err
	}
	secret := make([]byte, 32)
	rand.Read(secret)
	return Endpoint{ID: ident.New(now), URL: address, Secret: "whsec_" + base64.StdEncoding.EncodeToString(secret), CreatedAt: now}, nil
}

var Type = &table.Type[Endpoints]{Name: "webhooks"}

func Item(companyID string) table.Item[Endpoints] {
	return Type.At(company.SettingsPartition(companyID), "webhooks")
}
