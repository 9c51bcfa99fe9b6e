package dynamo_test

import (
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"jiwon/internal/local/dynamo"
)

var referee = flag.String("dynamodb", "", "the URL of another emulator to run the conformance tests against")

type attributes = map[string]types.AttributeValue

// table has the key pk and sk, and the index "by_key" on by_pk and by_sk, which includes "shown".
type table struct {
	*dynamodb.Client
	t     *testing.T
	name  *string
	local *dynamo.Table // nil on the referee
}

func connect(t *testing.T, url, name string) *table {
	return &table{t: t, name: &name, Client: dynamodb.New(dynamodb.Options{
		Region:       "us-east-1",
		BaseEndpoint: &url,
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		Retryer:      aws.NopRetryer{},
	})}
}

// open opens the local table in a folder.
func open(t *testing.T, folder string, adjust ...func(*dynamo.Options)) *table {
	options := dynamo.Options{
		Name: "local", Key: dynamo.Key{Partition: "pk", Sort: "sk"}, TTL: "ttl",
		Indexes: map[string]dynamo.Index{"by_key": {Key: dynamo.Key{Partition: "by_pk", Sort: "by_sk"}, Include: []string{"shown"}}},
	}
	for _, change := range adjust {
		change(&options)
	}
	local, err := dynamo.Open(filepath.Join(folder, "table.db"), options)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(local)
	db := connect(t, server.URL, options.Name)
	db.local = local
	t.Cleanup(func() {
		server.Close()
		db.must(local.Close())
	})
	return db
}

// setup gives an empty table: the referee's if there is one, or else the local one.
func setup(t *testing.T) *table {
	if *referee == "" {
		return open(t, t.TempDir())
	}
	db := connect(t, *referee, rand.Text())
	schema := func(prefix string) []types.KeySchemaElement {
		return []types.KeySchemaElement{
			{AttributeName: new(prefix + "pk"), KeyType: types.KeyTypeHash},
			{AttributeName: new(prefix + "sk"), KeyType: types.KeyTypeRange},
		}
	}
	in := &dynamodb.CreateTableInput{
		TableName: db.name, BillingMode: types.BillingModePayPerRequest, KeySchema: schema(""),
		GlobalSecondaryIndexes: []types.GlobalSecondaryIndex{
			{
				IndexName: new(
					"by_key",
				),
				KeySchema:  schema("by_"),
				Projection: &types.Projection{ProjectionType: types.ProjectionTypeInclude, NonKeyAttributes: []string{"shown"}},
			},
		},
	}
	for _, name := range []string{"pk", "sk", "by_pk", "by_sk"} {
		in.AttributeDefinitions = append(
			in.AttributeDefinitions,
			types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS},
		)
	}
	_, err := db.CreateTable(t.Context(), in)
	db.must(err)
	return db
}

func (db *table) must(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
}

// with makes attributes of names and values in turn. A value is a string, an int or an attribute value.
func with(pairs ...any) attributes {
	item := attributes{}
	for i := 0; i < len(pairs); i += 2 {
		switch name := pairs[i].(string); value := pairs[i+1].(type) {
		case string:
			item[name] = &types.AttributeValueMemberS{Value: value}
		case int:
			item[name] = &types.AttributeValueMemberN{Value: strconv.Itoa(value)}
		default:
			item[name] = value.(types.AttributeValue)
		}
	}
	return item
}

// item is an item of the partition "p", or just its key.
func item(sort string, pairs ...any) attributes {
	return with(append([]any{"pk", "p", "sk", sort}, pairs...)...)
}

// plain shows strings as they are and numbers after a #.
func plain(item attributes) map[string]string {
	shown := map[string]string{}
	for name, value := range item {
		if s, ok := value.(*types.AttributeValueMemberS); ok {
			shown[name] = s.Value
		} else {
			shown[name] = "#" + value.(*types.AttributeValueMemberN).Value
		}
	}
	return shown
}

func sorts(items []attributes) (keys []string) {
	for _, item := range items {
		keys = append(keys, plain(item)["sk"])
	}
	return keys
}

func (db *table) put(items ...attributes) {
	db.t.Helper()
	for _, item := range items {
		db.must(db.putIf(item, "", nil))
	}
}

func (db *table) putIf(item attributes, condition string, values attributes) error {
	in := &dynamodb.PutItemInput{TableName: db.name, Item: item, ExpressionAttributeValues: values}
	if condition != "" {
		in.ConditionExpression = &condition
	}
	return errorOf(db.PutItem(db.t.Context(), in))
}

func (db *table) delete(sort string) {
	db.t.Helper()
	db.must(errorOf(db.DeleteItem(db.t.Context(), &dynamodb.DeleteItemInput{TableName: db.name, Key: item(sort)})))
}

func (db *table) get(sort string) map[string]string {
	db.t.Helper()
	out, err := db.GetItem(db.t.Context(), &dynamodb.GetItemInput{TableName: db.name, Key: item(sort), ConsistentRead: new(true)})
	db.must(err)
	return plain(out.Item)
}

func (db *table) transact(actions ...types.TransactWriteItem) error {
	return errorOf(db.TransactWriteItems(db.t.Context(), &dynamodb.TransactWriteItemsInput{TransactItems: actions}))
}

// puts is n actions that each put an item with those attributes.
func (db *table) puts(n int, pairs ...any) (actions []types.TransactWriteItem) {
	for i := range n {
		actions = append(actions, types.TransactWriteItem{Put: &types.Put{TableName: db.name, Item: item(fmt.Sprintf("%03d", i), pairs...)}})
	}
	return actions
}

// between queries the partition "p" of the table.
func (db *table) between(low, high string) *dynamodb.QueryInput {
	return &dynamodb.QueryInput{
		TableName:                 db.name,
		KeyConditionExpression:    new("pk = :p AND sk BETWEEN :low AND :high"),
		ExpressionAttributeValues: with(":p", "p", ":low", low, ":high", high),
	}
}

// indexed queries the partition "p" of the index.
func (db *table) indexed(low, high string) *dynamodb.QueryInput {
	in := db.between(low, high)
	in.IndexName, in.KeyConditionExpression = new("by_key"), new("by_pk = :p AND by_sk BETWEEN :low AND :high")
	return in
}

func (db *table) page(in *dynamodb.QueryInput) *dynamodb.QueryOutput {
	db.t.Helper()
	out, err := db.Query(db.t.Context(), in)
	db.must(err)
	return out
}

// query returns the sort keys of every page.
func (db *table) query(in *dynamodb.QueryInput) (keys []string) {
	db.t.Helper()
	for pages := dynamodb.NewQueryPaginator(db, in); pages.HasMorePages(); {
		page, err := pages.NextPage(db.t.Context())
		db.must(err)
		keys = append(keys, sorts(page.Items)...)
	}
	return keys
}

// scan returns the sort keys of the whole table, read two at a time.
func (db *table) scan() (keys []string) {
	db.t.Helper()
	input := &dynamodb.ScanInput{TableName: db.name, Limit: new(int32(2)), ConsistentRead: new(true)}
	for pages := dynamodb.NewScanPaginator(db, input); pages.HasMorePages(); {
		page, err := pages.NextPage(db.t.Context())
		db.must(err)
		keys = append(keys, sorts(page.Items)...)
	}
	return keys
}

func errorOf[T any](_ T, err error) error { return err }

// code is "" for no error.
func code(err error) string {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		return refused.ErrorCode()
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
