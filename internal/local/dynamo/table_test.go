package dynamo_test

// These tests are of what moto lacks, or has in another form.

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"jiwon/internal/local/disk"
	"jiwon/internal/local/dynamo"
)

// streamed returns an option, and a function that lists the records as "key: old>new", by rev.
func streamed() (func(*dynamo.Options), func() []string) {
	var mu sync.Mutex
	var records []string
	revision := func(item dynamo.Item) string {
		if item["rev"].S == nil {
			return ""
		}
		return *item["rev"].S
	}
	option := func(o *dynamo.Options) {
		o.Stream = func(changes []dynamo.Change) {
			mu.Lock()
			defer mu.Unlock()
			for _, c := range changes {
				records = append(records, *c.Keys["sk"].S+": "+revision(c.Old)+">"+revision(c.New))
			}
		}
	}
	return option, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return records
	}
}

func TestStreamHasARecordForEachChangeAndNoOther(t *testing.T) {
	option, records := streamed()
	db := open(t, t.TempDir(), option)
	db.put(item("a", "rev", "1"), item("a", "rev", "1"), item("a", "rev", "2"))
	equal(t, "refused", code(db.putIf(item("a", "rev", "3"), "attribute_not_exists(pk)", nil)), failed)
	hold := types.TransactWriteItem{
		ConditionCheck: &types.ConditionCheck{TableName: db.name, Key: item("a"), ConditionExpression: new("attribute_not_exists(doc)")},
	}
	db.must(db.transact(append(db.puts(2, "rev", "1"), hold)...))
	db.delete("a")
	db.delete("a")
	equal(t, "records", records(), []string{"a: >1", "a: 1>2", "000: >1", "001: >1", "a: 2>"})
}

func TestRacingWritersLoseNoUpdateAndTheStreamKeepsTheirOrder(t *testing.T) {
	const writers, each = 8, 10
	option, records := streamed()
	db := open(t, t.TempDir(), option, func(o *dynamo.Options) { o.Durability = disk.Synced })
	db.put(item("a", "rev", "x"))
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for won := 0; won < each; {
				seen := db.get("a")["rev"]
				if err := db.putIf(item("a", "rev", seen+"x"), "rev = :seen", with(":seen", seen)); err == nil {
					won++
				} else if code(err) != failed {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
	var want []string
	for n := range 1 + writers*each {
		want = append(want, "a: "+strings.Repeat("x", n)+">"+strings.Repeat("x", n+1))
	}
	equal(t, "records", records(), want)
}

func TestTokenMakesARepeatedTransactionApplyOnceForTenMinutes(t *testing.T) {
	var passed atomic.Int64
	db := open(t, t.TempDir(), func(o *dynamo.Options) {
		o.Clock = func() time.Time { return time.Now().Add(time.Duration(passed.Load())) }
	})
	create := func(token, revision string) string {
		actions := db.puts(1, "rev", revision)
		actions[0].Put.ConditionExpression = new("attribute_not_exists(pk)")
		return code(
			errorOf(db.TransactWriteItems(t.Context(), &dynamodb.TransactWriteItemsInput{ClientRequestToken: &token, TransactItems: actions})),
		)
	}
	equal(
		t,
		"first, repeated, changed, and under another token",
		[]string{create("t", "1"), create("t", "1"), create("t", "2"), create("u", "1")},
		[]string{"", "", "IdempotentParameterMismatchException", "TransactionCanceledException"},
	)
	db.delete("000")
	equal(t, "a repeat writes nothing", []string{create("t", "1"), db.get("000")["rev"]}, []string{"", ""})
	equal(t, "a cancelled one runs again", []string{create("u", "1"), db.get("000")["rev"]}, []string{"", "1"})
	passed.Store(int64(11 * time.Minute))
	equal(t, "later", create("t", "1"), "TransactionCanceledException")
}

func TestExpiredItemsStayReadableUntilTheyAreRemovedFromTableAndIndex(t *testing.T) {
	option, records := streamed()
	db := open(t, t.TempDir(), option)
	now := int(time.Now().Unix())
	db.put(
		item("expired", "ttl", now-10, "rev", "1", "by_pk", "p", "by_sk", "x"), item("future", "ttl", now+3600), item("ancient", "ttl", 1),
		item("text", "ttl", fmt.Sprint(now-10)), item("renewed", "ttl", now-10), item("renewed", "ttl", now+3600),
	)
	var many []dynamo.Item
	for n := range 2500 {
		many = append(many, dynamo.Item{"pk": {S: new("a")}, "sk": {S: new(fmt.Sprint(n))}, "ttl": {N: new(fmt.Sprint(now - 20))}})
	}
	db.must(db.local.Load(many))
	equal(t, "before", db.query(db.indexed("a", "z")), []string{"expired"})
	db.must(db.local.RemoveExpired())
	equal(
		t,
		"table and index",
		[][]string{db.scan(), db.query(db.indexed("a", "z"))},
		[][]string{{"ancient", "future", "renewed", "text"}, nil},
	)
	equal(t, "the last record", records()[len(records())-1], "expired: 1>")
}

func TestItemsSurviveAReopeningAndAnIndexThatWasAwayIsBuiltAgain(t *testing.T) {
	folder := t.TempDir()
	db := open(t, folder)
	db.put(item("a", "by_pk", "p", "by_sk", "2"), item("gone", "by_pk", "p", "by_sk", "3"))
	db.must(db.local.Close())
	db = open(t, folder, func(o *dynamo.Options) { o.Indexes = nil })
	db.put(item("b", "by_pk", "p", "by_sk", "1"))
	db.delete("gone")
	db.must(db.local.Close())
	db = open(t, folder)
	equal(t, "index", db.query(db.indexed("0", "9")), []string{"b", "a"})
}

func TestBatchLeavesWhatIsOverSixteenMegabytesUnprocessed(t *testing.T) {
	db := open(t, t.TempDir())
	var items []dynamo.Item
	var keys []attributes
	for n := range 43 {
		items = append(items, dynamo.Item{"pk": {S: new("p")}, "sk": {S: new(fmt.Sprint(n))}, "doc": {S: new(strings.Repeat("x", 400_000))}})
		keys = append(keys, item(fmt.Sprint(n)))
	}
	db.must(db.local.Load(items))
	out, err := db.BatchGetItem(
		t.Context(),
		&dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*db.name: {Keys: keys}}},
	)
	db.must(err)
	equal(t, "read and left", []any{len(out.Responses[*db.name]), sorts(out.UnprocessedKeys[*db.name].Keys)}, []any{41, []string{"41", "42"}})
}

func TestItemOfExactly400KBIsTakenAndOneByteMoreIsNot(t *testing.T) {
	db := open(t, t.TempDir())
	// pk and sk take 3 bytes each, the name doc 3, and n 1 + 3: its significant digits are 123.
	const room = 400<<10 - 13
	put := func(size int) string {
		return code(db.putIf(item("a", "n", 12300, "doc", strings.Repeat("x", size)), "", nil))
	}
	equal(t, "results", []string{put(room), put(room + 1)}, []string{"", invalid})
}
