package stacktest

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/local"
	"jiwon/internal/ops/audit"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Items returns the whole table, as it is stored.
func (s *Stack) Items() []local.Item {
	s.T.Helper()
	items, err := s.TableItems()
	s.Must(err)
	return items
}

// Values decodes the items of one type.
func Values[T any](s *Stack, items []local.Item, itemType string) (values []*T) {
	s.T.Helper()
	for _, item := range items {
		if item.Text("type") == itemType {
			values = append(values, new(T))
			s.Must(json.Unmarshal([]byte(item.Text("doc")), values[len(values)-1]))
		}
	}
	return values
}

// Rows settles, and returns every effect of a kind.
func (s *Stack) Rows(kind outbox.KindName) []*outbox.Row {
	s.T.Helper()
	s.Settle()
	return slices.DeleteFunc(Values[outbox.Row](s, s.Items(), "effect"), func(row *outbox.Row) bool { return row.Kind != kind })
}

// Row settles, and returns the one effect of a kind.
func (s *Stack) Row(kind outbox.KindName) *outbox.Row {
	s.T.Helper()
	rows := s.Rows(kind)
	if len(rows) != 1 {
		s.T.Fatalf("there are %d %s effects, want 1", len(rows), kind)
	}
	return rows[0]
}

// Change writes to the table behind the functions' backs.
func (s *Stack) Change(change func(*table.Tx)) {
	s.T.Helper()
	s.Must(s.DB.Update(s.T.Context(), func(tx *table.Tx) error {
		change(tx)
		return nil
	}))
}

// Objects returns the keys in a folder of the bucket.
func (s *Stack) Objects(folder string) []string {
	s.T.Helper()
	keys, err := s.Files.List(s.T.Context(), folder)
	s.Must(err)
	return keys
}

// Stored returns the key of every object but the search snapshot's.
func (s *Stack) Stored() []string {
	s.T.Helper()
	return slices.DeleteFunc(s.Objects(""), func(key string) bool { return strings.HasPrefix(key, snapshot.Folder) })
}

// Object returns what an object holds, unzipped if it is gzip.
func (s *Stack) Object(key string) []byte {
	s.T.Helper()
	data, err := s.Files.Get(s.T.Context(), key)
	s.Must(err)
	if !strings.HasSuffix(key, ".gz") {
		return data
	}
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	s.Must(err)
	data, err = io.ReadAll(zipped)
	s.Must(err)
	return data
}

// Traces settles, and returns those of the texts that the table, the logs or an object still hold.
func (s *Stack) Traces(texts ...string) []string {
	s.T.Helper()
	s.Settle()
	return s.TracesNow(texts...)
}

// TracesNow is [Stack.Traces] while a call is held.
func (s *Stack) TracesNow(texts ...string) []string {
	s.T.Helper()
	var all strings.Builder
	all.WriteString(s.Logs())
	for _, key := range s.Objects("") {
		all.WriteString(key + "\n")
		all.Write(s.Object(key))
	}
	for _, item := range s.Items() {
		for name := range item {
			all.WriteString(item.Text(name) + "\n")
		}
	}
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(all.String(), text) })
}

// Violations runs the audit.
func (s *Stack) Violations() []audit.Violation {
	s.T.Helper()
	violations, err := audit.Audit{DB: s.DB, Bucket: s.Files}.Run(s.T.Context())
	s.Must(err)
	return violations
}

// AuditIsClean settles, and fails the test on any violation.
func (s *Stack) AuditIsClean() {
	s.T.Helper()
	s.Settle()
	for _, v := range s.Violations() {
		s.T.Errorf("audit: %s %s: %s", v.Kind, v.Subject, v.Detail)
	}
}

// Op chooses the calls of one operation.
func Op(operation string) func(*local.Call) bool {
	return func(call *local.Call) bool { return call.Operation == operation }
}

// Puts chooses the calls that write an effect of a kind in a state.
func Puts(kind outbox.KindName, state outbox.State) func(*local.Call) bool {
	return func(call *local.Call) bool {
		return slices.ContainsFunc(local.Actions(call.Input), func(a local.Action) bool {
			return a.Item.Text("state") == string(state) && strings.Contains(a.Item.Text("doc"), `"kind":"`+string(kind)+`"`)
		})
	}
}

// First chooses only the first n of the calls that are chosen.
func First(n int64, chosen func(*local.Call) bool) func(*local.Call) bool {
	var seen atomic.Int64
	return func(call *local.Call) bool { return chosen(call) && seen.Add(1) <= n }
}

// Fail makes the chosen calls fail without being made.
func (s *Stack) Fail(chosen func(*local.Call) bool, err error) {
	s.Intercept(chosen, func(context.Context, *local.Call, func() error) error { return err })
}

// Hold stops the first chosen call before it is made, until release is called. arrived waits
// for that call.
func (s *Stack) Hold(chosen func(*local.Call) bool) (arrived, release func()) {
	var held atomic.Bool
	gate := make(chan struct{})
	s.Intercept(First(1, chosen), func(_ context.Context, _ *local.Call, do func() error) error {
		held.Store(true)
		<-gate
		return do()
	})
	release = sync.OnceFunc(func() { close(gate) })
	s.T.Cleanup(release)
	return func() { s.Eventually("the call to hold", held.Load) }, release
}

// Stall is [Stack.Hold] for every chosen call. stalled says how many wait.
func (s *Stack) Stall(chosen func(*local.Call) bool) (stalled *atomic.Int64, release func()) {
	stalled, gate := &atomic.Int64{}, make(chan struct{})
	s.Intercept(chosen, func(_ context.Context, _ *local.Call, do func() error) error {
		stalled.Add(1)
		<-gate
		return do()
	})
	release = sync.OnceFunc(func() { close(gate) })
	s.T.Cleanup(release)
	return stalled, release
}

// Mend removes every hook and fault.
func (s *Stack) Mend() {
	s.SetHooks(local.Hooks{})
	s.Break()
}

// Plant writes applicants and their meta straight into the table, with none of their effects, and
// returns their ids. It is for the sizes that intake would take minutes over.
func (s *Stack) Plant(postingID string, first, count int, adjust func(n int, a *application.Applicant)) (ids []string) {
	s.T.Helper()
	const perTransaction = 33
	p, err := posting.Item(postingID).Get(s.T.Context(), s.DB)
	s.Must(err)
	for from := first; from < first+count; from += perTransaction {
		s.Change(func(tx *table.Tx) {
			for n := from; n < min(from+perTransaction, first+count); n++ {
				details := application.Details{
					Name: Person(n)["name"].(string), Email: Email(n), Phone: fmt.Sprintf("+8210%04d%04d", 2000+n/10000, n%10000),
				}
				a := application.New(postingID, details, application.Imported, tx.Now())
				if adjust != nil {
					adjust(n, a)
				}
				ids = append(ids, a.ID)
				application.Item(hiring.CompanyOf(postingID), a.ID).Put(tx, a)
				search.Put(tx, search.Summarize(a, p))
			}
		})
	}
	return ids
}

// Waiting returns how many of the company's changes are not indexed yet.
func (s *Stack) Waiting() int {
	s.T.Helper()
	pendingChanges, err := search.PendingChanges(s.ID, "").Fronts(s.T.Context(), s.DB, table.Unlimited)
	s.Must(err)
	return len(pendingChanges)
}
