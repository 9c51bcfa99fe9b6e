package local

import (
	"hash/crc32"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/local/dynamo"
	"jiwon/internal/local/template"
)

// stream is one event source mapping's reader of one shard of the table's stream.
type stream struct {
	stack    *Stack
	function string
	trigger  template.Trigger
	signal   chan struct{}
	shard    int
	sequence int

	mu     sync.Mutex
	writes [][]dynamo.Change // committed, and not yet delivered
}

func (s *stream) add(changes []dynamo.Change) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c dynamo.Change) bool {
		return int(crc32.ChecksumIEEE([]byte(*c.Keys["pk"].S)))%s.stack.options.StreamShards != s.shard
	})
	if len(changes) == 0 || s.stack.has(StreamFault) {
		return
	}
	s.stack.busy.Add(1)
	s.mu.Lock()
	s.writes = append(s.writes, changes)
	s.mu.Unlock()
	select {
	case s.signal <- struct{}{}:
	default:
	}
}

func (s *stream) run() {
	for {
		select {
		case <-s.signal:
		case <-s.stack.ctx.Done():
			return
		}
		if !s.stack.options.Impatient {
			select {
			case <-time.After(time.Duration(s.trigger.MaximumBatchingWindowInSeconds) * time.Second):
			case <-s.stack.ctx.Done():
				return
			}
		}
		s.mu.Lock()
		writes := s.writes
		s.writes = nil
		s.mu.Unlock()
		var records []any
		for _, changes := range writes {
			records = append(records, s.recordsOf(changes)...)
		}
		for batch := range slices.Chunk(records, s.trigger.BatchSize) {
			s.deliver(batch)
		}
		s.stack.busy.Add(-int64(len(writes)))
	}
}

// recordsOf returns the records that pass the trigger's filters.
func (s *stream) recordsOf(changes []dynamo.Change) (records []any) {
	for _, change := range changes {
		s.sequence++
		name, images := "REMOVE", map[string]any{"Keys": imageOf(change.Keys), "SequenceNumber": strconv.Itoa(s.sequence)}
		if change.New != nil {
			name, images["NewImage"] = "MODIFY", imageOf(change.New)
		}
		if change.Old == nil {
			name = "INSERT"
		}
		record := map[string]any{"eventName": name, "eventSource": "aws:dynamodb", "dynamodb": images}
		passes, err := s.trigger.Passes(record)
		s.stack.complain("filter a record", err)
		if drop := s.stack.hooks.Load().DropRecord; passes && (drop == nil || !drop()) {
			records = append(records, record)
		}
	}
	return records
}

// imageOf is an item as decoded JSON, which is what a filter reads.
func imageOf(item dynamo.Item) map[string]any {
	decoded := make(map[string]any, len(item))
	for name, value := range item {
		if value.N != nil {
			decoded[name] = map[string]any{"N": *value.N}
		} else {
			decoded[name] = map[string]any{"S": *value.S}
		}
	}
	return decoded
}

// deliver replays from the record that failed and, like Lambda, gives up in the end.
func (s *stream) deliver(batch []any) {
	for try := 0; try <= s.trigger.MaximumRetryAttempts && s.stack.ctx.Err() == nil; try++ {
		var reply events.DynamoDBEventResponse
		err := s.stack.Invoke(s.stack.ctx, s.function, map[string]any{"Records": batch}, &reply)
		if err == nil && (len(reply.BatchItemFailures) == 0 || !reportsFailures(s.trigger)) {
			return
		}
		if err == nil {
			batch = batch[max(0, slices.IndexFunc(batch, func(record any) bool {
				return record.(map[string]any)["dynamodb"].(map[string]any)["SequenceNumber"] == reply.BatchItemFailures[0].ItemIdentifier
			})):]
		}
		if !s.stack.options.Impatient {
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func reportsFailures(t template.Trigger) bool {
	return slices.Contains(t.FunctionResponseTypes, "ReportBatchItemFailures")
}
