package behaviour

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/smithy-go"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
)

var sendEmail = stacktest.Op("SendEmail")

func mailTo(address string) func(*local.Call) bool {
	return func(c *local.Call) bool {
		in, ok := c.Input.(*sesv2.SendEmailInput)
		return ok && in.Destination.ToAddresses[0] == address
	}
}

func messageFor(s *stacktest.Stack, row *outbox.Row, round int) string {
	body, err := json.Marshal(outbox.Message{Tenant: s.ID, ID: row.ID, Dispatch: round})
	s.Must(err)
	return string(body)
}

// This stack is patient: the waits are really waited.
func TestMailThatFailsTwiceIsSentOnceAfterWaitsOfOneAndTwoSeconds(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	s := stacktest.New(t, func(o *local.Options) { o.Impatient = false })
	failing := stacktest.First(2, sendEmail)
	var mu sync.Mutex
	var waits []int32
	s.SetHooks(local.Hooks{Call: func(_ context.Context, call *local.Call, do func() error) error {
		if in, ok := call.Input.(*sqs.ChangeMessageVisibilityInput); ok {
			mu.Lock()
			defer mu.Unlock()
			waits = append(waits, in.VisibilityTimeout)
		}
		if failing(call) {
			return local.Unavailable
		}
		return do()
	}})
	s.Apply(s.NewPosting(), 0)
	s.Eventually("the mail", func() bool { return len(s.MailsTo()) > 0 })
	oneMailEach(t, s.MailsTo(), 1)
	equal(t, "waits", waits, []int32{1, 2})
	equal(t, "history", outcomes(s.Row(messages.Receipt.Name)), []outcome.Outcome{outcome.Failed, outcome.Failed, outcome.Succeeded})
}

func TestOneBadMessageFailsAloneInItsBatch(t *testing.T) {
	s, p := setup(t)
	s.Fail(mailTo(stacktest.Email(8)), local.Unavailable)
	s.Register(p, 0, 9, J{"notify": true})
	oneMailEach(t, s.MailsTo(), 8)
	equal(t, "dead letters", len(s.DeadLetters()), 1)
}

func TestPanicIsAFailedAttemptThatQuotesNothing(t *testing.T) {
	s, p := setup(t)
	s.Intercept(stacktest.First(1, sendEmail), func(context.Context, *local.Call, func() error) error { panic("PERSONAL") })
	s.Apply(p, 0)
	equal(t, "history", outcomes(s.Row(messages.Receipt.Name)), []outcome.Outcome{outcome.Unknown, outcome.Succeeded})
	equal(t, "traces", s.Traces("PERSONAL"), nil)
}

func TestHangThatIgnoresItsDeadlineIsAFailedAttempt(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	s := stacktest.New(t, func(o *local.Options) { o.MaxTimeout = 9 * time.Second })
	s.Hold(sendEmail)
	s.Apply(s.NewPosting(), 0)
	row := s.Row(messages.Receipt.Name)
	equal(t, "history", outcomes(row), []outcome.Outcome{outcome.Unknown, outcome.Succeeded})
	equal(t, "why", row.Attempts[0].Error.String(), "It took too long.")
}

func TestThrottlingSpendsNoAttempt(t *testing.T) {
	s, p := setup(t)
	s.Fail(stacktest.First(5, sendEmail), &smithy.GenericAPIError{Code: "TooManyRequestsException"})
	s.Apply(p, 0)
	for range 5 {
		equal(t, "state", s.Row(messages.Receipt.Name).State, outbox.Postponed)
		s.Pass(time.Minute)
	}
	equal(t, "history", outcomes(s.Row(messages.Receipt.Name)), []outcome.Outcome{outcome.Succeeded})
}

func TestMailPastTheSendRateIsPostponedAndNotLost(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t, func(o *local.Options) { o.Parameters = map[string]string{"MailRate": "0.001"} })
	s.Register(s.NewPosting(), 0, 5, J{"notify": true})
	states := map[outbox.State]int{}
	for _, row := range s.Rows(messages.Receipt.Name) {
		states[row.State]++
	}
	equal(t, "states", states, map[outbox.State]int{outbox.Done: 1, outbox.Postponed: 4})
}

func TestReceiptsThatTheStreamDroppedAreSentOnceAfterASweep(t *testing.T) {
	s, p := setup(t)
	s.Break(local.StreamFault)
	for n := range 200 {
		s.Apply(p, n, noPhone)
	}
	s.Mend()
	s.Pass(time.Minute)
	equal(t, "mails while it may be a backlog", len(s.MailsTo()), 0)
	s.Do("POST /_dev/sweep", nil, nil)
	oneMailEach(t, s.MailsTo(), 200)
	s.AuditIsClean()
}

func TestSweepBacksOffWhileNothingMoves(t *testing.T) {
	s, p := setup(t)
	s.Break(local.StreamFault)
	s.Apply(p, 0, noPhone)
	for range 12 {
		s.Pass(5 * time.Minute)
	}
	equal(t, "round after an hour: swept at 5, 15 and 35 minutes", s.Row(messages.Receipt.Name).Dispatch, 4)
}

