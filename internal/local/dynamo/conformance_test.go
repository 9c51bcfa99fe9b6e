package dynamo_test

// The tests named Conformance run on the local table and, with -dynamodb, on moto.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const failed = "ConditionalCheckFailedException"

func TestConformanceItemIsReplacedWholeAndDeleted(t *testing.T) {
	db := setup(t)
	db.put(item("a", "old", "x"), item("a", "doc", "홍길동 \"<\x00>\" 𠮷", "empty", "", "n", -120))
	equal(t, "item", db.get("a"), map[string]string{"pk": "p", "sk": "a", "doc": "홍길동 \"<\x00>\" 𠮷", "empty": "", "n": "#-120"})
	db.delete("a")
	db.delete("never")
	equal(t, "deleted", db.get("a"), map[string]string{})
}

func TestConformanceConditionsDecideALoneWrite(t *testing.T) {
	db := setup(t)
	deleteIf := func(revision string) error {
		return errorOf(db.DeleteItem(t.Context(), &dynamodb.DeleteItemInput{
			TableName: db.name, Key: item("a"), ConditionExpression: new("rev = :seen"), ExpressionAttributeValues: with(":seen", revision),
		}))
	}
	equal(t, "missing", code(db.putIf(item("a"), "rev = :seen", with(":seen", ""))), failed)
	equal(t, "new", code(db.putIf(item("a", "rev", "1"), "attribute_not_exists(pk)", nil)), "")
	equal(t, "not new", code(db.putIf(item("a"), "attribute_not_exists(pk)", nil)), failed)
	equal(t, "another type", code(db.putIf(item("a"), "rev = :seen", with(":seen", 1))), failed)
	equal(t, "neither", code(db.putIf(item("a"), "rev = :seen OR rev = :own", with(":seen", "0", ":own", "2"))), failed)
	equal(t, "the second", code(db.putIf(item("a", "rev", "2"), "attribute_not_exists(pk) OR rev = :own", with(":own", "1"))), "")
	equal(t, "stale delete", []string{code(deleteIf("1")), db.get("a")["rev"]}, []string{failed, "2"})
	equal(t, "delete", []string{code(deleteIf("2")), db.get("a")["rev"]}, []string{"", ""})
}

func TestConformanceTransactionIsAllOrNothingAndGivesAReasonForEachAction(t *testing.T) {
	db := setup(t)
	db.put(item("held", "rev", "1"), item("gone", "rev", "1"))
	commit := func(seen string) error {
		return db.transact(
			types.TransactWriteItem{Put: &types.Put{TableName: db.name, Item: item("new", "by_pk", "p", "by_sk", "x")}},
			types.TransactWriteItem{
				ConditionCheck: &types.ConditionCheck{
					TableName:                 db.name,
					Key:                       item("held"),
					ConditionExpression:       new("rev = :r"),
					ExpressionAttributeValues: with(":r", seen),
				},
			},
			types.TransactWriteItem{
				Delete: &types.Delete{
					TableName:                 db.name,
					Key:                       item("gone"),
					ConditionExpression:       new("rev = :r"),
					ExpressionAttributeValues: with(":r", seen),
				},
			},
		)
	}
	cancelled, ok := errors.AsType[*types.TransactionCanceledException](commit("0"))
	if !ok {
		t.Fatal("it was not cancelled")
	}
	var reasons []string
	for _, reason := range cancelled.CancellationReasons {
		reasons = append(reasons, *reason.Code)
	}
	equal(t, "reasons", reasons, []string{"None", "ConditionalCheckFailed", "ConditionalCheckFailed"})
	equal(t, "table and index", [][]string{db.query(db.between("a", "z")), db.query(db.indexed("a", "z"))}, [][]string{{"gone", "held"}, nil})
	db.must(commit("1"))
	equal(
		t,
		"table and index",
		[][]string{db.query(db.between("a", "z")), db.query(db.indexed("a", "z"))},
		[][]string{{"held", "new"}, {"new"}},
	)
	equal(t, "the checked item", db.get("held")["rev"], "1")
}

func TestConformanceBatchAndScanReturnWhatExists(t *testing.T) {
	db := setup(t)
	db.put(item("a"), item("b"), item("c"), item("d"), with("pk", "힣", "sk", "e"))
	out, err := db.BatchGetItem(t.Context(), &dynamodb.BatchGetItemInput{
		RequestItems: map[string]types.KeysAndAttributes{
			*db.name: {Keys: []attributes{item("c"), item("none"), item("a")}, ConsistentRead: new(true)},
		},
	})
	db.must(err)
	equal(
		t,
		"batch",
		[]any{slices.Sorted(slices.Values(sorts(out.Responses[*db.name]))), len(out.UnprocessedKeys)},
		[]any{[]string{"a", "c"}, 0},
	)
	equal(t, "scan", slices.Sorted(slices.Values(db.scan())), []string{"a", "b", "c", "d", "e"})
}

