package local

import (
	"slices"
	"sync"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/local/queues"
	"jiwon/internal/local/template"
)

// poller is a queue's event source mapping. It receives only when there may be something to
// receive, so that an idle stack is known to be idle.
type poller struct {
	stack    *Stack
	function string
	trigger  template.Trigger
	queueID  string
	queue    *queues.Queue
	signal   chan struct{}
	slots    chan struct{}
}

func newPoller(s *Stack, function string, trigger template.Trigger) *poller {
	p := &poller{
		stack: s, function: function, trigger: trigger,
		signal: make(chan struct{}, 1), slots: make(chan struct{}, trigger.ScalingConfig.MaximumConcurrency),
	}
	p.queueID, p.queue = s.queueAt(trigger.Queue)
	p.queue.Wake = p.wake
	return p
}

// queueAt returns the queue that has an ARN, and its logical id.
func (s *Stack) queueAt(arn string) (string, *queues.Queue) {
	for id, q := range s.Queues {
		if q.ARN == arn {
			return id, s.queues[q.Name]
		}
	}
	return "", nil
}

// Send puts a message on a queue, by its logical id.
func (s *Stack) Send(queueID, body string) { s.queues[s.Queues[queueID].Name].Send("", body) }

func (p *poller) wake() {
	p.stack.busy.Add(1)
	select {
	case p.signal <- struct{}{}:
	default:
		p.stack.busy.Add(-1)
	}
}

func (p *poller) run() {
	for {
		select {
		case <-p.signal:
			p.drain()
			p.stack.busy.Add(-1)
		case <-p.stack.ctx.Done():
			return
		}
	}
}

func (p *poller) drain() {
	for p.stack.ctx.Err() == nil {
		p.slots <- struct{}{}
		messages := p.queue.Receive(p.trigger.BatchSize)
		if len(messages) == 0 {
			<-p.slots
			return
		}
		p.stack.busy.Add(1)
		p.stack.running.Go(func() {
			p.settle(messages, p.deliver(messages))
			<-p.slots
			p.stack.busy.Add(-1)
		})
	}
}

// deliver returns the ids of the messages that failed, in any of the invocations that got them.
func (p *poller) deliver(messages []queues.Message) (failed []string) {
	var event events.SQSEvent
	var all []string
	for _, m := range messages {
		all = append(all, m.ID)
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: m.ID, ReceiptHandle: m.Handle, Body: m.Body, EventSource: "aws:sqs", EventSourceARN: p.trigger.Queue,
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
func (p *poller) settle(messages []queues.Message, failed []string) {
	var handled []string
	for _, m := range messages {
		if !slices.Contains(failed, m.ID) {
			p.queue.Delete(m.Handle)
			handled = append(handled, m.Body)
		} else if p.stack.options.Impatient {
			p.queue.ShowAfter(m.Handle, 0)
		}
	}
	if len(handled) > 0 && p.trigger.Queue == p.stack.MailEvents {
		p.stack.complain("forget handled mail events", p.stack.stores.Mailbox.Reported(handled))
	}
}
