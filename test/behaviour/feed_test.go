package behaviour

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/smithy-go"

	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
)

func TestFollowerGetsOneDigestForARush(t *testing.T) {
	s, p := setup(t, J{"language": "en", "digest": "hourly", "blind": true})
	rae := s.NewReviewers(p, "Rae")[0]
	s.Do("PATCH /v1/postings/"+p, J{"followers": []string{"team@example.com", rae.Email}}, nil)
	s.Advance(time.Until(s.Now().Truncate(time.Hour).Add(61 * time.Minute)))
	first := s.Apply(p, 0, J{"name": "Ada"})
	for n := range 24 {
		s.Apply(p, 1+n)
	}
	s.Register(p, 50, 12)
	digests := func() []string {
		var subjects []string
		for _, mail := range s.MailsTo()["team@example.com"] {
			subjects = append(subjects, mail.Subject[strings.LastIndex(mail.Subject, " ")+1:])
		}
		return subjects
	}
	s.Pass(30 * time.Minute)
	equal(t, "before the hour", digests(), nil)
	s.Pass(30 * time.Minute)
	equal(t, "after it", digests(), []string{"37"})
	contains(t, s.MailsTo()["team@example.com"][0].Body, "- Ada\n")
	contains(t, s.MailsTo()["team@example.com"][0].Body, "and 17 more")
	contains(t, s.MailsTo()[rae.Email][1].Body, "- "+s.Applicant(first).BlindCode+"\n")
	for range 3 {
		s.Pass(time.Hour)
	}
	equal(t, "a flush is left", s.Rows(digest.Flush.Name)[len(s.Rows(digest.Flush.Name))-1].Finished(), true)

	s.Do("PATCH /v1/postings/"+p, J{"digest": "daily"}, nil)
	s.Apply(p, 30)
	s.Settle()
	for _, row := range s.Rows(digest.Flush.Name) {
		equal(t, "it is due at nine in Seoul", row.Finished() || row.Due.UTC().Format("15:04") == "00:00", true)
	}
	s.Pass(24 * time.Hour)
	equal(t, "the next day", digests(), []string{"37", "1"})
	equal(t, "a new posting's, by the API", string(s.Posting(s.NewPosting()).Digest), "off")
	s.AuditIsClean()
}

func TestNewsThatComesAsTheFeedFallsSilentIsNotLost(t *testing.T) {
	s, p := setup(t, J{"digest": "hourly", "followers": []string{"team@example.com"}})
	s.Apply(p, 0)
	s.Pass(time.Hour)
	s.Advance(stacktest.Values[digest.FlushSchedule](s, s.Items(), "bell")[0].Due.Sub(s.Now()) - 10*time.Second)
	arrived, release := s.Hold(stacktest.Puts(digest.Gather.Name, outbox.Done))
	s.Apply(p, 1)
	arrived()
	s.Advance(11 * time.Second)
	s.Must(s.Sweep(t.Context(), outbox.Scheduled))
	s.Eventually("the flush schedule to end",
		func() bool { return stacktest.Values[digest.FlushSchedule](s, s.Items(), "bell")[0].Flush == "" })
	release()
	s.Pass(time.Hour)
	s.Pass(time.Hour)
	equal(t, "digests", len(s.MailsTo()["team@example.com"]), 2)
}

// slack is an incoming webhook that answers with each status in turn, and then with 200.
func slack(t *testing.T, statuses ...int) (url string, posted func() []string) {
	var mu sync.Mutex
	var texts []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var message struct{ Text string }
		switch {
		case json.NewDecoder(r.Body).Decode(&message) != nil || message.Text == "":
			http.Error(w, "invalid_payload", http.StatusBadRequest)
		case len(statuses) > 0:
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(statuses[0])
			statuses = statuses[1:]
		default:
			texts = append(texts, message.Text)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/services/HOOKSECRET", func() []string {
		mu.Lock()
		defer mu.Unlock()
		return texts
	}
}