func TestConformanceQueryGivesEveryRangeInByteOrderFromEitherEnd(t *testing.T) {
	db := setup(t)
	keys := []string{"B", "a", "a\x00", "a\x00\x01", "a\x01", "ab", "길", "\uFFFD", "𠮷"}
	for _, key := range slices.Backward(keys) {
		db.put(item(key, "by_pk", "p", "by_sk", key))
	}
	for _, neighbour := range []string{"o", "p\x00", "pa"} {
		db.put(with("pk", neighbour, "sk", "a", "by_pk", neighbour, "by_sk", "a"))
	}
	for low := range keys {
		for high := low; high < len(keys); high++ {
			for _, in := range []*dynamodb.QueryInput{db.between(keys[low], keys[high]), db.indexed(keys[low], keys[high])} {
				want := slices.Clone(keys[low : high+1])
				in.Limit = new(int32(3))
				equal(t, "ascending", db.query(in), want)
				slices.Reverse(want)
				in.ScanIndexForward = new(false)
				equal(t, "descending", db.query(in), want)
			}
		}
	}
}

func TestConformanceQueryResumesAfterAKeyThatWasDeleted(t *testing.T) {
	db := setup(t)
	db.put(item("a"), item("b"), item("c"))
	for forward, want := range map[bool][]string{true: {"c"}, false: {"a"}} {
		db.put(item("b"))
		in := db.between("a", "z")
		in.Limit, in.ScanIndexForward = new(int32(2)), &forward
		in.ExclusiveStartKey = db.page(in).LastEvaluatedKey
		db.delete("b")
		equal(t, "the rest", sorts(db.page(in).Items), want)
	}
}

func TestConformancePageEndsAtItsLimitOrAMegabyteBeforeTheFilter(t *testing.T) {
	db := setup(t)
	db.must(db.transact(db.puts(8, "doc", strings.Repeat("x", 300_000))...))
	db.put(item("last", "shown", "yes"))
	in := db.between("0", "z")
	in.FilterExpression, in.ExpressionAttributeValues[":yes"] = new("shown = :yes"), with("", "yes")[""]
	in.Limit = new(int32(2))
	limited := db.page(in)
	equal(
		t,
		"limited",
		[]any{limited.Count, limited.ScannedCount, plain(limited.LastEvaluatedKey)},
		[]any{int32(0), int32(2), map[string]string{"pk": "p", "sk": "001"}},
	)
	equal(t, "filtered", db.query(in), []string{"last"})

	// The fourth item crosses the line. DynamoDB's guide does not say which page it is on.
	if first := db.page(db.between("0", "z")); first.Count < 3 || first.Count > 4 || first.LastEvaluatedKey == nil {
		t.Errorf("the first page has %d items", first.Count)
	}
	equal(t, "items", len(db.query(db.between("0", "z"))), 9)
}

func TestConformanceIndexIsSparseProjectedAndFollowsItsItems(t *testing.T) {
	db := setup(t)
	listed := func(sort, rank string) attributes {
		return item(sort, "by_pk", "p", "by_sk", rank, "shown", "yes", "doc", "hidden")
	}
	db.put(listed("a", "3"), listed("b", "1"), listed("c", "2"), listed("d", "4"), item("half", "by_pk", "p"), item("none"))
	in := db.indexed("0", "9")
	in.Limit = new(int32(1))
	first := db.page(in)
	equal(t, "projection", plain(first.Items[0]), map[string]string{"pk": "p", "sk": "b", "by_pk": "p", "by_sk": "1", "shown": "yes"})
	equal(t, "last key", plain(first.LastEvaluatedKey), map[string]string{"pk": "p", "sk": "b", "by_pk": "p", "by_sk": "1"})
	equal(t, "order", db.query(in), []string{"b", "c", "a", "d"})
	db.put(listed("b", "5"), item("c"))
	db.delete("a")
	equal(t, "after a move, a rewrite and a deletion", db.query(in), []string{"d", "b"})

	var same []string
	for n := range 4 {
		same = append(same, fmt.Sprint("same", n))
		db.put(listed(same[n], "7"))
	}
	equal(t, "items with one index key", slices.Sorted(slices.Values(db.query(in)[2:])), same)
}

func TestConformanceTakesWhatIsJustWithinTheLimits(t *testing.T) {
	db := setup(t)
	db.put(with("pk", strings.Repeat("x", 2048), "sk", strings.Repeat("x", 1024)), item("large", "doc", strings.Repeat("x", 400_000)))
	db.must(db.transact(db.puts(100)...))
	equal(t, "items", len(db.query(db.between("0", "z"))), 101)
}
