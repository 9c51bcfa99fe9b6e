// Package queue sends to SQS, and hands the records of an SQS event to a handler.
package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"golang.org/x/sync/errgroup"

	"jiwon/internal/platform/telemetry"
)

// Queues is the stack's work queues, by name.
type Queues struct {
	client *sqs.Client
	urls   map[string]string
}

// Open returns the queues at the given URLs. It makes no call.
func Open(config aws.Config, urls map[string]string) *Queues {
	return &Queues{sqs.NewFromConfig(config), urls}
}

// Message is a body with its tenant. When one tenant has a backlog, SQS delivers other tenants' messages first.
type Message struct{ Tenant, Body string }

// Send sends the messages, and returns what went wrong with each: nil if it was sent.
func (q *Queues) Send(ctx context.Context, name string, messages []Message) []error {
	const batchLimit = 10
	results := make([]error, len(messages))
	for start := 0; start < len(messages); start += batchLimit {
		var entries []types.SendMessageBatchRequestEntry
		for i := start; i < min(start+batchLimit, len(messages)); i++ {
			entries = append(entries, types.SendMessageBatchRequestEntry{
				Id: aws.String(strconv.Itoa(i)), MessageBody: &messages[i].Body, MessageGroupId: &messages[i].Tenant,
			})
		}
		out, err := q.client.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: aws.String(q.urls[name]), Entries: entries})
		// A 200 can hold failures, so only what it lists as sent counts as sent.
		for i, entry := range entries {
			isEntry := func(sent types.SendMessageBatchResultEntry) bool { return aws.ToString(sent.Id) == *entry.Id }
			if err != nil {
				results[start+i] = fmt.Errorf("send to the %s queue: %w", name, err)
			} else if !slices.ContainsFunc(out.Successful, isEntry) {
				results[start+i] = fmt.Errorf("the %s queue refused a message", name)
			}
		}
	}
	return results
}

// Delay makes a received message come again after a wait.
func (q *Queues) Delay(ctx context.Context, name, receiptHandle string, wait time.Duration) error {
	_, err := q.client.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{
		QueueUrl: aws.String(q.urls[name]), ReceiptHandle: &receiptHandle, VisibilityTimeout: int32(wait.Seconds()),
	})
	if err != nil {
		return fmt.Errorf("set a message's visibility: %w", err)
	}
	return nil
}

// Handler deals with one message. An error leaves it, and it alone, in its queue.
type Handler func(context.Context, events.SQSMessage) error

// Drain hands a queue's messages to a handler, until the queue is empty or the time has come. It is for a queue that
// has no event source mapping. A message that fails comes again after its visibility timeout.
func (q *Queues) Drain(ctx context.Context, name string, until time.Time, handle Handler) (failures error) {
	url := q.urls[name]
	for time.Now().Before(until) {
		// A wait makes SQS ask all of its servers, so that an empty answer means an empty queue.
		out, err := q.client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{QueueUrl: &url, MaxNumberOfMessages: 10, WaitTimeSeconds: 1})
		if err != nil || len(out.Messages) == 0 {
			return errors.Join(failures, err)
		}
		for _, m := range out.Messages {
			message := events.SQSMessage{MessageId: aws.ToString(m.MessageId), Body: aws.ToString(m.Body)}
			err := telemetry.Safely(func() error { return handle(ctx, message) })
			if err == nil {
				_, err = q.client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: &url, ReceiptHandle: m.ReceiptHandle})
			}
			failures = errors.Join(failures, err)
		}
	}
	return failures
}

// Consume returns a Lambda handler that runs up to limit messages at once. A message that has not started within
// the first third of the invocation goes back to its queue.
func Consume(limit int, handle Handler) func(context.Context, events.SQSEvent) (events.SQSEventResponse, error) {
	return func(ctx context.Context, event events.SQSEvent) (events.SQSEventResponse, error) {
		deadline, _ := ctx.Deadline()
		lastStart := time.Now().Add(time.Until(deadline) / 3)
		handled := make([]bool, len(event.Records))
		var group errgroup.Group
		group.SetLimit(limit)
		for i, message := range event.Records {
			group.Go(func() error {
				ctx := telemetry.With(ctx, "message_id", message.MessageId)
				if time.Now().After(lastStart) {
					telemetry.Log(ctx).Warn("no time is left to start a message")
				} else if err := telemetry.Safely(func() error { return handle(ctx, message) }); err != nil {
					telemetry.Log(ctx).Error("a message stays in its queue", "error", err)
				} else {
					handled[i] = true
				}
				return nil
			})
		}
		err := group.Wait()
		response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
		for i, message := range event.Records {
			if !handled[i] {
				response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: message.MessageId})
			}
		}
		return response, err
	}
}
