package bench

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"jiwon/internal/local"
	"jiwon/internal/local/template"
	"jiwon/internal/platform/table"
)

// meter prices calls by DynamoDB's published rules. A call does not show all that it pays for,
// such as the item that it replaces, so the meter keeps a copy of the table.
type meter struct {
	writes, reads         map[string]float64 // units by partition key, of the table or an index
	items, messages, mail int

	stored  map[table.Key]local.Item
	indexes map[string]index
}

type index struct {
	partition, sort string
	included        []string
}

// entry is what the index holds of an item: nil if it does not list it.
func (i index) entry(item local.Item) local.Item {
	if item[i.partition] == nil || item[i.sort] == nil {
		return nil
	}
	entry := maps.Clone(item)
	maps.DeleteFunc(entry, func(name string, _ types.AttributeValue) bool {
		return !slices.Contains([]string{"pk", "sk", i.partition, i.sort}, name) && !slices.Contains(i.included, name)
	})
	return entry
}

func newMeter(described template.Table, items []local.Item) *meter {
	m := &meter{writes: map[string]float64{}, reads: map[string]float64{}, stored: map[table.Key]local.Item{}, indexes: map[string]index{}}
	for _, i := range described.GlobalSecondaryIndexes {
		m.indexes[*i.IndexName] = index{*i.KeySchema[0].AttributeName, *i.KeySchema[1].AttributeName, i.Projection.NonKeyAttributes}
	}
	for _, item := range items {
		m.stored[item.Key()] = item
	}
	return m
}

// writeUnits is one for each KB that is begun, and at least one.
func writeUnits(bytes int) float64 { return float64(max(1, (bytes+1023)/1024)) }

// readUnits is one for each 4 KB that is begun, and at least one. A read that may lag costs half.
func readUnits(bytes int, consistent *bool) float64 {
	units := float64(max(1, (bytes+4095)/4096))
	if !aws.ToBool(consistent) {
		return units / 2
	}
	return units
}

// add prices a call. A call to DynamoDB that it has no rule for is an error, never free.
func (m *meter) add(call *local.Call) error {
	switch in := call.Input.(type) {
	case *dynamodb.PutItemInput, *dynamodb.DeleteItemInput:
		m.write(call, 1)
		return nil
	case *dynamodb.TransactWriteItemsInput:
		m.write(call, 2)
		return nil
	case *sqs.SendMessageBatchInput:
		m.messages += len(in.Entries)
	case *sesv2.SendEmailInput:
		m.mail++
	}
	switch out := call.Output.(type) {
	case *dynamodb.GetItemOutput:
		in := call.Input.(*dynamodb.GetItemInput)
		m.get(in.Key, out.Item, in.ConsistentRead)
	case *dynamodb.BatchGetItemOutput:
		m.batch(call.Input.(*dynamodb.BatchGetItemInput), out)
	case *dynamodb.QueryOutput:
		m.query(call.Input.(*dynamodb.QueryInput), out)
	default:
		if strings.HasPrefix(fmt.Sprintf("%T", call.Input), "*dynamodb.") {
			return fmt.Errorf("the meter cannot price a %T that gave %T", call.Input, call.Output)
		}
	}
	return nil
}

// write prices each action by the larger of the item before and after, even if it is refused.
func (m *meter) write(call *local.Call, factor float64) {
	for _, action := range local.Actions(call.Input) {
		key := action.Item.Key()
		old, next := m.stored[key], action.Item
		if action.Name != "PutItem" {
			next = nil
		}
		m.writes[key.Partition] += factor * writeUnits(max(old.Size(), next.Size()))
		if action.Name == "ConditionCheckItem" || call.Output == nil {
			continue
		}
		for _, i := range m.indexes {
			m.reindex(i, i.entry(old), i.entry(next))
		}
		m.stored[key] = next
	}
}

// reindex prices an index's part in a write, which a transaction does not double. An entry that
// moves is removed and put, one that changes in place is put, and one that stays is free.
func (m *meter) reindex(i index, old, next local.Item) {
	if old.Text(i.partition) != next.Text(i.partition) || old.Text(i.sort) != next.Text(i.sort) {
		for _, entry := range []local.Item{old, next} {
			if entry != nil {
				m.writes[entry.Text(i.partition)] += writeUnits(entry.Size())
			}
		}
	} else if !reflect.DeepEqual(old, next) {
		m.writes[next.Text(i.partition)] += writeUnits(max(old.Size(), next.Size()))
	}
}

// get prices one item by its own size. One that is missing costs as much as a small one.
func (m *meter) get(key, found local.Item, consistent *bool) {
	m.reads[key.Text("pk")] += readUnits(found.Size(), consistent)
	m.items++
}

// batch prices each key that was processed as a GetItem.
func (m *meter) batch(in *dynamodb.BatchGetItemInput, out *dynamodb.BatchGetItemOutput) {
	byKey := func(items []map[string]types.AttributeValue) map[table.Key]local.Item {
		keyed := map[table.Key]local.Item{}
		for _, item := range items {
			keyed[local.Item(item).Key()] = item
		}
		return keyed
	}
	for table, wanted := range in.RequestItems {
		found, unprocessed := byKey(out.Responses[table]), byKey(out.UnprocessedKeys[table].Keys)
		for key, attributes := range byKey(wanted.Keys) {
			if unprocessed[key] == nil {
				m.get(attributes, found[key], wanted.ConsistentRead)
			}
		}
	}
}

// query prices a page by the sum of all that it examined, rounded up once.
func (m *meter) query(in *dynamodb.QueryInput, out *dynamodb.QueryOutput) {
	// The condition is "key = :partition AND position BETWEEN :low AND :high".
	words, values := strings.Fields(*in.KeyConditionExpression), local.Item(in.ExpressionAttributeValues)
	partition, size := values.Text(words[2]), 0
	if out.ScannedCount == out.Count {
		for _, item := range out.Items {
			size += local.Item(item).Size()
		}
	} else {
		inRange := m.inRange(in, words[0], partition, words[4], values.Text(words[6]), values.Text(words[8]))
		for _, item := range inRange[:min(len(inRange), int(out.ScannedCount))] {
			size += item.Size()
		}
	}
	m.reads[partition] += readUnits(size, in.ConsistentRead)
	m.items += int(out.ScannedCount)
}

// inRange returns what a query would examine, in its order, since a filter hides that.
func (m *meter) inRange(in *dynamodb.QueryInput, partitionName, partition, sortName, low, high string) (items []local.Item) {
	direction := 1
	if in.ScanIndexForward != nil && !*in.ScanIndexForward {
		direction = -1
	}
	compare := func(a, b local.Item) int { return direction * cmp.Compare(a.Text(sortName), b.Text(sortName)) }
	for _, item := range m.stored {
		if in.IndexName != nil {
			item = m.indexes[*in.IndexName].entry(item)
		}
		resumed := in.ExclusiveStartKey == nil || compare(item, in.ExclusiveStartKey) > 0
		if position := item.Text(sortName); item.Text(partitionName) == partition && low <= position && position <= high && resumed {
			items = append(items, item)
		}
	}
	slices.SortFunc(items, compare)
	return items
}

func sum(units map[string]float64) (total float64) {
	for _, n := range units {
		total += n
	}
	return total
}
