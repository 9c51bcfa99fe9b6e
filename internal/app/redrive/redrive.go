// Package redrive builds the function that reads the dead-letter queue, and sweeps each minute.
package redrive

import (
	"context"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/effect/redrive"
	"jiwon/internal/platform/queue"
)

// Event is a batch of messages or, without any, the call to sweep.
type Event struct {
	events.SQSEvent
	Mode redrive.Mode `json:"mode,omitempty"`
}

// Build is an [app.Builder].
func Build(f app.Function) (any, error) {
	r := redrive.Redrive{DB: f.DB, MaxTries: f.Attempts}
	consume := queue.Consume(10, r.Arrive)
	return func(ctx context.Context, event Event) (any, error) {
		if len(event.Records) > 0 {
			return consume(ctx, event.SQSEvent)
		}
		return nil, r.Sweep(ctx, event.Mode)
	}, nil
}
