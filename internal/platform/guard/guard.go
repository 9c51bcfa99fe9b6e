// Package guard limits which addresses Jiwon dials when a user supplies the URL, to prevent server-side request forgery.
package guard

import (
	"net/netip"

	"code.dny.dev/ssrf"
)

// Guard decides which addresses a call may reach: public ones and, only in the
// local stack, loopback and nothing else.
type Guard struct{ Loopback bool }

var public = ssrf.New(ssrf.WithAnyPort())

func (g Guard) Allows(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if g.Loopback {
		return addr.IsLoopback()
	}
	return public.SafeAddr(addr) == nil
}
