package behaviour

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/period"
)

// .ci/mail-and-calendars starts these servers, and gives the flags.
var (
	mailpit  = flag.String("mailpit", "", "the URL of Mailpit")
	smtp     = flag.String("smtp", "", "its SMTP address")
	radicale = flag.String("radicale", "", "the URL of Radicale")
	python   = flag.String("python", "", "a Python that has recurring-ical-events")
)

func TestMailpitReceivesEachKindOfMailAndPassesItsHTML(t *testing.T) {
	host, port, err := net.SplitHostPort(*smtp)
	if err != nil {
		t.Skip("it needs -smtp and -mailpit")
	}
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(hook.Close)
	kinds := map[string]outbox.KindName{} // of the effects that are done
	for _, enqueue := range []func(*stacktest.Stack){
		func(s *stacktest.Stack) { enqueueEverything(s, hook.URL) }, func(s *stacktest.Stack) { enqueueMessages(s, hook.URL) },
		enqueueRetention, enqueueAllYear, enqueueReplies,
	} {
		s := stacktest.New(t, stacktest.Set("SmtpHost", host, "SmtpPort", port, "SmtpSecurity", "none"))
		enqueue(s)
		s.Pass(time.Minute)
		for _, row := range stacktest.Values[outbox.Row](s, s.Items(), "effect") {
			kinds[row.ID] = row.Kind
		}
		equal(t, "dead letters", len(s.DeadLetters()), 0)
	}
	read := func(path string, into any) {
		response, err := http.Get(*mailpit + "/api/v1/" + path)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(into); err != nil {
			t.Fatal(path, err)
		}
	}
	var all struct {
		Messages []struct{ ID, MessageID string }
	}
	read("messages?limit=1000", &all)
	received, worst := map[outbox.KindName]bool{}, 100.0
	for _, listed := range all.Messages {
		var m struct {
			Subject, Text, HTML string
			Attachments         []struct{ FileName string }
		}
		read("message/"+listed.ID, &m)
		kind := kinds[strings.Split(listed.MessageID, "@")[0]]
		if received[kind] = true; m.Subject == "" || m.Text == "" || strings.ContainsRune(m.Subject+m.Text+m.HTML, '\ufffd') {
			t.Errorf("%s arrived as %+v", kind, m)
		} else if m.HTML != "" {
			var check struct {
				Total struct{ Supported, Unsupported float64 }
			}
			read("message/"+listed.ID+"/html-check", &check)
			if worst = min(worst, check.Total.Supported); check.Total.Supported < 90 || check.Total.Unsupported > 3 {
				t.Errorf("%s scores %+v", kind, check.Total)
			}
		}
	}
	fmt.Printf("Mailpit: %d mails of %d kinds; the worst HTML is %.1f%% supported\n", len(all.Messages), len(received), worst)
	received["followers"], received["move"] = true, true // these share a mail queue, and only enqueue mails
	for _, spec := range app.Kinds {
		if slices.Contains([]outbox.Queue{hiring.MailQueue, hiring.BulkMailQueue}, spec.Queue) && !received[spec.Name] {
			t.Errorf("no %s arrived", spec.Name)
		}
	}
}

// toRadicale sends a request that must succeed.
func toRadicale(t *testing.T, method, path, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, *radicale+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "text/calendar; charset=utf-8")
	response, err := http.DefaultClient.Do(request)
	if err != nil || response.Body.Close() != nil || response.StatusCode/100 != 2 {
		t.Fatal(method, path, response, err)
	}
}

// withRadicale returns a stack, and a function that gives the busy times of a calendar there as Jiwon reads them.
func withRadicale(t *testing.T, path string) (*stacktest.Stack, func(from, to time.Time) []period.Period) {
	if *radicale == "" {
		t.Skip("it needs -radicale and -python")
	}
	s := stacktest.New(t)
	at := "/v1/members/" + access.MemberID(s.ID, stacktest.Admin)
	s.Do("PUT "+at+"/calendar", J{"url": *radicale + path}, nil)
	return s, func(from, to time.Time) []period.Period {
		var busy staff.BusyTimes
		s.Do("GET "+at+"/busy?from="+from.Format(time.RFC3339)+"&to="+to.Format(time.RFC3339), nil, &busy)
		equal(t, "why it is unknown", busy.Reason, "")
		return busy.Items
	}
}

func TestRadicalesCalendarGivesTheBusyTimesOfRecurringICalEvents(t *testing.T) {
	s, busy := withRadicale(t, "/published/")
	published, err := os.ReadFile("../../internal/formats/calendar/testdata/published.ics")
	s.Must(err)
	toRadicale(t, "PUT", "/published/", string(published))
	for from := time.Date(2026, 10, 1, 0, 0, 0, 0, time.UTC); from.Year() < 2028; from = from.AddDate(0, 2, 0) {
		to := from.AddDate(0, 2, 0)
		out, err := exec.Command(*python, "../../.ci/busy.py", *radicale+"/published/", from.Format(time.RFC3339),
			to.Format(time.RFC3339)).Output()
		s.Must(err)
		var want []period.Period
		s.Must(json.Unmarshal(out, &want))
		equal(t, "it finds some", len(want) > 7, true)
		equal(t, "from "+from.Format(time.DateOnly), busy(from, to), want)
	}
}

func TestRadicaleAcceptsAnInvitationItsChangeAndItsCancellation(t *testing.T) {
	s, busy := withRadicale(t, "/invited/")
	toRadicale(t, "MKCALENDAR", "/invited/", "")
	id := s.Apply(s.NewPosting(), 0)
	s.Settle()
	accepted := func() []time.Time {
		toRadicale(t, "PUT", "/invited/interview.ics", s.LastMail(firstEmail).Attachments[0].Text) // it refuses another UID
		return api.Map(busy(s.NextMonday(0), s.NextMonday(24)), func(p period.Period) time.Time { return p.From })
	}
	for _, hour := range []int{10, 14} {
		s.Settle()
		s.Schedule(id, stacktest.Interview(), J{"starts_at": s.NextMonday(hour)})
		equal(t, "the entry", accepted(), []time.Time{s.NextMonday(hour)})
	}
	s.Do("DELETE /v1/applicants/"+id+"/booking/interview", nil, nil)
	equal(t, "once it is cancelled", accepted(), nil)
}
