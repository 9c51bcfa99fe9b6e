package bench

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/local/template"
)

type units = map[string]float64

// texts makes attributes of names and values in turn.
func texts(pairs ...string) local.Item {
	item := local.Item{}
	for i := 0; i < len(pairs); i += 2 {
		item[pairs[i]] = &types.AttributeValueMemberS{Value: pairs[i+1]}
	}
	return item
}

func key(sort string) local.Item { return texts("pk", "p", "sk", sort) }

// sized is an item of the partition "p" with exactly that many bytes, names included.
func sized(sort string, bytes int, pairs ...string) local.Item {
	pairs = append(pairs, "pk", "p", "sk", sort, "doc")
	return texts(append(pairs, strings.Repeat("x", bytes-len(strings.Join(pairs, ""))))...)
}

func due(partition, sort string, more ...string) []string {
	return append(more, "due_pk", partition, "due_sk", sort)
}

// Each example's units are worked out from DynamoDB's rules, in its name.
func TestMeterAgreesWithWorkedExamples(t *testing.T) {
	const kb = 1024
	s := stacktest.New(t)
	table, consistent, absent := &s.Table.Name, new(true), new("attribute_not_exists(pk)")
	get := func(consistent *bool) any {
		return &dynamodb.GetItemInput{TableName: table, Key: key("a"), ConsistentRead: consistent}
	}
	put := func(item local.Item, condition *string) any {
		return &dynamodb.PutItemInput{TableName: table, Item: item, ConditionExpression: condition}
	}
	transact := func(actions ...types.TransactWriteItem) any {
		return &dynamodb.TransactWriteItemsInput{TransactItems: actions}
	}
	staged := func(item local.Item, condition *string) types.TransactWriteItem {
		return types.TransactWriteItem{Put: &types.Put{TableName: table, Item: item, ConditionExpression: condition}}
	}
	query := func(adjust func(*dynamodb.QueryInput)) any {
		in := &dynamodb.QueryInput{
			TableName: table, ConsistentRead: consistent, KeyConditionExpression: new("pk = :p AND sk BETWEEN :low AND :high"),
			ExpressionAttributeValues: texts(":p", "p", ":low", "a", ":high", "z"),
		}
		if adjust != nil {
			adjust(in)
		}
		return in
	}
	onIndex := func(in *dynamodb.QueryInput) {
		in.IndexName, in.ConsistentRead, in.KeyConditionExpression = new("due"), nil, new("due_pk = :p AND due_sk BETWEEN :low AND :high")
	}
	filtered := func(in *dynamodb.QueryInput) { in.FilterExpression = new("attribute_not_exists(doc)") }
	type items = []local.Item
	three := items{sized("a", 9*kb), sized("b", 3*kb), sized("c", 2*kb)}

	for name, example := range map[string]struct {
		stored        items
		input         any
		reads, writes units
	}{
		"get of exactly 4 KB is 1":                {stored: items{sized("a", 4*kb)}, input: get(consistent), reads: units{"p": 1}},
		"get of one byte more is 2":               {stored: items{sized("a", 4*kb+1)}, input: get(consistent), reads: units{"p": 2}},
		"get of 10 KB rounds to 12 KB and is 3":   {stored: items{sized("a", 10*kb)}, input: get(consistent), reads: units{"p": 3}},
		"get of 10 KB that may lag is half of 3":  {stored: items{sized("a", 10*kb)}, input: get(nil), reads: units{"p": 1.5}},
		"get of nothing is 1":                     {input: get(consistent), reads: units{"p": 1}},
		"query of 9, 3 and 2 KB is 14 KB, so 4":   {stored: three, input: query(nil), reads: units{"p": 4}},
		"query of nothing is 1":                   {input: query(nil), reads: units{"p": 1}},
		"query whose filter drops all is still 4": {stored: three, input: query(filtered), reads: units{"p": 4}},
		"filtered query of the last two is 5 KB, so 2": {stored: three, reads: units{"p": 2}, input: query(func(in *dynamodb.QueryInput) {
			filtered(in)
			in.ScanIndexForward, in.Limit = new(false), new(int32(2))
		})},
		"filtered query that resumes after the first is 5 KB, so 2": {stored: three,
			reads: units{"p": 2}, input: query(func(in *dynamodb.QueryInput) {
				filtered(in)
				in.ExclusiveStartKey = key("a")
			})},
		"query of an index pays for its small entry, at half": {
			stored: items{sized("a", 10*kb, due("p", "x")...)}, input: query(onIndex), reads: units{"p": 0.5},
		},
		"batch of 1.5 KB, 6.5 KB and nothing is 1 + 2 + 1": {
			stored: items{sized("a", 1536), sized("b", 6656)}, reads: units{"p": 3, "q": 1},
			input: &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{
				*table: {Keys: []map[string]types.AttributeValue{key("a"), key("b"), texts("pk", "q", "sk", "a")}, ConsistentRead: consistent},
			}},
		},

		"put of exactly 1 KB is 1":  {input: put(sized("a", kb), nil), writes: units{"p": 1}},
		"put of one byte more is 2": {input: put(sized("a", kb+1), nil), writes: units{"p": 2}},
		"put of 1 KB over 5 KB is 5": {stored: items{sized("a", 5*kb)},
			input: put(sized("a", kb), nil), writes: units{"p": 5}},
		"delete of 2.5 KB is 3": {stored: items{sized("a", 2560)},
			input: &dynamodb.DeleteItemInput{TableName: table, Key: key("a")}, writes: units{"p": 3}},
		"refused put of 2 KB is 2, and none in its index": {
			stored: items{sized("a", kb)}, input: put(sized("a", 2*kb, due("d", "1")...), absent), writes: units{"p": 2},
		},
		"transaction of one small put is 2": {input: transact(staged(sized("a", 100), nil)), writes: units{"p": 2}},
		"transaction of a 2 KB put and a check of 10 KB is 2 × (2 + 10)": {stored: items{sized("b", 10*kb)},
			writes: units{"p": 24}, input: transact(
				staged(sized("a", 2*kb), nil),
				types.TransactWriteItem{
					ConditionCheck: &types.ConditionCheck{TableName: table, Key: key("b"), ConditionExpression: new("attribute_not_exists(rev)")},
				},
			)},
		"cancelled transaction of two small puts is 4": {stored: items{sized("a", 100)},
			input: transact(staged(sized("a", 100), absent), staged(sized("b", 100), nil)), writes: units{"p": 4}},
		"entering an index is 1, even for 3 KB in a transaction": {
			input: transact(staged(sized("a", 3*kb, due("d", "1")...), nil)), writes: units{"p": 6, "d": 1},
		},
		"moving in an index is 2": {stored: items{sized("a", 100, due("d", "1")...)},
			input: put(sized("a", 100, due("d", "2")...), nil), writes: units{"p": 1, "d": 2}},
		"leaving an index is 1": {stored: items{sized("a", 100, due("d", "1")...)},
			input: put(sized("a", 100), nil), writes: units{"p": 1, "d": 1}},
		"changing a projected attribute is 1": {stored: items{sized("a", 100, due("d", "1")...)},
			input: put(sized("a", 100, due("d", "1", "unsent", "x")...), nil), writes: units{"p": 1, "d": 1}},
		"changing another is free": {stored: items{sized("a", 100, due("d", "1")...)},
			input: put(sized("a", 200, due("d", "1")...), nil), writes: units{"p": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, sort := range []string{"a", "b", "c"} {
				made(t, s, &dynamodb.DeleteItemInput{TableName: table, Key: key(sort)})
			}
			for _, item := range example.stored {
				made(t, s, put(item, nil))
			}
			m := newMeter(s.Table, example.stored)
			if err := m.add(made(t, s, example.input)); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff([]units{example.reads, example.writes}, []units{m.reads, m.writes}, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("reads and writes (-want +got):\n%s", diff)
			}
		})
	}
}

