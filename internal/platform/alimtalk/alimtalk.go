// Package alimtalk sends Kakao AlimTalk messages through SOLAPI.
//
// SOLAPI has no idempotency key and its own SDK resends by itself, so this client makes
// exactly one request. Its errors are [outcome.Result]s that keep only the status code.
package alimtalk

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"jiwon/internal/platform/outcome"
)

// Path is the route that sends messages.
const Path = "/messages/v4/send-many/detail"

const timeout = 15 * time.Second

// Client sends one approved template from one Kakao channel.
type Client struct {
	HTTP                        *http.Client
	URL                         string
	ChannelID, TemplateID, From string
	Credentials                 func(context.Context) (string, error) // "<api key>:<api secret>"
}

// Request is the body that SOLAPI takes.
type Request struct {
	Messages        []Message `json:"messages"`
	ShowMessageList bool      `json:"showMessageList"`
}

// Message is one message of a request.
type Message struct {
	To           string            `json:"to"`
	From         string            `json:"from"`
	CustomFields map[string]string `json:"customFields"`
	Kakao        Kakao             `json:"kakaoOptions"`
}

// Kakao says which template a message fills in.
type Kakao struct {
	ChannelID  string            `json:"pfId"`
	TemplateID string            `json:"templateId"`
	Variables  map[string]string `json:"variables"`
	DisableSMS bool              `json:"disableSms"`
}

// Response is SOLAPI's answer. Even a 200 can list the message as failed.
type Response struct {
	Accepted  []Status `json:"messageList"`
	Failed    []Status `json:"failedMessageList"`
	ErrorCode string   `json:"errorCode,omitempty"`
}

// Status is what became of one message.
type Status struct {
	Code string `json:"statusCode"`
}

// Signature signs a request's date and salt.
func Signature(secret, date, salt string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(date + salt))
	return hex.EncodeToString(mac.Sum(nil))
}

// Send sends the template to a Korean mobile number in E.164. Variables are named
// without their #{}.
func (c *Client) Send(ctx context.Context, effectID, phone string, variables map[string]string) error {
	credentials, err := c.Credentials(ctx)
	if err != nil {
		return err
	}
	kakao := Kakao{c.ChannelID, c.TemplateID, map[string]string{}, true}
	for name, value := range variables {
		kakao.Variables["#{"+name+"}"] = value
	}
	body, err := json.Marshal(Request{[]Message{{"0" + strings.TrimPrefix(phone, "+82"), c.From, map[string]string{"effect": effectID}, kakao}}, true})
	if err != nil {
		return fmt.Errorf("encode an AlimTalk message: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+Path, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("address SOLAPI: %w", err)
	}
	key, secret, _ := strings.Cut(strings.TrimSpace(credentials), ":")
	date, salt := time.Now().UTC().Format(time.RFC3339), rand.Text()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", fmt.Sprintf("HMAC-SHA256 apiKey=%s, date=%s, salt=%s, signature=%s", key, date, salt, Signature(secret, date, salt)))
	reply, err := c.HTTP.Do(request)
	if err != nil {
		return outcome.Uncertain("provider_silent", "AlimTalk did not answer.")
	}
	defer reply.Body.Close()
	return resultOf(reply)
}

var plainCode = regexp.MustCompile(`^[A-Za-z0-9]{1,40}`)

func resultOf(reply *http.Response) error {
	var response Response
	unreadable := json.NewDecoder(io.LimitReader(reply.Body, 1<<20)).Decode(&response) != nil
	statuses := slices.Concat(response.Failed, response.Accepted)
	code := cmp.Or(plainCode.FindString(response.ErrorCode), fmt.Sprint("HTTP ", reply.StatusCode))
	switch status := reply.StatusCode; {
	case status == http.StatusTooManyRequests:
		return outcome.Throttled()
	case status == http.StatusServiceUnavailable, code == "RequestTimeTooSkewed", code == "DuplicatedSignature":
		return outcome.Citing(code, outcome.Temporary("provider_unavailable", "AlimTalk is not available just now."))
	case status >= http.StatusBadRequest && status < http.StatusInternalServerError:
		return outcome.Citing(code, outcome.Permanent("provider_credentials", "AlimTalk refused the request. Check its credentials."))
	case status != http.StatusOK || unreadable || len(statuses) == 0:
		return outcome.Citing(code, outcome.Uncertain("provider_fault", "AlimTalk had a fault, and may or may not have sent the message."))
	}
	code = plainCode.FindString(statuses[0].Code)
	return outcome.Citing(code, resultOfCode(code))
}

func resultOfCode(code string) error {
	switch code {
	case "2000", "3000", "4000":
		return nil
	case "1024", "2024", "3012", "3024":
		return outcome.Temporary("provider_unavailable", "AlimTalk is not available just now.")
	case "1030", "2230":
		return outcome.Permanent("balance_low", "The AlimTalk balance is too low.")
	case "1041", "1042", "1043", "1062", "2062", "3101", "3103", "3105", "3106":
		return outcome.Permanent("provider_setup", "The AlimTalk channel, template or sender is wrong.")
	case "1060", "1061", "3104", "3107":
		return outcome.Skip("recipient_blocked", "The recipient has blocked these messages, or is not on KakaoTalk.")
	}
	return outcome.Permanent("provider_refused", "AlimTalk refused the message.")
}
