package local

import (
	"cmp"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/ident"
)

const alimTalkKey, alimTalkSecret = "local-key", "local-secret"

// AlimTalkCodePrefix plus one of SOLAPI's four-digit codes is a test phone number: sending to it answers 200 with that
// code.
const AlimTalkCodePrefix = "0109999"

// AlimTalkResultPrefix is the same for a message that is accepted, and later has that code as its result.
const AlimTalkResultPrefix = "0109998"

// alimTalk stands in for SOLAPI.
type alimTalk struct {
	mu         sync.Mutex
	signatures map[string]bool
	quota      int            // messages a day; 0 for [usualQuota]
	sent       map[string]int // by day
}

const usualQuota = 1_000_000

// overQuota begins the id of a message whose group has failed for the quota.
const overQuota = "2000Q"

// SetAlimTalkQuota gives the account at SOLAPI a daily quota, of which others have used some today.
func (s *Stack) SetAlimTalkQuota(daily, used int) {
	s.alimTalk.mu.Lock()
	defer s.alimTalk.mu.Unlock()
	s.alimTalk.quota = daily
	if used > 0 {
		s.alimTalk.sent = map[string]int{dayOf(s.Now()): used}
	}
}

func dayOf(now time.Time) string { return now.UTC().Format(time.DateOnly) }

var authorization = regexp.MustCompile(`^HMAC-SHA256 apiKey=(\S+), date=(\S+), salt=(\S{12,64}), signature=([0-9a-f]+)$`)

// checkSignature returns the error code for a request that is not properly signed.
func (a *alimTalk) checkSignature(header string) string {
	parts := authorization.FindStringSubmatch(header)
	if parts == nil || parts[1] != alimTalkKey {
		return "InvalidAPIKey"
	}
	switch date, err := time.Parse(time.RFC3339, parts[2]); {
	case !hmac.Equal([]byte(parts[4]), []byte(alimtalk.Signature(alimTalkSecret, parts[2], parts[3]))):
		return "SignatureDoesNotMatch"
	case err != nil || time.Since(date).Abs() > 15*time.Minute:
		return "RequestTimeTooSkewed"
	case a.signatures[parts[4]]:
		return "DuplicatedSignature"
	}
	if a.signatures == nil {
		a.signatures = map[string]bool{}
	}
	a.signatures[parts[4]] = true
	return ""
}

func (a *alimTalk) answer(header, day string, request alimtalk.Request) (status int, response alimtalk.Response, accepted []Sent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if response.ErrorCode = a.checkSignature(header); response.ErrorCode != "" {
		return http.StatusForbidden, response, nil
	}
	for _, m := range request.Messages {
		code, chosen := strings.CutPrefix(m.To, AlimTalkCodePrefix)
		if !chosen {
			code = "2000"
		}
		if !slices.Contains([]string{"2000", "3000", "4000"}, code) {
			response.Failed = append(response.Failed, alimtalk.Status{Code: code})
			continue
		}
		if a.sent[day] == 0 {
			a.sent = map[string]int{}
		}
		result, chosen := strings.CutPrefix(m.To, AlimTalkResultPrefix)
		if a.sent[day] >= cmp.Or(a.quota, usualQuota) {
			result = overQuota
		} else {
			a.sent[day]++
			if !chosen {
				result = "4000"
				accepted = append(accepted, Sent{
					Channel: "alimtalk", From: m.From, To: m.To,
					Subject: m.Kakao.TemplateID, Body: alimTalkText(m.Kakao.Variables), SentAt: time.Now(),
				})
			}
		}
		// The id holds the result, so that a restart forgets none.
		response.Accepted = append(response.Accepted, alimtalk.Status{ID: result + ident.Short(), Code: code})
	}
	return http.StatusOK, response, accepted
}

func alimTalkText(v map[string]string) string {
	switch about := fmt.Sprintf("%s님, %s의 %s", v["#{name}"], v["#{company}"], v["#{posting}"]); {
	case v["#{news}"] != "":
		return fmt.Sprintf("%s 면접 안내입니다. %s\n일시: %s\n장소: %s", about, v["#{news}"], v["#{time}"], v["#{place}"])
	case v["#{stage}"] != "":
		return fmt.Sprintf("%s 전형 결과입니다: %s", about, v["#{stage}"])
	default:
		return about + " 지원서가 접수되었습니다."
	}
}

func (a *alimTalk) lookUp(header string, address *url.URL) (int, any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if code := a.checkSignature(header); code != "" {
		return http.StatusForbidden, alimtalk.Response{ErrorCode: code}
	}
	switch id := address.Query().Get("messageId"); {
	case address.Path == alimtalk.ListPath:
		return http.StatusOK, alimtalk.Listing{Messages: map[string]alimtalk.Status{id: {ID: id, Code: fmt.Sprintf("%.4s", id), GroupID: id}}}
	case address.Path == alimtalk.QuotaPath:
		return http.StatusOK, alimtalk.Quota{Daily: cmp.Or(a.quota, usualQuota)}
	case strings.HasPrefix(address.Path, alimtalk.GroupsPath+overQuota):
		return http.StatusOK, alimtalk.Group{Status: "FAILED", Log: []alimtalk.LogLine{{Message: "일일 발송량 초과"}}}
	case strings.HasPrefix(address.Path, alimtalk.GroupsPath):
		return http.StatusOK, alimtalk.Group{Status: "SENDING"}
	}
	return http.StatusNotFound, alimtalk.Response{ErrorCode: "NotFound"}
}

// alimTalkTransport takes a function's request to the stand-in, and so never to the network.
type alimTalkTransport struct {
	stack    *Stack
	function string
}

func (t alimTalkTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	var request alimtalk.Request
	call, header, reply := &Call{Function: t.function, Operation: "GetAlimTalk"}, r.Header.Get("Authorization"), httptest.NewRecorder()
	if r.Method == http.MethodPost {
		call.Operation, call.Input = "SendAlimTalk", &request
		if err := errors.Join(json.NewDecoder(r.Body).Decode(&request), r.Body.Close()); err != nil {
			return nil, err
		}
	}
	err := t.stack.make(r.Context(), call, func() error {
		var status int
		var response any
		var accepted []Sent
		switch {
		case t.stack.has(AlimTalkFault):
			return Unavailable
		case r.URL.Path == alimtalk.Path:
			status, response, accepted = t.stack.alimTalk.answer(header, dayOf(t.stack.Now()), request)
		default:
			status, response = t.stack.alimTalk.lookUp(header, r.URL)
		}
		if err := t.stack.stores.Mailbox.Add(accepted); err != nil {
			t.stack.complain("accept an AlimTalk message", err)
			return err
		}
		reply.WriteHeader(status)
		return json.NewEncoder(reply).Encode(response)
	})
	if errors.Is(err, Unavailable) {
		reply.WriteHeader(http.StatusServiceUnavailable)
	} else if err != nil {
		return nil, err
	}
	return reply.Result(), nil
}