// made makes a call on the stack's table. Only a condition may refuse it.
func made(t *testing.T, s *stacktest.Stack, input any) *local.Call {
	db, call := dynamodb.NewFromConfig(s.AWS), &local.Call{Input: input}
	var err error
	switch in := input.(type) {
	case *dynamodb.GetItemInput:
		call.Output, err = db.GetItem(t.Context(), in)
	case *dynamodb.BatchGetItemInput:
		call.Output, err = db.BatchGetItem(t.Context(), in)
	case *dynamodb.QueryInput:
		call.Output, err = db.Query(t.Context(), in)
	case *dynamodb.PutItemInput:
		call.Output, err = db.PutItem(t.Context(), in)
	case *dynamodb.DeleteItemInput:
		call.Output, err = db.DeleteItem(t.Context(), in)
	case *dynamodb.TransactWriteItemsInput:
		call.Output, err = db.TransactWriteItems(t.Context(), in)
	}
	if err != nil {
		if call.Output = nil; !strings.Contains(err.Error(), "ConditionalCheckFailed") {
			t.Fatal(err)
		}
	}
	return call
}

func TestMeterRefusesACallThatItHasNoRuleFor(t *testing.T) {
	if newMeter(template.Table{}, nil).add(&local.Call{Input: &dynamodb.UpdateItemInput{}, Output: &dynamodb.UpdateItemOutput{}}) == nil {
		t.Error("an UpdateItem was free")
	}
}

func TestEveryReadOfA10KBPostingCostsThreeUnitsInsteadOfOne(t *testing.T) {
	var read []float64
	for _, posting := range postings {
		s := stacktest.New(t)
		p := s.NewPosting(posting.fields)
		s.Settle()
		measure := metered(s)
		s.Apply(p, 0)
		s.Settle()
		// How often the effects read it depends on which of them finds a copy.
		read = append(read, measure(func(c *local.Call) bool { return c.Function == "Register" }).reads["postings#"+s.ID])
	}
	if read[0] != 1 || read[1] != 3 {
		t.Errorf("an application takes %v units of the posting's key", read)
	}
}
