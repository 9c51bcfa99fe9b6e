package doctor

import (
	"context"
	"net"
	"testing"

	"jiwon/internal/local/stacktest"
)

func TestReplyDomainPassesOnlyIfItsMailGoesToSES(t *testing.T) {
	s := stacktest.New(t)
	for host, want := range map[string]Status{
		"inbound-smtp.us-east-1.amazonaws.com.": Passed, "inbound-smtp.eu-west-1.amazonaws.com.": Failed, "mx.example.com.": Failed, "": Failed,
	} {
		lookUp := func(context.Context, string) ([]*net.MX, error) {
			if host == "" {
				return nil, &net.DNSError{IsNotFound: true}
			}
			return []*net.MX{{Host: host}}, nil
		}
		got, err := Doctor{Stack: Stack{AWS: s.AWS, LookupMX: lookUp}}.replyDomain(t.Context(), "replies.example.com")
		if err != nil || got.Status != want {
			t.Errorf("%q: got %+v and %v", host, got, err)
		}
	}
}
