// Package guard says which addresses may be dialled for a user who has named one.
package guard

import (
	"net/netip"

	"code.dny.dev/ssrf"
)

// Guard decides which addresses a call may reach: public ones and, only in the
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
