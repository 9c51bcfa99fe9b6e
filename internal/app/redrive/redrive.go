// Package redrive builds the function that reads the dead-letter queue, and sweeps each minute.
package redrive

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/app/worker"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/queue"
)

// Event is a batch of messages or, without any, the call to sweep.
type Event struct {
	events.SQSEvent
	Mode outbox.Mode `json:"mode,omitempty"`
}

func Build(f app.Function) (any, error) {
	r, env := outbox.Redrive{DB: f.DB, MaxTries: f.Attempts, Stuck: digest.Stuck}, f.Hiring()
	arrive := func(ctx context.Context, m events.SQSMessage) error {
		// SES's events share the dead-letter queue with effects.
		if news, err := messages.ParseNews(m.Body); err == nil {
			return notified.Hear(ctx, env, news)
		} else if received, is := conversation.ParseNotification(m.Body); is {
			return conversation.Record(ctx, f.DB, received)
		}
		return r.Arrive(ctx, m)
	}
	consume, queues := queue.Consume(10, arrive), worker.Queues(f)
	return func(ctx context.Context, event Event) (any, error) {
		if len(event.Records) > 0 {
			return consume(ctx, event.SQSEvent)
		}
		var err error
		if f.Variables["QUEUE_DEAD"] != "" { // a small account has no room for a reader of that queue
			deadline, _ := ctx.Deadline()
			err = queues.Drain(ctx, "dead", time.Now().Add(time.Until(deadline)/3), arrive)
		}
		return nil, errors.Join(err, r.Sweep(ctx, event.Mode))
	}, nil
}
