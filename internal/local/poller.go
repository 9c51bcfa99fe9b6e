package local

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"jiwon/internal/local/template"
)

// poller is a queue's event source mapping. It receives only when there may be something to
// receive, so that an idle stack makes no calls, and is known to be idle.
type poller struct {
	stack       *Stack
	function    string
	trigger     template.Trigger
	queueID     string
	queue       template.Queue
	signal      chan struct{}
	slots       chan struct{}
	hiddenUntil atomic.Int64 // Unix time by which every failed message has come again
}

func newPoller(s *Stack, function string, trigger template.Trigger) *poller {
	p := &poller{stack: s, function: function, trigger: trigger, signal: make(chan struct{}, 1), slots: make(chan struct{}, trigger.ScalingConfig.MaximumConcurrency)}
	for id, q := range s.Queues {
		if q.ARN == trigger.Queue {
			p.queueID, p.queue = id, q
		}
	}
	return p
}

// Send puts a message on a queue, by its logical id.
func (s *Stack) Send(ctx context.Context, queueID, body string) error {
	_, err := s.sqs.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: new(s.Queues[queueID].URL), MessageBody: &body})
	return err
}

func (p *poller) wake() {
	p.stack.busy.Add(1)
	select {
	case p.signal <- struct{}{}:
	default:
		p.stack.busy.Add(-1)
	}
}

func (p *poller) mayHideFailures() bool { return time.Now().Unix() <= p.hiddenUntil.Load() }

func (p *poller) run() {
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-p.signal:
			p.drain()
			p.stack.busy.Add(-1)
		case <-ticks:
			if !p.stack.options.Impatient && p.mayHideFailures() {
				p.wake()
			}
		case <-p.stack.ctx.Done():
			return
		}
	}
}

func (p *poller) drain() {
	for {
		p.slots <- struct{}{}
		out, err := p.stack.sqs.ReceiveMessage(p.stack.ctx, &sqs.ReceiveMessageInput{QueueUrl: &p.queue.URL, MaxNumberOfMessages: int32(p.trigger.BatchSize)})
		p.stack.complain("receive messages", err)
		// The emulator applies a redrive policy while it answers a receive.
		if policy := p.queue.RedrivePolicy; policy != nil && p.mayHideFailures() {
			p.stack.pollers[path.Base(strings.ReplaceAll(policy.Target, ":", "/"))].wake()
		}
		if err != nil || len(out.Messages) == 0 {
			<-p.slots
			return
		}
		p.stack.busy.Add(1)
		p.stack.running.Go(func() {
			p.settle(out.Messages, p.deliver(out.Messages))
			<-p.slots
			p.stack.busy.Add(-1)
		})
	}
}

// deliver returns the ids of the messages that failed, in any of the invocations that got them.
func (p *poller) deliver(messages []types.Message) (failed []string) {
	var event events.SQSEvent
	var all []string
	for _, m := range messages {
		all = append(all, *m.MessageId)
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: *m.MessageId, ReceiptHandle: *m.ReceiptHandle, Body: *m.Body, EventSource: "aws:sqs", EventSourceARN: p.queue.ARN,
		})
	}
	copies := 1
	if hook := p.stack.hooks.Load().Copies; hook != nil {
		if copies = hook(p.queueID); copies == 0 {
			return all
		}
	}
	results := make([][]string, copies)
	var invocations sync.WaitGroup
	for i := range results {
		invocations.Go(func() {
			var reply events.SQSEventResponse
			if p.stack.Invoke(p.stack.ctx, p.function, event, &reply) != nil {
				results[i] = all
			} else if reportsFailures(p.trigger) {
				for _, failure := range reply.BatchItemFailures {
					results[i] = append(results[i], failure.ItemIdentifier)
				}
			}
		})
	}
	invocations.Wait()
	return slices.Concat(results...)
}

// settle deletes what was handled. The rest comes again when its visibility ends.
func (p *poller) settle(messages []types.Message, failed []string) {
	ctx := p.stack.ctx
	var handled []types.DeleteMessageBatchRequestEntry
	var bodies []string
	for _, m := range messages {
		if !slices.Contains(failed, *m.MessageId) {
			handled = append(handled, types.DeleteMessageBatchRequestEntry{Id: m.MessageId, ReceiptHandle: m.ReceiptHandle})
			bodies = append(bodies, *m.Body)
		} else if p.stack.options.Impatient {
			// This fails, harmlessly, for a message that has come again already.
			_, _ = p.stack.sqs.ChangeMessageVisibility(ctx, &sqs.ChangeMessageVisibilityInput{QueueUrl: &p.queue.URL, ReceiptHandle: m.ReceiptHandle})
		}
	}
	if len(handled) > 0 {
		_, err := p.stack.sqs.DeleteMessageBatch(ctx, &sqs.DeleteMessageBatchInput{QueueUrl: &p.queue.URL, Entries: handled})
		p.stack.complain("delete messages", err)
		if p.queue.ARN == p.stack.MailEvents {
			p.stack.complain("forget handled mail events", p.stack.stores.Mailbox.Reported(bodies))
		}
	}
	if len(failed) > 0 {
		p.hiddenUntil.Store(time.Now().Unix() + int64(p.queue.VisibilityTimeout) + 1)
		p.wake()
	}
}
