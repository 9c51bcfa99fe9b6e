package bench

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

const announced = 3000

var results = []string{"interview", "offer", "rejected"}

func decided(b *testing.B) (*stacktest.Stack, string) {
	s := stacktest.New(b)
	p, templates := s.NewPosting(), J{}
	for _, stage := range results {
		templates[stage] = J{"subject": stage, "body": "{{name}} 님, " + strings.Repeat("전형 결과를 안내드립니다. ", 15) + "{{link}}"}
	}
	s.Do("PATCH /v1/company", J{"templates": templates}, nil)
	s.Plant(p, 0, announced, func(n int, a *application.Applicant) { a.Stage, a.Seed = results[n%3], a.ID })
	s.Pass(time.Minute)
	return s, p
}

// The provider here takes mail as fast as it comes. A real one's rate, MailRate, sets the time on AWS.
func BenchmarkAnnouncementTo3000(b *testing.B) {
	s, p := decided(b)
	receiptAfter := func(n int) time.Duration {
		start, id := time.Now(), s.Apply(p, n)
		s.Eventually("the receipt", func() bool {
			rows, err := outbox.History(s.ID, id).Collect(b.Context(), s.DB)
			s.Must(err)
			return slices.ContainsFunc(rows, func(r *outbox.Row) bool { return r.Kind == "receipt" && r.State == outbox.Done })
		})
		return time.Since(start)
	}
	measure, start := metered(s), time.Now()
	id := s.Create("POST /v1/messages", J{"posting_id": p, "filter": J{"told": false}, "notice": true})
	s.Eventually("half of the mails to be enqueued", func() bool {
		m, err := announce.Messages.Item(s.ID, id).Get(b.Context(), s.DB)
		s.Must(err)
		return m.Cursor > announced/2
	})
	meanwhile := receiptAfter(announced)
	inbox, err := s.Inbox(b.Context())
	s.Must(err)
	if s.Settle(); len(inbox) > announced*9/10 || s.Message(id).Sent != announced {
		b.Errorf("the receipt was the %dth mail, and %d notices were sent", len(inbox), s.Message(id).Sent)
	}
	took := time.Since(start)
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(meanwhile.Seconds(), "s-for-a-receipt-meanwhile")
	b.ReportMetric(sum(measure(everyCall).writes)/announced, "write-units/applicant")
	report(b, "receipt/announcement", meanwhile.Seconds()/took.Seconds(), 0.1)
}

func BenchmarkAnnouncementTo3000UnderFaults(b *testing.B) {
	s, p := decided(b)
	var mu sync.Mutex
	random, sends, faults := rand.New(rand.NewPCG(1, 1)), map[string]int{}, 0
	s.Intercept(
		func(call *local.Call) bool { return call.Function != "Staff" },
		func(_ context.Context, call *local.Call, do func() error) (err error) {
			mu.Lock()
			roll := random.IntN(1000)
			if roll < 50 {
				faults++
			}
			mu.Unlock()
			switch {
			case roll < 35:
				return local.Unavailable
			case roll < 37:
				return local.ErrDied
			}
			if err = do(); err == nil && call.Operation == "SendEmail" {
				mu.Lock()
				sends[*call.Input.(*sesv2.SendEmailInput).EmailTags[1].Value]++
				mu.Unlock()
			}
			if roll < 50 {
				return context.DeadlineExceeded
			}
			return err
		},
	)
	id := s.Create("POST /v1/messages", J{"posting_id": p, "filter": J{"told": false}, "notice": true})
	for pass := 0; pass < 200 && s.Message(id).Sent < announced; pass++ {
		s.Advance(10 * time.Minute)
		for sweeps := 0; sweeps < 100 && s.Sweep(b.Context(), outbox.Scheduled) != nil; sweeps++ { // a sweep meets the faults too
		}
	}
	mails, repeats := s.MailsTo(), 0
	for n := range announced {
		got := mails[stacktest.Email(n)]
		if len(got) == 0 || slices.ContainsFunc(got, func(m local.Sent) bool {
			return m.Subject != results[n%3] || !strings.HasPrefix(m.Body, stacktest.Person(n)["name"].(string))
		}) {
			b.Fatalf("applicant %d got %v", n, got)
		}
		repeats += len(got) - 1
	}
	for _, row := range s.Rows(announce.Mail.Name) {
		if unknown := len(
			slices.DeleteFunc(row.Attempts, func(a outbox.Attempt) bool { return a.Outcome != outcome.Unknown }),
		); sends[row.ID] > 1+unknown {
			b.Errorf("%s left %d times, with %d unknown outcomes", row.ID, sends[row.ID], unknown)
		}
	}
	b.ReportMetric(float64(faults), "faults")
	b.ReportMetric(float64(repeats), "repeats")
	report(b, "untold", float64(*s.Posting(p).Untold), 0)
}
