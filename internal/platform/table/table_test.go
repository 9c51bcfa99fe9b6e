package table_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go/middleware"
	"github.com/google/go-cmp/cmp"

	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

var referee = flag.String("dynamodb", "", "the URL of another emulator to test against")

// harness is a table whose calls a test can see and disturb. No effect runs on it.
type harness struct {
	*stacktest.Stack
	db     *table.DB
	around func(input any, do func() (any, error)) (any, error)
}

var requests sync.Map // every kind of request that the tests have made

func setup(t *testing.T) *harness {
	s := &harness{Stack: stacktest.New(t, func(o *local.Options) { o.DynamoDB = *referee })}
	s.Break(local.StreamFault)
	config := s.AWS.Copy()
	config.APIOptions = append(config.APIOptions, func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("test", func(
			ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler,
		) (out middleware.InitializeOutput, metadata middleware.Metadata, err error) {
			requests.Store(strings.TrimPrefix(fmt.Sprintf("%T", in.Parameters), "*dynamodb."), true)
			for _, action := range local.Actions(in.Parameters) {
				requests.Store(strings.TrimSuffix(action.Name, "Item"), true)
			}
			do := func() (any, error) {
				out, _, err := next.HandleInitialize(ctx, in)
				return out.Result, err
			}
			if s.around == nil {
				out.Result, err = do()
			} else {
				out.Result, err = s.around(in.Parameters, do)
			}
			return out, metadata, err
		}), middleware.After)
	})
	s.db = table.Open(config, s.Table.Name, s.Now)
	return s
}

func (s *harness) update(change func(*table.Tx)) {
	s.T.Helper()
	s.Must(s.db.Update(s.T.Context(), func(tx *table.Tx) error {
		change(tx)
		return nil
	}))
}

func (s *harness) text(r table.Reader, n int) string {
	s.T.Helper()
	value, err := table.Or(note(n).Get(s.T.Context(), r))
	s.Must(err)
	return value.Text
}

// memo is a type of record that only these tests have.
type memo struct {
	ID, Text string
	Until    time.Time `json:",omitzero"`
}

func (m *memo) Expiry() time.Time { return m.Until }

var memos = &table.Type[memo]{Name: "memo"}

func note(n int) table.Item[memo] { return memos.At("memos#c", fmt.Sprint(n)) }

