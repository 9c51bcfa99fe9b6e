package dynamo_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const invalid = "ValidationException"

func (db *table) tryGet(key attributes) error {
	return errorOf(db.GetItem(db.t.Context(), &dynamodb.GetItemInput{TableName: db.name, Key: key}))
}

func (db *table) tryBatch(keys ...attributes) error {
	return errorOf(
		db.BatchGetItem(db.t.Context(), &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*db.name: {Keys: keys}}}),
	)
}

func (db *table) tryQuery(in *dynamodb.QueryInput, change func(*dynamodb.QueryInput)) error {
	change(in)
	return errorOf(db.Query(db.t.Context(), in))
}

func asItIs(*dynamodb.QueryInput) {}

// refused checks that each request failed with that code, and that none wrote anything.
func (db *table) refused(want string, results map[string]error) {
	db.t.Helper()
	for name, err := range results {
		if code(err) != want {
			db.t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
	equal(db.t, "items", db.scan(), nil)
}

func TestConformanceOfInvalidRequests(t *testing.T) {
	db := setup(t)
	var keys []attributes
	for n := range 101 {
		keys = append(keys, item(fmt.Sprint(n)))
	}
	db.refused(invalid, map[string]error{
		"an empty sort key":       db.putIf(item(""), "", nil),
		"an empty partition key":  db.putIf(with("pk", "", "sk", "a"), "", nil),
		"a long sort key":         db.putIf(item(strings.Repeat("x", 1025)), "", nil),
		"a long partition key":    db.putIf(with("pk", strings.Repeat("x", 2049), "sk", "a"), "", nil),
		"a missing key":           db.putIf(with("pk", "p"), "", nil),
		"a key of another type":   db.putIf(with("pk", "p", "sk", 1), "", nil),
		"an empty index key":      db.putIf(item("a", "by_pk", "", "by_sk", "x"), "", nil),
		"an item over 400 KB":     db.putIf(item("a", "doc", strings.Repeat("x", 400<<10)), "", nil),
		"a reserved word":         db.putIf(item("a"), "attribute_not_exists(state)", nil),
		"an empty list of values": db.putIf(item("a"), "attribute_not_exists(pk)", attributes{}),
		"101 actions":             db.transact(db.puts(101)...),
		"one item twice":          db.transact(append(db.puts(2), db.puts(1)...)...),
		"an action of two kinds": db.transact(
			types.TransactWriteItem{Put: db.puts(1)[0].Put, Delete: &types.Delete{TableName: db.name, Key: item("a")}},
		),
		"an empty key in a transaction": db.transact(
			append(db.puts(1), types.TransactWriteItem{Put: &types.Put{TableName: db.name, Item: item("")}})...),
		"reading an empty key":          db.tryGet(item("")),
		"reading half a key":            db.tryGet(with("pk", "p")),
		"reading more than a key":       db.tryGet(item("a", "doc", "x")),
		"a batch of 101":                db.tryBatch(keys...),
		"a key twice in a batch":        db.tryBatch(item("a"), item("a")),
		"an empty bound":                db.tryQuery(db.between("", "z"), asItIs),
		"a consistent read of an index": db.tryQuery(db.indexed("a", "z"), func(in *dynamodb.QueryInput) { in.ConsistentRead = new(true) }),
		"the key of another index":      db.tryQuery(db.indexed("a", "z"), func(in *dynamodb.QueryInput) { in.IndexName = nil }),
		"a key that is long in bytes":   db.putIf(item(strings.Repeat("길", 342)), "", nil),
		"a number that is none":         db.putIf(item("a", "n", &types.AttributeValueMemberN{Value: "x"}), "", nil),
	})
	db.name = new("other")
	equal(
		t,
		"another table",
		[]string{
			code(db.tryGet(item("a"))),
			code(db.putIf(item("a"), "", nil)),
			code(db.tryBatch(item("a"))),
			code(db.tryQuery(db.between("a", "z"), asItIs)),
		},
		[]string{"ResourceNotFoundException", "ResourceNotFoundException", "ResourceNotFoundException", "ResourceNotFoundException"},
	)
}

// moto takes these, or fails on them in another way, so only the local table is held to them.
func TestInvalidRequestsThatMotoAccepts(t *testing.T) {
	db := open(t, t.TempDir())
	db.refused(invalid, map[string]error{
		"a start outside the range":     db.tryQuery(db.between("b", "z"), func(in *dynamodb.QueryInput) { in.ExclusiveStartKey = item("a") }),
		"a range that runs backwards":   db.tryQuery(db.between("z", "a"), asItIs),
		"an undefined value":            db.putIf(item("a"), "rev = :seen OR rev = :own", with(":seen", "x")),
		"an empty batch":                db.tryBatch([]attributes{}...),
		"a start without the index key": db.tryQuery(db.indexed("a", "z"), func(in *dynamodb.QueryInput) { in.ExclusiveStartKey = item("a") }),
		"a transaction over 4 MB":       db.transact(db.puts(11, "doc", strings.Repeat("x", 390_000))...),
		"an unknown index":              db.tryQuery(db.indexed("a", "z"), func(in *dynamodb.QueryInput) { in.IndexName = new("other") }),
		"a filter on the key": db.tryQuery(
			db.between("a", "z"),
			func(in *dynamodb.QueryInput) { in.FilterExpression = new("sk = :low") },
		),
		"an index key of another type": db.putIf(item("a", "by_pk", "p", "by_sk", 1), "", nil),
		"an unused value in a query": db.tryQuery(
			db.between("a", "z"),
			func(in *dynamodb.QueryInput) { in.ExpressionAttributeValues[":x"] = item("a")["sk"] },
		),
		"an unused value": db.putIf(item("a"), "attribute_not_exists(pk)", with(":unused", "x")),
		"a limit of 0":    db.tryQuery(db.between("a", "z"), func(in *dynamodb.QueryInput) { in.Limit = new(int32(0)) }),
		"no actions":      db.transact([]types.TransactWriteItem{}...),
	})
}

func TestFormsThatTheTableDoesNotKnowAreRefusedAsSuch(t *testing.T) {
	db := open(t, t.TempDir())
	db.refused("NotImplemented", map[string]error{
		"an operation": errorOf(db.UpdateItem(t.Context(), &dynamodb.UpdateItemInput{TableName: db.name, Key: item("a")})),
		"an action": db.transact(
			types.TransactWriteItem{Update: &types.Update{TableName: db.name, Key: item("a"), UpdateExpression: new("REMOVE doc")}},
		),
		"a field": errorOf(
			db.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: db.name, Item: item("a"), ReturnValues: types.ReturnValueAllOld}),
		),
		"a projection": db.tryQuery(db.between("a", "z"), func(in *dynamodb.QueryInput) { in.ProjectionExpression = new("doc") }),
		"a type":       db.putIf(item("a", "flag", &types.AttributeValueMemberBOOL{Value: true}), "", nil),
		"a fraction":   db.putIf(item("a", "n", &types.AttributeValueMemberN{Value: "1.5"}), "", nil),
		"a function":   db.putIf(item("a"), "attribute_exists(pk)", nil),
		"an AND":       db.putIf(item("a"), "attribute_not_exists(pk) AND attribute_not_exists(sk)", nil),
		"a key condition": db.tryQuery(db.between("a", "z"), func(in *dynamodb.QueryInput) {
			in.KeyConditionExpression = new("pk = :p AND begins_with(sk, :low)")
		}),
	})
}
