// Package worker builds what the functions that run effects have in common.
package worker

import (
	"context"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/hiring/messages/digest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/queue"
)

// Queues returns the work queues that the function was given, each as QUEUE_<name>.
func Queues(f app.Function) *queue.Queues {
	urls := map[string]string{}
	for name, url := range f.Variables {
		if name, ok := strings.CutPrefix(name, "QUEUE_"); ok {
			urls[strings.ToLower(name)] = url
		}
	}
	return queue.Open(f.AWS, urls)
}

// Runner returns a queue handler that runs the given kinds of effect.
func Runner(f app.Function, handlers ...outbox.Handler) (queue.Handler, error) {
	var settings struct {
		Wait int `env:"RETRY_WAIT_SECONDS,notEmpty"`
	}
	err := f.Parse(&settings)
	r := &outbox.Runner{
		DB: f.DB, Queues: Queues(f), Handlers: handlers,
		MaxTries: f.Attempts, Wait: time.Duration(settings.Wait) * time.Second, Stuck: digest.Stuck,
	}
	return func(ctx context.Context, m events.SQSMessage) error {
		if open, err := f.Migrated.Open(ctx); !open {
			return err // a nil error drops the message: the effect stays stored, and a later sweep starts it again
		}
		return r.Handle(ctx, m)
	}, err
}

// Build returns a function that runs up to limit effects of a batch at once.
func Build(f app.Function, limit int, handlers ...outbox.Handler) (any, error) {
	handle, err := Runner(f, handlers...)
	return queue.Consume(limit, handle), err
}