func put(tx *table.Tx, n int, text string) { note(n).Put(tx, &memo{Text: text}) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestWriteRunsAgainIfWhatItReadHasChanged(t *testing.T) {
	for name, change := range map[string]func(*table.Tx){
		"put":                     func(tx *table.Tx) { put(tx, 0, "ours") },
		"delete":                  func(tx *table.Tx) { note(0).Delete(tx) },
		"put in a transaction":    func(tx *table.Tx) { put(tx, 0, "ours"); note(1).Overwrite(tx, &memo{}) },
		"delete in a transaction": func(tx *table.Tx) { note(0).Delete(tx); note(1).Delete(tx) },
		"hold":                    func(tx *table.Tx) { note(0).RequireUnchanged(tx); put(tx, 1, "ours") },
	} {
		t.Run(name, func(t *testing.T) {
			s := setup(t)
			var read []string
			s.update(func(tx *table.Tx) {
				if read = append(read, s.text(tx, 0)); len(read) < 3 {
					s.update(func(other *table.Tx) { put(other, 0, s.text(other, 0)+"x") })
				}
				change(tx)
			})
			equal(t, "what each run read", read, []string{"", "x", "xx"})
		})
	}
}

func TestTransactionSeesItsOwnWritesAndCommitsAllOrNothing(t *testing.T) {
	s := setup(t)
	s.update(func(tx *table.Tx) {
		put(tx, 0, "first")
		put(tx, 0, s.text(tx, 0)+" and second")
	})
	err := s.db.Update(t.Context(), func(tx *table.Tx) error {
		put(tx, 1, "new")
		put(tx, 0, "unread, so it must not exist")
		return nil
	})
	equal(t, "result", []any{errors.Is(err, table.ErrBusy), s.text(s.db, 0), s.text(s.db, 1)}, []any{true, "first and second", ""})
}

func TestPutThatTheSDKResendsAppliesOnce(t *testing.T) {
	s := setup(t)
	s.around = func(input any, do func() (any, error)) (any, error) {
		if _, ok := input.(*dynamodb.PutItemInput); ok {
			_, err := do()
			s.Must(err)
		}
		return do()
	}
	s.update(func(tx *table.Tx) { put(tx, 0, s.text(tx, 0)+"x") })
	equal(t, "text", s.text(s.db, 0), "x")
}

func TestFitsKeepsATransactionWithinItsActionsAndBytes(t *testing.T) {
	for size, want := range map[int]int{10: 100, 350_000: 10} {
		s := setup(t)
		added := 0
		s.update(func(tx *table.Tx) {
			for fits := true; fits; added++ {
				fits, _ = tx.Fits(0, func() error {
					put(tx, added, strings.Repeat("x", size))
					return nil
				})
			}
		})
		equal(t, "added", []any{added - 1, len(s.text(s.db, want-1)), s.text(s.db, want)}, []any{want, size, ""})
	}
}

func TestGetAllKeepsOrderAcrossBatchesAndUnprocessedKeys(t *testing.T) {
	s := setup(t)
	var items []table.Item[memo]
	s.update(func(tx *table.Tx) {
		for n := range 130 {
			if items = append(items, note(n)); n%2 == 0 {
				put(tx, n, fmt.Sprint(n))
			}
		}
	})
	s.around = func(input any, do func() (any, error)) (any, error) {
		batch := input.(*dynamodb.BatchGetItemInput).RequestItems
		all := batch[s.Table.Name].Keys
		batch[s.Table.Name] = types.KeysAndAttributes{Keys: all[:min(40, len(all))]}
		out, err := do()
		if err == nil && len(all) > 40 {
			out.(*dynamodb.BatchGetItemOutput).UnprocessedKeys = map[string]types.KeysAndAttributes{s.Table.Name: {Keys: all[40:]}}
		}
		return out, err
	}
	notes, err := table.GetAll(t.Context(), s.db, append(items, note(2), memos.At(strings.Repeat("x", 3000), "0")))
	s.Must(err)
	for n, got := range notes[:130] {
		equal(t, fmt.Sprint("note ", n), got != nil && got.Text == fmt.Sprint(n), n%2 == 0)
	}
	equal(t, "a repeated key and an absurd one", []any{notes[130].Text, notes[131] == nil}, []any{"2", true})
}

func TestExpiredItemReadsAsMissingAndCanBeReplaced(t *testing.T) {
	s := setup(t)
	item := note(0)
	s.update(func(tx *table.Tx) { item.Put(tx, &memo{Until: tx.Now().Add(time.Hour)}) })
	s.Advance(2 * time.Hour)
	s.update(func(tx *table.Tx) {
		pass, err := item.Get(t.Context(), tx)
		equal(t, "expired", pass == nil && err == nil, true)
		item.Put(tx, &memo{})
	})
}

func TestRangesMergeShardsInBothDirectionsPastPagesOfOneMegabyte(t *testing.T) {
	s := setup(t)
	var ids []string
	for chunk := range 3 {
		s.update(func(tx *table.Tx) {
			for n := range 9 {
				ids = append(ids, fmt.Sprintf("ID%02d", chunk*9+n))
				memos.At(table.Shard("memos#c", ids[len(ids)-1], 4), ids[len(ids)-1]).
					Put(tx, &memo{ID: ids[len(ids)-1], Text: strings.Repeat("x", 200_000)})
			}
		})
	}
	all := table.In(memos, table.Shards("memos#c", 4)...)
	for _, r := range []table.Range[memo]{all, all.Reversed()} {
		var got []string
		for paging := (page.Request{Limit: 10}); ; {
			list, err := r.List(t.Context(), s.db, paging, nil)
			s.Must(err)
			for _, summary := range list.Items {
				got = append(got, summary.ID)
			}
			if paging.Cursor = list.Next; list.Next == "" {
				break
			}
		}
		equal(t, "ids", got, ids)
		slices.Reverse(ids)
	}
	scanned := 0
	s.Must(s.db.Scan(t.Context(), func(r *table.Record) error {
		scanned += strings.Count(r.Type, "memo")
		return nil
	}))
	equal(t, "scanned", scanned, 27)
}

func TestKeysAreFoundByPrefixInAnyScriptAndForeignCursorsAreRefused(t *testing.T) {
	s := setup(t)
	words := &table.Type[string]{Name: "word"}
	s.update(func(tx *table.Tx) {
		for _, text := range []string{"길", "길동", "길𠮷", "김"} {
			words.At("words#c", text).Put(tx, &text)
		}
	})
	found, err := table.In(words, "words#c").Prefixed("길").Collect(t.Context(), s.db)
	s.Must(err)
	equal(t, "found", found, []*string{new("길"), new("길동"), new("길𠮷")})
	_, err = table.In(words, "words#c").Prefixed("길").Page(t.Context(), s.db, "김", 5)
	equal(t, "refused", usererr.Is(err, usererr.KindInvalid), true)
}

func TestDeleteUnchangedSparesAnItemThatWasWrittenAgain(t *testing.T) {
	s := setup(t)
	words := &table.Type[string]{Name: "word"}
	write := func(keys ...string) {
		s.update(func(tx *table.Tx) {
			for _, key := range keys {
				words.At("words#c", key).Overwrite(tx, &key)
			}
		})
	}
	write("a", "b")
	entries, err := table.In(words, "words#c").Fronts(t.Context(), s.db, table.Unlimited)
	s.Must(err)
	write("b")
	for _, entry := range slices.Repeat(entries, 2) {
		s.Must(s.db.DeleteUnchanged(t.Context(), entry.Key, entry.Revision))
	}
	left, err := table.In(words, "words#c").Collect(t.Context(), s.db)
	s.Must(err)
	equal(t, "left", left, []*string{new("b")})
}

func TestIndexesHoldOnlyRowsThatNeedAttention(t *testing.T) {
	s := setup(t)
	now := s.db.Now()
	s.update(func(tx *table.Tx) {
		for name, change := range map[string]func(*outbox.Row){
			"pending":          func(*outbox.Row) {},
			"unawaited":        func(r *outbox.Row) { r.Awaited = false },
			"unawaited, later": func(r *outbox.Row) { r.At(now.Add(time.Hour)).Awaited = false },
			"later":            func(r *outbox.Row) { r.At(now.Add(time.Hour)); r.Event.Scope = "c_other" },
			"auto":             func(r *outbox.Row) { r.State, r.Due = outbox.Dead, now.Add(time.Minute) },
			"person":           func(r *outbox.Row) { r.State, r.Due = outbox.Dead, time.Time{} },
			"done":             func(r *outbox.Row) { r.State, r.Due = outbox.Done, time.Time{} },
		} {
			row := outbox.Kind[outbox.None]{
				Spec: outbox.Spec{Name: "toy", Queue: "toys", Awaited: true},
			}.New(
				outbox.NewEvent(name, "c", "c_p", now),
				outbox.None{},
			)
			change(row)
			outbox.Save(tx, row)
		}
	})
	names := func(r table.Range[outbox.Row]) (names []string) {
		rows, err := r.Collect(t.Context(), s.db)
		s.Must(err)
		for _, row := range rows {
			names = append(names, row.Event.Name)
		}
		return names
	}
	equal(t, "due", names(outbox.Due(now.Add(10*time.Minute))), []string{"unawaited"})
	equal(t, "dead", names(outbox.DeadLetters("c")), []string{"person", "auto"})
	equal(t, "unsent", names(outbox.Unfinished("c", "c_p")[1]), []string{"auto", "pending"})
	equal(t, "unsent and dead", names(outbox.Unfinished("c", "c_other")[0]), nil)
}

// TestMain fails a whole run that did not make every request that the table's source can.
func TestMain(m *testing.M) {
	if m.Run() != 0 || flag.Lookup("test.run").Value.String() != "" {
		return
	}
	possible := map[string]bool{}
	files, _ := filepath.Glob("*.go")
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
		if err != nil {
			panic(err)
		}
		for node := range ast.Preorder(file) {
			if s, ok := node.(*ast.SelectorExpr); ok && (strings.HasSuffix(s.Sel.Name, "Input") ||
				fmt.Sprint(s.X) == "types" && slices.Contains([]string{"Put", "Delete", "Update", "ConditionCheck"}, s.Sel.Name)) {
				possible[s.Sel.Name] = true
			}
		}
	}
	for request := range maps.Keys(possible) {
		if _, made := requests.Load(request); !made {
			panic("no test made a " + request)
		}
	}
}
