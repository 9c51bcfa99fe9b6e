package call

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/outcome"
)

// Nothing here is dialled: the guard is a function on addresses.
func TestGuardAllowsOnlyPublicAddresses(t *testing.T) {
	for want, addresses := range map[bool]string{
		true:  "1.1.1.1 2606:4700::1",
		false: "127.0.0.1 ::1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 100.64.0.1 169.254.0.1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 224.0.0.1 64:ff9b::a00:1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			addr := netip.MustParseAddr(address)
			if (guard.Guard{}).Allows(addr) != want || (guard.Guard{Loopback: true}).Allows(addr) != addr.IsLoopback() {
				t.Errorf("%s is judged wrongly", address)
			}
		}
	}
}

func TestDeployedClientRefusesANameThatResolvesToLoopback(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	endpoint, err := webhook.NewEndpoint(strings.Replace(server.URL, "127.0.0.1", "localhost", 1), guard.Guard{Loopback: true}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	_, err = newClient(guard.Guard{}).post(t.Context(), endpoint, "id", []byte("{}"))
	if result, ok := errors.AsType[*outcome.Result](err); !ok || result.Outcome != outcome.Refused {
		t.Errorf("the error is %v", err)
	}
}
