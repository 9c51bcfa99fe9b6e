package store_test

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

	"jiwon/internal/applicant"
	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/search"
	"jiwon/internal/store"
)

var referee = flag.String("dynamodb", "", "the URL of another emulator to test against")

// table is a store whose calls a test can see and disturb. No effect runs on it.
type table struct {
	*stacktest.Stack
	db     *store.DB
	around func(input any, do func() (any, error)) (any, error)
}

var requests sync.Map // every kind of request that the tests have made

func setup(t *testing.T) *table {
	s := &table{Stack: stacktest.New(t, func(o *local.Options) { o.DynamoDB = *referee })}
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
	s.db = store.Open(config, s.Table.Name, s.Now)
	return s
}

func (s *table) update(change func(*store.Tx)) {
	s.T.Helper()
	s.Must(s.db.Update(s.T.Context(), func(tx *store.Tx) error {
		change(tx)
		return nil
	}))
}

func (s *table) text(r store.Reader, n int) string {
	s.T.Helper()
	value, err := store.Or(note(n).Get(s.T.Context(), r))
	s.Must(err)
	return value.Text
}

func note(n int) store.Item[applicant.Note] { return store.Note("c", "a", n) }

func put(tx *store.Tx, n int, text string) { note(n).Put(tx, &applicant.Note{Text: text}) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestWriteRunsAgainIfWhatItReadHasChanged(t *testing.T) {
	for name, stage := range map[string]func(*store.Tx){
		"put":                     func(tx *store.Tx) { put(tx, 0, "ours") },
		"delete":                  func(tx *store.Tx) { note(0).Delete(tx) },
		"put in a transaction":    func(tx *store.Tx) { put(tx, 0, "ours"); note(1).Overwrite(tx, &applicant.Note{}) },
		"delete in a transaction": func(tx *store.Tx) { note(0).Delete(tx); note(1).Delete(tx) },
		"hold":                    func(tx *store.Tx) { note(0).Hold(tx); put(tx, 1, "ours") },
	} {
		t.Run(name, func(t *testing.T) {
			s := setup(t)
			var read []string
			s.update(func(tx *store.Tx) {
				if read = append(read, s.text(tx, 0)); len(read) < 3 {
					s.update(func(other *store.Tx) { put(other, 0, s.text(other, 0)+"x") })
				}
				stage(tx)
			})
			equal(t, "what each run read", read, []string{"", "x", "xx"})
		})
	}
}

func TestTransactionSeesItsOwnWritesAndCommitsAllOrNothing(t *testing.T) {
	s := setup(t)
	s.update(func(tx *store.Tx) {
		put(tx, 0, "first")
		put(tx, 0, s.text(tx, 0)+" and second")
	})
	err := s.db.Update(t.Context(), func(tx *store.Tx) error {
		put(tx, 1, "new")
		put(tx, 0, "unread, so it must not exist")
		return nil
	})
	equal(t, "result", []any{errors.Is(err, store.ErrBusy), s.text(s.db, 0), s.text(s.db, 1)}, []any{true, "first and second", ""})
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
	s.update(func(tx *store.Tx) { put(tx, 0, s.text(tx, 0)+"x") })
	equal(t, "text", s.text(s.db, 0), "x")
}

func TestFitsKeepsATransactionWithinItsActionsAndBytes(t *testing.T) {
	for size, want := range map[int]int{10: 100, 350_000: 10} {
		s := setup(t)
		staged := 0
		s.update(func(tx *store.Tx) {
			for fits := true; fits; staged++ {
				fits, _ = tx.Fits(0, func() error {
					put(tx, staged, strings.Repeat("x", size))
					return nil
				})
			}
		})
		equal(t, "staged", []any{staged - 1, len(s.text(s.db, want-1)), s.text(s.db, want)}, []any{want, size, ""})
	}
}

func TestGetAllKeepsOrderAcrossBatchesAndUnprocessedKeys(t *testing.T) {
	s := setup(t)
	var items []store.Item[applicant.Note]
	s.update(func(tx *store.Tx) {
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
	notes, err := store.GetAll(t.Context(), s.db, append(items, note(2), store.Note("c", strings.Repeat("x", 3000), 0)))
	s.Must(err)
	for n, got := range notes[:130] {
		equal(t, fmt.Sprint("note ", n), got != nil && got.Text == fmt.Sprint(n), n%2 == 0)
	}
	equal(t, "a repeated key and an absurd one", []any{notes[130].Text, notes[131] == nil}, []any{"2", true})
}

func TestExpiredItemReadsAsMissingAndCanBeReplaced(t *testing.T) {
	s := setup(t)
	item := store.Session("jw_c_secret")
	s.update(func(tx *store.Tx) { item.Put(tx, &company.Pass{ExpiresAt: tx.Now().Add(time.Hour)}) })
	s.Advance(2 * time.Hour)
	s.update(func(tx *store.Tx) {
		pass, err := item.Get(t.Context(), tx)
		equal(t, "expired", pass == nil && err == nil, true)
		item.Put(tx, &company.Pass{})
	})
}

func TestRangesMergeShardsInBothDirectionsPastPagesOfOneMegabyte(t *testing.T) {
	s := setup(t)
	var ids []string
	for chunk := range 3 {
		s.update(func(tx *store.Tx) {
			for n := range 9 {
				ids = append(ids, fmt.Sprintf("ID%02d", chunk*9+n))
				store.Summary("c_p", ids[len(ids)-1]).Put(tx, &search.Summary{ID: ids[len(ids)-1], Name: strings.Repeat("x", 200_000)})
			}
		})
	}
	for _, r := range []store.Range[search.Summary]{store.Summaries("c_p").Reversed(), store.Summaries("c_p")} {
		var got []string
		for paging := (store.Paging{Limit: 10}); ; {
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
	s.Must(s.db.Scan(t.Context(), func(r *store.Record) error {
		scanned += strings.Count(r.Type, "summary")
		return nil
	}))
	equal(t, "scanned", scanned, 27)
}

func TestTermsAreFoundByPrefixInAnyScriptAndForeignCursorsAreRefused(t *testing.T) {
	s := setup(t)
	term := func(text string) search.Term { return search.Term{Kind: search.Name, Text: text} }
	s.update(func(tx *store.Tx) {
		for _, text := range []string{"길", "길동", "길𠮷", "김"} {
			store.Term("c", term(text), "ID").Put(tx, &search.Pointer{ID: text})
		}
	})
	found, err := store.Terms("c", term("길")).Collect(t.Context(), s.db)
	s.Must(err)
	equal(t, "found", found, []*search.Pointer{{ID: "길"}, {ID: "길동"}, {ID: "길𠮷"}})
	_, err = store.Terms("c", term("길")).Page(t.Context(), s.db, "김", 5)
	equal(t, "refused", refusal.Is(err, refusal.KindInvalid), true)
}

func TestIndexesHoldOnlyRowsThatNeedAttention(t *testing.T) {
	s := setup(t)
	now := s.db.Now()
	s.update(func(tx *store.Tx) {
		for name, change := range map[string]func(*effect.Row){
			"pending": func(*effect.Row) {},
			"later":   func(r *effect.Row) { r.At(now.Add(time.Hour)); r.Event.PostingID = "c_other" },
			"auto":    func(r *effect.Row) { r.State, r.Due = effect.Dead, now.Add(time.Minute) },
			"person":  func(r *effect.Row) { r.State, r.Due = effect.Dead, time.Time{} },
			"done":    func(r *effect.Row) { r.State, r.Due = effect.Done, time.Time{} },
		} {
			row := effect.New(effect.Receipt, effect.NewEvent(name, "c", "c_p", now), nil)
			change(row)
			store.Save(tx, row)
		}
	})
	names := func(r store.Range[effect.Row]) (names []string) {
		rows, err := r.Collect(t.Context(), s.db)
		s.Must(err)
		for _, row := range rows {
			names = append(names, row.Event.Name)
		}
		return names
	}
	equal(t, "due", names(store.Due(now.Add(10*time.Minute))), []string{"auto", "pending"})
	equal(t, "dead", names(store.DeadLetters("c")), []string{"person", "auto"})
	equal(t, "unsent", names(store.Unsent("c_p")[1]), []string{"auto", "pending"})
	equal(t, "unsent and dead", names(store.Unsent("c_other")[0]), nil)
}

// TestMain fails a whole run that did not make every request that the store's source can.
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