func TestSlackHearsOnceAMinuteAndNamesNobodyUnasked(t *testing.T) {
	s, p := setup(t, J{"title": "R&D <!channel>"})
	s.Do("PATCH /v1/company", J{"language": "en"}, nil)
	url, posted := slack(t)
	set, n := "PUT /v1/postings/"+p+"/slack", 0
	s.Do(set, J{"url": url}, nil)
	next := func() string {
		before := len(posted())
		for range 3 {
			n++
			s.Apply(p, n, J{"name": "Ada <!everyone>"})
			s.Pass(15 * time.Second)
		}
		s.Pass(20 * time.Second)
		equal(t, "messages in a minute", len(posted())-before, 1)
		return posted()[before]
	}
	text := next()
	contains(t, text, "R&amp;D &lt;!channel&gt;\n<"+s.URL+"/console/applicants?posting_id="+p+"|New applicants: 3>")
	s.Do(set, J{"names": true}, nil)
	contains(t, next(), "Ada &lt;!everyone&gt;")
	for _, hidden := range []J{{"blind": true}, {"blind": false, "restricted": true}} {
		s.Do("PATCH /v1/postings/"+p, hidden, nil)
		text += next()
	}
	equal(t, "a name, or a call to all", strings.Contains(text, "Ada") || strings.Contains(fmt.Sprint(posted()), "<!"), false)

	me := s.ApplyAs(p, 50)
	slots := s.LaySlots(p, 1)
	s.Invite(p, me.ApplicantID)
	s.Fail(sendEmail, &smithy.GenericAPIError{Code: "MessageRejected"})
	me.Book(slots[0])
	s.Pass(time.Minute)
	contains(t, posted()[4], "Interviews booked or changed: 1")
	contains(t, posted()[4], "Failures that need a person: 1")
	var shown json.RawMessage
	s.Do("GET /v1/postings/"+p, nil, &shown)
	equal(t, "the address is shown or logged", strings.Contains(string(shown)+s.Logs(), "HOOKSECRET"), false)
	s.Do("DELETE /v1/postings/"+p+"/slack", nil, nil)
	equal(t, "its traces", s.Traces("HOOKSECRET"), nil)
}

func TestSlacksErrorsAndRateLimitHaveTheirOutcomes(t *testing.T) {
	s, p := setup(t)
	url, posted := slack(t, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusNotFound)
	s.Do("PUT /v1/postings/"+p+"/slack", J{"url": url}, nil)
	s.Apply(p, 0)
	s.Pass(time.Minute)
	s.Pass(4 * time.Minute)
	row := s.Row(digest.Post.Name)
	equal(t, "within Retry-After", []any{row.State, row.Begun, row.Tries}, []any{outbox.Postponed, 1, 0})
	s.Pass(2 * time.Minute)
	row = s.Row(digest.Post.Name)
	equal(t, "after a fault and a revoked address", []any{row.NeedsPerson(), row.Reason.Code, row.Tries}, []any{true, "slack_refused", 2})
	s.Do("POST /v1/dead-letters/replay", nil, nil)
	s.Pass(5 * time.Minute)
	equal(t, "messages", len(posted()), 1)

	s.Do("PUT /v1/postings/"+p+"/slack", J{"url": "http://127.0.0.1:1/HOOKSECRET"}, nil)
	s.Apply(p, 1)
	s.Pass(time.Minute)
	equal(t, "the address is in a log or a failure", strings.Contains(s.Logs()+fmt.Sprint(s.DeadLetters()), "HOOKSECRET"), false)
	equal(t, "dead letters", len(s.DeadLetters()), 1)
}

func TestEndpointGetsTheNewEventsOnlyIfItAsks(t *testing.T) {
	s, p := setup(t)
	me, slots, rae := s.ApplyAs(p, 0), s.LaySlots(p, 2), s.NewReviewers(p, "Rae")[0]
	s.Settle()
	old, oldGot := endpoint(t)
	keen, keenGot := endpoint(t)
	s.Do("POST /v1/webhooks", J{"url": old}, nil)
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/webhooks", J{"url": keen, "events": []string{"booking.made"}})
	id := s.Create("POST /v1/webhooks", J{"url": keen, "events": []string{"review.submitted"}})
	rae.Score(me.ApplicantID, 4)
	s.Settle()
	s.Do(
		"PUT /v1/webhooks/"+id+"/events",
		J{"events": []string{"applicant.stage_changed", "message.sent", "booking.created", "booking.changed", "booking.cancelled"}},
		nil,
	)
	rae.Score(me.ApplicantID, 5)
	s.Invite(p, me.ApplicantID)
	me.Book(slots[0])
	me.Book(slots[1])
	me.Do(me.Booking("DELETE"), nil, nil)
	s.Settle()
	types := func(got []delivery) (all []string) {
		for _, d := range got {
			var payload struct {
				Type string
				Data struct {
					FromStage string `json:"from_stage"`
					SlotID    string `json:"slot_id"`
				}
			}
			s.Must(json.Unmarshal(d.body, &payload))
			all = append(all, payload.Type+payload.Data.FromStage+payload.Data.SlotID)
			equal(t, "it has the link", strings.Contains(string(d.body), me.Client.Key), false)
		}
		return sorted(all...)
	}
	equal(t, "the old one's", types(oldGot()), []string{"applicant.updated"})
	equal(
		t,
		"the keen one's",
		types(keenGot()),
		sorted(
			"applicant.updated",
			"review.submitted",
			"applicant.stage_changedapplied",
			"message.sent",
			"booking.created"+slots[0],
			"booking.changed"+slots[1],
			"booking.cancelled"+slots[1],
		),
	)
}
