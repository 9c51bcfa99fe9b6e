package bench

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// One company has 10,000 waiting in each of the queues for receipts, bulk mail and webhooks, and its endpoint hangs.
func BenchmarkBesideANoisyCompany(b *testing.B) {
	const waiting = 10_000
	// Here four instances share one pace, so this is the default of 14 mails a second.
	s := stacktest.New(b, stacktest.Set("MailRate", "56"))
	p, quiet := s.NewPosting(), s.NewCompany("Quiet")
	q, hanging, called := quiet.NewPosting(), s.NewWebhook(true), quiet.NewWebhook(false)
	s.Settle()
	_, release := s.Stall(func(c *local.Call) bool { return c.Function == "Notify" })
	for ids := range slices.Chunk(s.Register(p, 0, waiting, J{"notify": true}), 100) {
		s.Change(func(tx *table.Tx) {
			for _, id := range ids { // as if each had applied alone
				outbox.Save(tx, messages.Receipt.New(application.WasApplied.Event(s.ID, p, tx.Now()), outbox.None{}, id))
			}
		})
	}
	s.Eventually("the stream to be relayed, and the webhooks to be enqueued", func() bool { return s.Posting(p).ApplicantCount == waiting })
	release()
	s.Eventually("calls to hang", func() bool { return hanging.Load() > 0 })

	var receipt, webhook, move time.Duration
	for n := range 5 {
		start, id := time.Now(), quiet.Apply(q, waiting+n)
		s.Eventually("the webhook", func() bool { return called.Load() > int64(2*n) })
		webhook = max(webhook, time.Since(start))
		s.Eventually("the receipt", func() bool {
			rows, err := outbox.History(quiet.ID, id).Collect(b.Context(), s.DB)
			s.Must(err)
			return slices.ContainsFunc(rows, func(r *outbox.Row) bool { return r.Kind == messages.Receipt.Name && r.State == outbox.Done })
		})
		receipt, start = max(receipt, time.Since(start)), time.Now()
		quiet.Do("POST /v1/moves", J{"posting_id": q, "ids": []string{id}, "to_stage": "offer"}, nil)
		s.Eventually("the move", func() bool { return len(quiet.Find("stage", "offer")) > n })
		move = max(move, time.Since(start))
		s.Eventually("the move's webhook", func() bool { return called.Load() > int64(2*n+1) })
	}
	if sent, err := s.Inbox(
		b.Context(),
	); err != nil ||
		len(slices.DeleteFunc(sent, func(m local.Sent) bool { return m.Channel != "mail" })) > waiting/2 {
		b.Fatal("the backlog did not last", err)
	}
	for name, took := range map[string]time.Duration{"receipt": receipt, "webhook": webhook, "move": move} {
		report(b, "s-for-a-"+name, took.Seconds(), 5)
	}
}
