package stacktest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/public"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/front/client"
	"jiwon/internal/local"
	"jiwon/internal/platform/ident"
)

// Mail is a raw mail with a Message-ID of its own. A header that is given comes first, and so wins.
func Mail(from, text string, headers ...string) []byte {
	usual := []string{"From: " + from, "Subject: A question", "Message-ID: <" + ident.Short() + "@mail.example>"}
	return []byte(strings.Join(slices.Concat(headers, usual, []string{"Content-Type: text/plain; charset=utf-8", "", text}), "\r\n"))
}

// MailWithFile is a [Mail] with an attachment of text.
func MailWithFile(from, text, filename, content string, headers ...string) []byte {
	parts := fmt.Sprintf("--b\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n%s\r\n"+
		"--b\r\nContent-Disposition: attachment; filename=%q\r\n\r\n%s\r\n--b--\r\n", text, filename, content)
	return Mail(from, parts, append(headers, "Content-Type: multipart/mixed; boundary=b")...)
}

// LastMail settles, and returns the latest mail to an address.
func (s *Stack) LastMail(to string) local.Sent {
	s.T.Helper()
	mails := s.MailsTo()[to]
	if len(mails) == 0 {
		s.T.Fatal("no mail went to", to)
	}
	return mails[len(mails)-1]
}

// Deliver receives a mail, and settles.
func (s *Stack) Deliver(raw []byte, to ...string) {
	s.T.Helper()
	s.Must(s.Receive(s.T.Context(), raw, to...))
	s.Settle()
}

// Reply answers the latest mail to an address, and quotes it.
func (s *Stack) Reply(from, text string) {
	s.T.Helper()
	m := s.LastMail(from)
	raw, err := local.ReplyTo(m, text)
	s.Must(err)
	s.Deliver(raw, m.ReplyTo)
}

// Conversation returns an applicant's.
func (c Company) Conversation(applicantID string) []api.Entry {
	c.T.Helper()
	var all staff.Conversation
	c.Do("GET /v1/applicants/"+applicantID+"/conversation", nil, &all)
	return all.Items
}

// Unmatched returns the first page of the mail to place.
func (c Company) Unmatched() []staff.UnmatchedMail {
	c.T.Helper()
	var all api.List[staff.UnmatchedMail]
	c.Do("GET /v1/unmatched-mail", nil, &all)
	return all.Items
}

// Calendar is a member's published calendar.
type Calendar struct {
	URL  string
	text atomic.Value
}

// NewCalendar publishes an empty one, and connects it.
func (c Company) NewCalendar(memberID string) *Calendar {
	c.T.Helper()
	calendar := &Calendar{}
	calendar.BusyAt()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, calendar.text.Load()) }))
	c.T.Cleanup(server.Close)
	calendar.URL = server.URL + "/calendar-secret.ics"
	c.Do("PUT /v1/members/"+memberID+"/calendar", J{"url": calendar.URL}, nil)
	return calendar
}

// BusyAt gives it an event of an hour at each time, and no other.
func (c *Calendar) BusyAt(times ...time.Time) {
	text := "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n"
	for i, at := range times {
		text += fmt.Sprintf("BEGIN:VEVENT\r\nUID:%d\r\nSUMMARY:Dentist\r\nDTSTART:%s\r\nDURATION:PT1H\r\nEND:VEVENT\r\n", i,
			at.UTC().Format("20060102T150405Z"))
	}
	c.text.Store(text + "END:VCALENDAR\r\n")
}

// Break makes it unreadable.
func (c *Calendar) Break() { c.text.Store("<html>Please sign in</html>") }

// NextMonday returns an hour in Seoul, on a Monday that is at least three days away.
func (s *Stack) NextMonday(hour int) time.Time {
	day := s.Now().In(time.FixedZone("KST", 9*60*60)).AddDate(0, 0, 3)
	return time.Date(day.Year(), day.Month(), day.Day()+(8-int(day.Weekday()))%7, hour, 0, 0, 0, day.Location()).UTC()
}

// Interview is the body that schedules an hour with some interviewers. It needs starts_at, or propose and reply_by.
func Interview(interviewers ...string) J {
	return J{"stage": "interview", "sessions": []J{{"minutes": 60, "interviewers": append([]string{}, interviewers...)}}}
}

// Schedule books or proposes an interview, and returns its slots.
func (c Company) Schedule(applicantID string, plan J, fields ...J) (r staff.Slots) {
	c.T.Helper()
	c.Do("POST /v1/applicants/"+applicantID+"/interviews", With(plan, fields...), &r)
	return r
}

// UploadForReply sends a file with the applicant's token.
func (s Self) UploadForReply(filename string, data []byte) string {
	s.T.Helper()
	var ticket public.Ticket
	s.Do(s.Route("POST")+"/uploads", J{"filename": filename, "size": len(data)}, &ticket)
	s.Must(client.Post(s.T.Context(), ticket, data))
	return ticket.ID
}
