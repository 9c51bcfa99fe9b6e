package behaviour

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/smithy-go"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestHangingAlimTalkAndWebhooksHoldUpNoMail(t *testing.T) {
	s, p := setup(t)
	gate := make(chan struct{})
	endpoint := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-gate }))
	defer endpoint.Close()
	defer close(gate)
	s.Do("POST /v1/webhooks", J{"url": endpoint.URL}, nil)
	s.Intercept(stacktest.Op("SendAlimTalk"), func(_ context.Context, _ *local.Call, do func() error) error {
		<-gate
		return do()
	})
	for n := range 25 {
		s.Apply(p, n)
	}
	s.Eventually("every mail", func() bool {
		inbox, err := s.Inbox(t.Context())
		s.Must(err)
		return len(inbox) == 25
	})
}

func TestRefusedMailShowsWhyAndRepeatsNoOtherFollowersMail(t *testing.T) {
	s, p := setup(t, J{"followers": []string{"one@example.com", "bad@example.com", "two@example.com"}})
	s.Fail(mailTo("bad@example.com"), &smithy.GenericAPIError{Code: "MessageRejected", Message: "PROVIDERTEXT bad@example.com"})
	id := s.Apply(p, 0, J{"name": "홍길동"})
	s.Settle()
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	mails := s.MailsTo()
	equal(t, "mails", []int{len(mails["one@example.com"]), len(mails["two@example.com"])}, []int{1, 1})
	contains(t, mails["one@example.com"][0].Body, s.URL+"/console/applicants/"+id)

	s.Fail(sendEmail, &smithy.GenericAPIError{Code: "MessageRejected", Message: "PROVIDERTEXT"})
	id = s.Apply(p, 1)
	s.Settle()
	receipt := effectOf(t, s.Applicant(id), messages.Receipt.Name)
	equal(t, "receipt", []any{receipt.State, len(receipt.Attempts)}, []any{outbox.Dead, 1})
	contains(t, receipt.Error, "The mail provider refused the message. The sender may not be verified, or the account may be in the SES sandbox. (MessageRejected)")
	equal(t, "traces", s.Traces("PROVIDERTEXT"), nil)
}

func TestMailStatusIsRightInAnyOrder(t *testing.T) {
	s, p := setup(t)
	arrived, release := s.Hold(stacktest.Puts(messages.Receipt.Name, outbox.Done))
	id := s.Apply(p, 0)
	arrived()
	receipt := func() (outbox.State, outbox.Delivery) {
		e := effectOf(t, s.Applicant(id), messages.Receipt.Name)
		return e.State, e.Delivery
	}
	s.Eventually("the delivery, before our own record", func() bool {
		state, delivery := receipt()
		return state == outbox.Running && delivery == outbox.Delivered
	})
	release()
	row := s.Row(messages.Receipt.Name)
	equal(t, "after our record", []any{row.State, row.Delivery}, []any{outbox.Done, outbox.Delivered})

	for _, step := range [][2]string{
		{`Bounce","bounce":{"bounceType":"Transient"},"an":"out-of-office reply`, "delivered"},
		{"Bounce", "bounced"}, {"Delivery", "bounced"}, {"Complaint", "complained"}, {"Open", "complained"},
	} {
		s.Send("MailEventsQueue", `{"eventType":"`+step[0]+`","mail":{"tags":{"company":["`+s.ID+`"],"effect":["`+row.ID+`"]}}}`)
		equal(t, "after "+step[0], string(s.Row(messages.Receipt.Name).Delivery), step[1])
	}
}

func TestMailThatSESConfirmsIsNotRepeatedAfterAnUnknownOutcome(t *testing.T) {
	s, p := setup(t)
	s.Fail(stacktest.First(1, stacktest.Puts(messages.Receipt.Name, outbox.Done)), local.ErrDied)
	s.Apply(p, 0)
	s.Pass(6 * time.Minute)
	equal(t, "state", s.Row(messages.Receipt.Name).State, outbox.Done)
	oneMailEach(t, s.MailsTo(), 1)
}

type delivery struct {
	header http.Header
	body   []byte
}

// endpoint answers with each status in turn, and then with 204.
func endpoint(t *testing.T, statuses ...int) (url string, received func() []delivery) {
	var mu sync.Mutex
	var all []delivery
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(append(statuses, http.StatusNoContent)[min(len(all), len(statuses))])
		all = append(all, delivery{r.Header, body})
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []delivery {
		mu.Lock()
		defer mu.Unlock()
		return all
	}
}

func TestWebhooksVerifyAndKeepTheirIDAcrossRetries(t *testing.T) {
	s, p := setup(t)
	flaky, flakyGot := endpoint(t, http.StatusInternalServerError, http.StatusFound)
	steady, steadyGot := endpoint(t)
	var hook struct{ Secret string }
	s.Do("POST /v1/webhooks", J{"url": flaky}, &hook)
	s.Do("POST /v1/webhooks", J{"url": steady}, nil)
	id := s.Apply(p, 0)
	s.Settle()
	s.Do("PATCH /v1/applicants/"+id, J{"stage": "offer"}, nil)
	s.Settle()
	s.Do("DELETE /v1/applicants/"+id, nil, nil)
	s.Settle()

	verifier, err := standardwebhooks.NewWebhook(hook.Secret)
	s.Must(err)
	var got []string
	ids := map[string]bool{}
	for _, d := range flakyGot() {
		s.Must(verifier.Verify(d.body, d.header))
		var payload struct {
			Type string
			Data struct{ ID, Stage string }
		}
		s.Must(json.Unmarshal(d.body, &payload))
		equal(t, "applicant", payload.Data.ID, id)
		got, ids[d.header.Get("Webhook-Id")] = append(got, payload.Type+" "+payload.Data.Stage), true
	}
	created := "applicant.created applied"
	equal(t, "calls", got, []string{created, created, created, "applicant.updated offer", "applicant.deleted "})
	equal(t, "ids, and calls to the other endpoint", []int{len(ids), len(steadyGot())}, []int{3, 3})
	var listed json.RawMessage
	s.Do("GET /v1/webhooks", nil, &listed)
	equal(t, "the secret is shown again", strings.Contains(string(listed), "whsec_"), false)
}

func TestEndpointThatAnswers410IsDisabled(t *testing.T) {
	s, p := setup(t)
	url, received := endpoint(t, http.StatusGone)
	s.Do("POST /v1/webhooks", J{"url": url}, nil)
	s.Apply(p, 0)
	s.Settle()
	s.Apply(p, 1)
	equal(t, "state", s.Row(webhook.Call.Name).State, outbox.Skipped)
	equal(t, "calls", len(received()), 1)
}
