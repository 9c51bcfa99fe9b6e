package guard

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

// ErrRefused is in the error of a call to an address that is not allowed.
var ErrRefused = errors.New("the address is not allowed")

// Fits reports whether an address has the form that a user may name: https, and no password. The local
// stack also takes http.
func (g Guard) Fits(u *url.URL) bool {
	return u.Hostname() != "" && u.User == nil && len(u.String()) <= 2000 && (u.Scheme == "https" || u.Scheme == "http" && g.Loopback)
}

// Client checks each address as it is dialled, after DNS, and follows no redirect.
func (g Guard) Client(timeout time.Duration) *http.Client {
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !g.Allows(to.Addr()) {
			return ErrRefused
		}
		return nil
	}}
	return &http.Client{
		// A connection that a frozen function left idle would fail with an unknown outcome.
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       timeout,
	}
}