func TestSweepNearItsDeadlineStopsAndTheNextGoesOn(t *testing.T) {
	s, p := setup(t)
	s.Break(local.StreamFault)
	s.Apply(p, 0)
	s.Mend()
	s.Advance(6 * time.Minute)
	short, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	s.Must(s.Sweep(short, ""))
	equal(t, "mails", len(s.MailsTo()), 0)
	s.Pass(time.Minute)
	oneMailEach(t, s.MailsTo(), 1)
}

func TestMessagesDeliveredThreeTimesAtOnceActOnce(t *testing.T) {
	s, p := setup(t)
	s.SetHooks(local.Hooks{Copies: func(string) int { return 3 }})
	for n := range 20 {
		s.Apply(p, n)
	}
	oneMailEach(t, s.MailsTo(), 20)
	equal(t, "AlimTalk", len(s.Sent("alimtalk")), 20)
	equal(t, "count", s.Posting(p).ApplicantCount, 20)
}

func TestLateCopyInTheDeadLetterQueueChangesNothing(t *testing.T) {
	s, p := setup(t)
	row := func() *outbox.Row {
		for _, row := range stacktest.Values[outbox.Row](s, s.Items(), "effect") {
			if row.Kind == messages.Receipt.Name {
				return row
			}
		}
		return nil
	}
	lateCopy := func(when string, round int) {
		before := row()
		var reply struct{ BatchItemFailures []any }
		s.Must(s.Invoke(t.Context(), "Redrive", J{"Records": []J{{"messageId": "m", "body": messageFor(s, before, round)}}}, &reply))
		equal(t, "failures", len(reply.BatchItemFailures), 0)
		equal(t, when, row(), before)
	}
	s.Break(local.StreamFault)
	s.Apply(p, 0)
	s.Pass(6 * time.Minute)
	lateCopy("in a later round", 1)

	s.Mend()
	arrived, release := s.Hold(sendEmail)
	s.Do("POST /_dev/sweep", nil, nil)
	arrived()
	lateCopy("running", 3)
	release()
	oneMailEach(t, s.MailsTo(), 1)
	lateCopy("done", 3)
}

func TestAnotherWorkerFinishesForADeadOne(t *testing.T) {
	s, p := setup(t)
	s.Fail(stacktest.First(1, sendEmail), local.ErrDied)
	s.Apply(p, 0)
	equal(t, "state", s.Row(messages.Receipt.Name).State, outbox.Running)
	s.Pass(6 * time.Minute)
	oneMailEach(t, s.MailsTo(), 1)
	equal(t, "history", outcomes(s.Row(messages.Receipt.Name)), []outcome.Outcome{outcome.Unknown, outcome.Succeeded})
}

func TestWorkerWhoseClaimWasTakenOverCannotOverwriteTheResult(t *testing.T) {
	s, p := setup(t)
	arrived, release := s.Hold(sendEmail)
	id := s.Apply(p, 0)
	arrived()
	s.Advance(6 * time.Minute)
	s.Must(s.Sweep(t.Context(), ""))
	s.Eventually("the second worker", func() bool { return effectOf(t, s.Applicant(id), messages.Receipt.Name).State == outbox.Done })
	s.Break(local.MailFault) // so that the first has a failure to record
	release()
	row := s.Row(messages.Receipt.Name)
	equal(t, "state", row.State, outbox.Done)
	equal(t, "history", outcomes(row), []outcome.Outcome{outcome.Unknown, outcome.Succeeded})
}

func TestEntriesThatFailInsideA200AreNotLost(t *testing.T) {
	s, p := setup(t)
	var dropped atomic.Int64
	s.Intercept(stacktest.Op("SendMessageBatch"), func(_ context.Context, call *local.Call, do func() error) error {
		if in := call.Input.(*sqs.SendMessageBatchInput); len(in.Entries) > 4 && dropped.Add(1) <= 3 {
			in.Entries = slices.Concat(in.Entries[:1], in.Entries[3:])
		}
		return do()
	})
	s.Register(p, 0, 30, J{"notify": true})
	oneMailEach(t, s.MailsTo(), 30)
	equal(t, "AlimTalk", len(s.Sent("alimtalk")), 30)
	equal(t, "some failed", dropped.Load() > 0, true)
}

func TestThrottlingThatNeverEndsIsMeasuredAndEndsAsADeadLetter(t *testing.T) {
	s, p := setup(t)
	s.Fail(sendEmail, &smithy.GenericAPIError{Code: "LimitExceededException"})
	s.Apply(p, 0)
	for range 7 {
		s.Pass(55 * time.Minute)
	}
	contains(t, s.Logs(), `"OldestEffectAge":66`)
	contains(t, s.DeadLetters()[0].Error, "slow down")
}
