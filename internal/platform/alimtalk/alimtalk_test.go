package alimtalk_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/outcome"
)

// solapi answers one route with a status and a body.
func solapi(t *testing.T, route string, status int, body string) *alimtalk.Client {
	mux := http.NewServeMux()
	mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.Header.Get("Authorization"), "HMAC-SHA256 apiKey=key, date=") ||
			r.Method == http.MethodGet && r.URL.Query().Get("messageId") != "M1" {
			t.Errorf("the request is %v", r)
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &alimtalk.Client{
		HTTP:        server.Client(),
		URL:         server.URL,
		Credentials: func(context.Context) (string, error) { return "key:secret", nil },
	}
}

func verdict(err error) string {
	if result, ok := errors.AsType[*outcome.Result](err); ok {
		return fmt.Sprint(result.Outcome, " ", result.Reason.Code)
	}
	return fmt.Sprint(err)
}

func TestEachAnswerToASendHasItsOutcome(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, `{"messageList":[{"messageId":"M1","statusCode":"2000"}],"failedMessageList":[]}`, "M1<nil>"},
		{200, `{"failedMessageList":[{"statusCode":"1030","statusMessage":"01012345678"}]}`, "permanent balance_low"},
		{200, `<html>`, "unknown provider_fault"},
		{402, `{"errorCode":"NotEnoughBalance"}`, "permanent balance_low"},
		{403, `{"errorCode":"InvalidAPIKey"}`, "permanent provider_credentials"},
		{403, `{"errorCode":"RequestTimeTooSkewed"}`, "failed provider_unavailable"},
		{429, ``, "postponed throttled"},
		{500, ``, "unknown provider_fault"},
	} {
		id, err := solapi(t, "POST /messages/v4/send-many/detail", c.status, c.body).Send(t.Context(), "e", "+821012345678", "t", nil)
		if got := id + verdict(err); got != c.want || strings.Contains(fmt.Sprint(err), "12345678") {
			t.Errorf("%d %s gave %s: %v", c.status, c.body, got, err)
		}
	}
}

func TestResultIsFinalOnlyWhenSOLAPISaysSo(t *testing.T) {
	listed := func(code string) string { return `{"messageList":{"M1":{"statusCode":"` + code + `","reason":"x"}}}` }
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{200, listed("4000"), "arrived <nil>"}, {200, listed("2000"), "taken <nil>"}, {200, listed("3000"), "with the carrier <nil>"},
		{200, listed("3104"), "taken skipped recipient_blocked"}, {200, listed("3024"), "taken failed provider_unavailable"},
		{200, `{"messageList":{}}`, "taken SOLAPI gave no result: it does not list the message"},
		{429, ``, "taken SOLAPI gave no result: HTTP 429"},
	} {
		progress, err := solapi(t, "GET /messages/v4/list", c.status, c.body).Result(t.Context(), "M1")
		if got := fmt.Sprint([]string{"taken", "with the carrier", "arrived"}[progress], " ", verdict(err)); got != c.want {
			t.Errorf("%d %s gave %s", c.status, c.body, got)
		}
	}
}
