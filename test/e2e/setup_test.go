// Package e2e walks each feature's happy path from outside. By default it starts a local
// stack. With -remote it tests whatever these name:
//
//	JIWON_URL, JIWON_API_KEY  the stack, and an admin's key
//	JIWON_E2E_INBOX           a URL whose body lists the mail that was sent, in any format
//	JIWON_E2E_RECIPIENT       addresses that reach that inbox; %s@example.com by default
package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/client"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

var remote = flag.Bool("remote", false, "test the stack that the environment names")

type J = stacktest.J

type target struct {
	stacktest.Company
	inbox string
	wait  func() // lets the schedule run
}

func setup(t *testing.T) target {
	t.Parallel()
	if *remote {
		return target{
			stacktest.Company{T: t, Client: client.Client{URL: os.Getenv("JIWON_URL"), Key: os.Getenv("JIWON_API_KEY")}},
			os.Getenv("JIWON_E2E_INBOX"),
			func() { time.Sleep(2 * time.Second) },
		}
	}
	s := stacktest.New(t)
	return target{s.Company, s.URL + "/_dev/inbox", func() { s.Pass(time.Minute) }}
}

func newAddress() string {
	return fmt.Sprintf(cmp.Or(os.Getenv("JIWON_E2E_RECIPIENT"), "%s@example.com"), ident.Short())
}

func (s target) eventually(what string, holds func() bool) {
	s.T.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.T.Fatalf("still waiting for %s", what)
		}
	}
}

// patiently is [target.eventually] for what takes several runs of the schedule.
func (s target) patiently(what string, holds func() bool) {
	s.T.Helper()
	for tries := 0; !holds(); tries++ {
		if s.wait(); tries == 300 {
			s.T.Fatalf("still waiting for %s", what)
		}
	}
}

func (s target) fetch(link string) string {
	s.T.Helper()
	var body strings.Builder
	s.Must(client.Download(s.T.Context(), link, &body))
	return body.String()
}

func (s target) awaitMail(to string) {
	s.T.Helper()
	s.eventually("a mail to "+to, func() bool { return strings.Contains(s.fetch(s.inbox), to) })
}
