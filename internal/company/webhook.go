package company

import (
	"crypto/rand"
	"encoding/base64"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
)

// MaxWebhooks is how many endpoints a company may have.
const MaxWebhooks = 10

// Webhook is an endpoint that hears of applicants.
type Webhook struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"`
	Secret    string    `json:"secret"`
	Disabled  bool      `json:"disabled,omitempty"` // it answered 410
	CreatedAt time.Time `json:"created_at"`
}

// Webhooks is all of a company's endpoints.
type Webhooks []Webhook

// Guard decides which addresses a webhook may reach: public ones and, only in the
// local stack, loopback and nothing else.
type Guard struct{ Loopback bool }

var public = ssrf.New(ssrf.WithAnyPort())

// Allows reports whether the address may be dialled.
func (g Guard) Allows(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if g.Loopback {
		return addr.IsLoopback()
	}
	return public.SafeAddr(addr) == nil
}

// NewWebhook checks an endpoint's address and makes its secret. A host name can only
// be judged when it is dialled.
func NewWebhook(address string, guard Guard, now time.Time) (Webhook, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || len(address) > 2000 || u.Hostname() == "" || u.User != nil || (u.Scheme != "https" && (u.Scheme != "http" || !guard.Loopback)) {
		return Webhook{}, refusal.At("url", "bad_webhook_url", "Enter an address that starts with https:// and holds no password.")
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil && !guard.Allows(addr) {
		return Webhook{}, refusal.At("url", "address_not_allowed", "Webhooks may not go to this address.")
	}
	secret := make([]byte, 32)
	rand.Read(secret)
	return Webhook{ID: ident.New(now), URL: u.String(), Secret: "whsec_" + base64.StdEncoding.EncodeToString(secret), CreatedAt: now}, nil
}
