package send

import (
	"testing"
)

func TestAddressesOfOneMailboxShareItsAllowance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"hong@example.com", "hong+jobs@example.com", true},
		{"gdhong@gmail.com", "g.d.hong+1@gmail.com", true},
		{"gdhong@gmail.com", "gd.hong@googlemail.com", true},
		{"gdhong@example.com", "gd.hong@example.com", false},
		{"hong@example.com", "hong@example.org", false},
	} {
		if got := mailbox(c.a) == mailbox(c.b); got != c.want {
			t.Errorf("%s and %s are one mailbox: %t, want %t", c.a, c.b, got, c.want)
		}
	}
}
