package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/outcome"
)

const timeout = 15 * time.Second

type client struct{ http *http.Client }

func newClient(allowed guard.Guard) client { return client{allowed.Client(timeout)} }

// post signs and sends one attempt. gone says that the endpoint wants no more calls.
func (c client) post(ctx context.Context, endpoint webhook.Endpoint, id string, body []byte) (gone bool, err error) {
	signer, err := standardwebhooks.NewWebhook(endpoint.Secret)
	if err != nil {
		return false, fmt.Errorf("read an endpoint's secret: %w", err)
	}
	now := time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return false, fmt.Errorf("sign a webhook: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL, bytes.NewReader(body))
	if err != nil {
		return false, outcome.Permanent("address_not_allowed", "Webhooks may not go to this address.")
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Jiwon"},
		"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(now.Unix(), 10)}, "Webhook-Signature": {signature},
	}
	reply, err := c.http.Do(request)
	if err != nil {
		return false, unanswered(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode/100 == 2 {
		return false, nil
	}
	// A 429 is a failure like any other: postponing would let an endpoint keep an
	// effect alive for ever, unseen.
	refused := outcome.Temporary("endpoint_refused", "The endpoint answered, but did not accept the call.")
	return reply.StatusCode == http.StatusGone, outcome.Citing(fmt.Sprint("HTTP ", reply.StatusCode), refused)
}

func unanswered(err error) error {
	if errors.Is(err, guard.ErrRefused) {
		return outcome.Permanent("address_not_allowed", "Webhooks may not go to this address.")
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return outcome.Temporary("endpoint_unreachable", "The endpoint could not be reached.")
	}
	return outcome.Uncertain("endpoint_silent", "The endpoint did not answer in time, or its TLS is not trusted.")
}
