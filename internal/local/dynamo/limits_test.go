package dynamo_test

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local/dynamo"
)

// limited opens a table whose clock moves only when it is told to.
func limited(t *testing.T, limits dynamo.Limits) (db *table, advance func(time.Duration)) {
	var passed atomic.Int64
	db = open(t, t.TempDir(), func(o *dynamo.Options) { o.Clock = func() time.Time { return time.Unix(1e9, passed.Load()) } })
	db.local.SetLimits(limits)
	return db, func(d time.Duration) { passed.Add(int64(d)) }
}

func reasons(err error) (codes []string) {
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		for _, reason := range cancelled.CancellationReasons {
			codes = append(codes, *reason.Code)
		}
	}
	return codes
}

func TestTransactionHoldsEvenTheItemsThatItOnlyChecks(t *testing.T) {
	db, _ := limited(t, dynamo.Limits{Latency: time.Second})
	check := types.TransactWriteItem{
		ConditionCheck: &types.ConditionCheck{TableName: db.name, Key: item("a"), ConditionExpression: new("attribute_not_exists(doc)")},
	}
	first := make(chan error)
	go func() { first <- db.transact(check) }()
	for code(db.putIf(item("a"), "", nil)) != "TransactionConflictException" {
		select {
		case <-first:
			t.Fatal("a put never met the transaction")
		default:
		}
	}
	equal(t, "a second check", reasons(db.transact(append(db.puts(1), check)...)), []string{"None", "TransactionConflict"})
	db.put(item("b"))
	db.must(<-first)
	db.put(item("a"))
	equal(t, "items", db.scan(), []string{"a", "b"})
}

func TestIndexShowsWhatWasUntilItsLagHasPassed(t *testing.T) {
	db, advance := limited(t, dynamo.Limits{IndexLag: time.Second})
	at := func(sort, position string) attributes { return item(sort, "by_pk", "p", "by_sk", position) }
	db.put(at("stays", "2"), at("moves", "1"), at("goes", "3"))
	equal(t, "at first", db.query(db.indexed("0", "9")), nil)
	advance(time.Second)
	db.put(at("moves", "5"), at("moves", "6"), at("comes", "4"))
	db.delete("goes")
	backward := db.indexed("0", "9")
	backward.ScanIndexForward, backward.Limit = new(false), new(int32(1))
	equal(t, "lagging", db.query(db.indexed("0", "9")), []string{"moves", "stays", "goes"})
	equal(t, "backward", db.query(backward), []string{"goes", "stays", "moves"})
	equal(t, "lags", db.local.IndexesLag(), true)
	advance(time.Second)
	equal(t, "caught up", db.query(db.indexed("0", "9")), []string{"stays", "comes", "moves"})
	equal(t, "lags", db.local.IndexesLag(), false)
}

func TestKeyAndTableAreHeldToTheirRates(t *testing.T) {
	const throttled = "ProvisionedThroughputExceededException"
	db, advance := limited(t, dynamo.Limits{Key: dynamo.Rates{Writes: 4, Reads: 2}, Table: dynamo.Rates{Writes: 8}})
	put := func(key string, pairs ...any) string {
		return code(db.putIf(with(append([]any{"pk", key, "sk", "s"}, pairs...)...), "", nil))
	}
	db.must(db.transact(db.puts(2)...))
	equal(t, "after a transaction, which costs double", put("p"), throttled)
	equal(t, "another transaction", reasons(db.transact(db.puts(1)...)), []string{"ThrottlingError"})
	equal(t, "another key", put("q", "doc", strings.Repeat("x", 3500)), "")
	equal(t, "past the table's rate", put("r"), throttled)

	advance(time.Second)
	equal(t, "indexed", put("e", "by_pk", "hot", "by_sk", "e", "shown", strings.Repeat("x", 3500)), "")
	db.local.SetLimits(dynamo.Limits{Key: dynamo.Rates{Writes: 4, Reads: 2}})
	equal(t, "a hot key of an index", put("f", "by_pk", "hot", "by_sk", "f"), throttled)
	equal(t, "outside the index", put("f"), "")

	keys := types.KeysAndAttributes{Keys: []attributes{item("000"), item("001"), item("002")}, ConsistentRead: new(true)}
	batch, err := db.BatchGetItem(t.Context(), &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*db.name: keys}})
	db.must(err)
	equal(t, "read and left", []int{len(batch.Responses[*db.name]), len(batch.UnprocessedKeys[*db.name].Keys)}, []int{2, 1})
	equal(t, "a query", code(errorOf(db.Query(t.Context(), db.between("0", "9")))), throttled)
}
