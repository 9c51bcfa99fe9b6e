// Package relay carries pending effects from the table's stream to their queues. It is
// the only sender to SQS, and knows no kind of effect.
package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/queue"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Relay is the handler of the table's stream.
type Relay struct{ Queues *queue.Queues }

// Handle reports the earliest record that was not sent. Lambda replays from there, and
// workers drop the repeats.
func (r Relay) Handle(ctx context.Context, event events.DynamoDBEvent) (events.DynamoDBEventResponse, error) {
	messages, records := map[string][]queue.Message{}, map[string][]int{}
	failed := len(event.Records)
	for i, record := range event.Records {
		image := record.Change.NewImage
		if scalar(image["state"]) != string(outbox.Pending) {
			continue
		}
		message, err := messageOf(image)
		if err != nil {
			// Replaying cannot fix it. The sweep will write the row again.
			telemetry.Log(ctx).Error("a stream record is unreadable", "sequence", record.Change.SequenceNumber, "error", err)
			continue
		}
		name := scalar(image["queue"])
		messages[name], records[name] = append(messages[name], message), append(records[name], i)
	}
	for name := range messages {
		for n, err := range r.Queues.Send(ctx, name, messages[name]) {
			if err != nil {
				telemetry.Log(ctx).Error("an effect was not relayed", "message", messages[name][n].Body, "error", err)
				failed = min(failed, records[name][n])
			}
		}
	}
	response := events.DynamoDBEventResponse{BatchItemFailures: []events.DynamoDBBatchItemFailure{}}
	if failed < len(event.Records) {
		failure := events.DynamoDBBatchItemFailure{ItemIdentifier: event.Records[failed].Change.SequenceNumber}
		response.BatchItemFailures = append(response.BatchItemFailures, failure)
	}
	return response, nil
}

func messageOf(image map[string]events.DynamoDBAttributeValue) (queue.Message, error) {
	dispatch, err := strconv.Atoi(scalar(image["round"]))
	if err != nil {
		return queue.Message{}, fmt.Errorf("read its round: %w", err)
	}
	m := outbox.MessageFor(table.Key{Partition: scalar(image["pk"]), Sort: scalar(image["sk"])}, dispatch)
	body, err := json.Marshal(m)
	return queue.Message{Tenant: m.Tenant, Body: string(body)}, err
}

// scalar checks the type first, since the accessors panic on the wrong one.
func scalar(value events.DynamoDBAttributeValue) string {
	switch value.DataType() {
	case events.DataTypeString:
		return value.String()
	case events.DataTypeNumber:
		return value.Number()
	default:
		return ""
	}
}
