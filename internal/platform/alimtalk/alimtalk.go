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
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"jiwon/internal/platform/outcome"
)

// The routes that send messages, and say what became of them.
const (
	Path       = "/messages/v4/send-many/detail"
	ListPath   = "/messages/v4/list"
	GroupsPath = "/messages/v4/groups/"
	QuotaPath  = "/quota/v1/me"
)

const sendTimeout, listTimeout = 10 * time.Second, 3 * time.Second

// Client sends approved templates from one Kakao channel.
type Client struct {
	HTTP            *http.Client
	URL             string
	ChannelID, From string
	Credentials     func(context.Context) (string, error) // "<api key>:<api secret>"
}

// Request is the body that SOLAPI takes.
type Request struct {
	Messages        []Message `json:"messages"`
	ShowMessageList bool      `json:"showMessageList"`
}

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
	ID      string `json:"messageId"`
	Code    string `json:"statusCode"`
	GroupID string `json:"groupId,omitempty"`
}

// Group is the messages of one request.
type Group struct {
	Status string    `json:"status"`
	Log    []LogLine `json:"log"`
}

// LogLine is one thing that happened to a group, in Korean.
type LogLine struct {
	Message string `json:"message"`
}

// Quota is how many messages the account may send in a day.
type Quota struct {
	Daily int `json:"quota"`
}

// Listing is SOLAPI's answer about messages that it has taken, by id.
type Listing struct {
	Messages map[string]Status `json:"messageList"`
}

func Signature(secret, date, salt string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(date + salt))
	return hex.EncodeToString(mac.Sum(nil))
}

// Send hands SOLAPI a template for a Korean mobile number in E.164, and returns the message's id there.
// Variables are named without their #{}.
func (c *Client) Send(ctx context.Context, effectID, phone, template string, variables map[string]string) (id string, err error) {
	kakao := Kakao{c.ChannelID, template, map[string]string{}, true}
	for name, value := range variables {
		kakao.Variables["#{"+name+"}"] = value
	}
	message := Message{"0" + strings.TrimPrefix(phone, "+82"), c.From, map[string]string{"effect": effectID}, kakao}
	body, err := json.Marshal(Request{[]Message{message}, true})
	if err != nil {
		return "", fmt.Errorf("encode an AlimTalk message: %w", err)
	}
	var response Response
	status, err := c.call(ctx, sendTimeout, http.MethodPost, Path, body, &response)
	if err != nil {
		return "", err
	}
	statuses := slices.Concat(response.Failed, response.Accepted)
	if status != http.StatusOK || len(statuses) == 0 {
		return "", resultOfRequest(status, cmp.Or(plainCode.FindString(response.ErrorCode), fmt.Sprint("HTTP ", status)))
	}
	_, err = resultOfCode(statuses[0].Code)
	return statuses[0].ID, err
}

// ErrNoResult says that SOLAPI could not be asked, which says nothing of the message.
var ErrNoResult = errors.New("SOLAPI gave no result")

// ErrQuota says that a message was not sent, since the account's messages for the day are used up.
var ErrQuota = errors.New("the daily quota at SOLAPI is used up")

// Result says how far a message that SOLAPI took has come. Without an error, it may still arrive.
func (c *Client) Result(ctx context.Context, id string) (Progress, error) {
	var listing Listing
	if err := c.get(ctx, ListPath+"?"+url.Values{"messageId": {id}}.Encode(), &listing); err != nil {
		return Taken, err
	}
	message := listing.Messages[id]
	if message.Code == "" {
		return Taken, fmt.Errorf("%w: it does not list the message", ErrNoResult)
	}
	progress, err := resultOfCode(message.Code)
	if err != nil || progress != Taken || message.GroupID == "" {
		return progress, err
	}
	// Past the daily quota, a message keeps its code for good, and only its group fails.
	var group Group
	if err := c.get(ctx, GroupsPath+url.PathEscape(message.GroupID), &group); err != nil || group.Status != "FAILED" {
		return Taken, err
	}
	if slices.ContainsFunc(group.Log, func(line LogLine) bool { return quotaWords.MatchString(line.Message) }) {
		return Taken, ErrQuota
	}
	return Taken, outcome.Citing(group.Status, outcome.Permanent("provider_refused", "AlimTalk refused the message."))
}

var quotaWords = regexp.MustCompile(`발송 ?(량|한도)`)

func (c *Client) Quota(ctx context.Context) (int, error) {
	var quota Quota
	err := c.get(ctx, QuotaPath, &quota)
	return quota.Daily, err
}

// get asks SOLAPI something. Each of its errors is [ErrNoResult].
func (c *Client) get(ctx context.Context, path string, out any) error {
	status, err := c.call(ctx, listTimeout, http.MethodGet, path, nil, out)
	if err != nil {
		return fmt.Errorf("%w: %s", ErrNoResult, err.Error())
	} else if status != http.StatusOK {
		return fmt.Errorf("%w: HTTP %d", ErrNoResult, status)
	}
	return nil
}

// call makes one signed request. An error response need not be JSON.
func (c *Client) call(ctx context.Context, timeout time.Duration, method, path string, body []byte, out any) (status int, err error) {
	credentials, err := c.Credentials(ctx)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return 0, fmt.Errorf("address SOLAPI: %w", err)
	}
	key, secret, _ := strings.Cut(strings.TrimSpace(credentials), ":")
	date, salt := time.Now().UTC().Format(time.RFC3339), rand.Text()
	request.Header.Set("Content-Type", "application/json")
	signature := Signature(secret, date, salt)
	request.Header.Set("Authorization", fmt.Sprintf("HMAC-SHA256 apiKey=%s, date=%s, salt=%s, signature=%s", key, date, salt, signature))
	reply, err := c.HTTP.Do(request)
	if err != nil {
		return 0, outcome.Uncertain("provider_silent", "AlimTalk did not answer.")
	}
	defer reply.Body.Close()
	if json.NewDecoder(io.LimitReader(reply.Body, 1<<20)).Decode(out) != nil && reply.StatusCode == http.StatusOK {
		return 0, resultOfRequest(reply.StatusCode, "HTTP 200")
	}
	return reply.StatusCode, nil
}
