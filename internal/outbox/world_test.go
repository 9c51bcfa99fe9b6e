package outbox_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/smithy-go/middleware"

	"jiwon/internal/local/disk"
	"jiwon/internal/local/dynamo"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

const maxTries = 3

// fault says which of a step's calls to the table fail. Its zero value fails none.
type fault struct {
	everyCall bool
	commit    int  // the nth commit, or everyCommit
	applies   bool // the commit happens, and only its reply is lost
}

const everyCommit = -1

func (f fault) hits(commit int) bool {
	return f.everyCall || f.commit == commit || f.commit == everyCommit
}

// stops reports whether the nth commit does not happen.
func (f fault) stops(commit int) bool { return f.hits(commit) && !f.applies }

var errFault = errors.New("the connection broke")

// mishap is what happens while a handler is at work.
type mishap string

const (
	dies      mishap = "the worker dies"
	doubled   mishap = "the message is delivered again"
	overtaken mishap = "the lease ends and the message is delivered again"
)

// stall is how long an overtaken worker stands still.
const stall = 2 * time.Minute

// script is how one delivery goes. It has a fault or a mishap, and never both.
type script struct {
	answer answer
	fault  fault
	mishap mishap
}

type message struct {
	name
	dispatch int
	body     string
	receives int
}

// reply is what the queue learns from a delivery.
type reply struct {
	Again bool
	After time.Duration
}

// world is the real outbox on a real table, with a queue, a clock and an outside of the test's own.
type world struct {
	t       *testing.T
	db      *table.DB
	elapsed atomic.Int64
	queue   []*message
	rings   map[int][]int // by order, the attempts that rang the bell
	objects map[int][]int // by order, the attempts whose object is stored

	mu      sync.Mutex
	fault   fault
	commits int
	changes []dynamo.Change

	rows     map[name]*outbox.Row // as the stream last showed them
	receipts map[string]receipt
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, rings: map[int][]int{}, objects: map[int][]int{}, rows: map[name]*outbox.Row{}, receipts: map[string]receipt{}}
	index := func(name string) dynamo.Index {
		return dynamo.Index{Key: dynamo.Key{Partition: name + "_pk", Sort: name + "_sk"}}
	}
	local, err := dynamo.Open(filepath.Join(t.TempDir(), "table.db"), dynamo.Options{
		Name: "toys", Key: dynamo.Key{Partition: "pk", Sort: "sk"}, Indexes: map[string]dynamo.Index{"due": index("due"), "dead": index("dead")},
		Durability: disk.Unsynced, Clock: w.now,
		Stream: func(changes []dynamo.Change) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.changes = append(w.changes, changes...)
		},
	})
	w.must(err)
	server := httptest.NewServer(local)
	t.Cleanup(func() {
		server.Close()
		w.must(local.Close())
	})
	w.db = table.Open(aws.Config{
		Region: "us-east-1", BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient: server.Client(),
		APIOptions: []func(*middleware.Stack) error{func(stack *middleware.Stack) error {
			return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("faults", w.disturb), middleware.After)
		}},
	}, "toys", w.now)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) now() time.Time {
	return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(w.elapsed.Load()))
}

func (w *world) pass(d time.Duration) { w.elapsed.Add(int64(d)) }

func (w *world) setFault(f fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault, w.commits = f, 0
}

func (w *world) disturb(
	ctx context.Context,
	in middleware.InitializeInput,
	next middleware.InitializeHandler,
) (middleware.InitializeOutput, middleware.Metadata, error) {
	w.mu.Lock()
	f, hit := w.fault, w.fault.everyCall
	switch in.Parameters.(type) {
	case *dynamodb.PutItemInput, *dynamodb.TransactWriteItemsInput:
		w.commits++
		hit = f.hits(w.commits)
	}
	w.mu.Unlock()
	if hit && !f.applies {
		return middleware.InitializeOutput{}, middleware.Metadata{}, errFault
	}
	out, metadata, err := next.HandleInitialize(ctx, in)
	if hit && err == nil {
		err = errFault
	}
	return out, metadata, err
}

// invoke runs a function for up to a minute under a fault.
func (w *world) invoke(f fault, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(telemetry.Into(w.t.Context(), slog.New(slog.DiscardHandler)), time.Minute)
	defer cancel()
	w.setFault(f)
	defer w.setFault(fault{})
	return run(ctx)
}

// Delay implements [outbox.Delayer].
func (r *reply) Delay(_ context.Context, _, _ string, wait time.Duration) error {
	r.After = wait
	return nil
}

func (w *world) deliver(m *message, s script) (r reply) {
	end := sync.OnceValue(func() error {
		switch s.mishap {
		case dies:
			w.setFault(fault{everyCall: true})
		case overtaken:
			w.pass(stall)
			fallthrough
		case doubled:
			w.deliver(m, script{answer: succeeds})
		}
		return s.answer.give(w.now())
	})
	runner := outbox.Runner{DB: w.db, Queues: &r, Handlers: w.handlers(s.answer, end), MaxTries: maxTries, Wait: time.Second}
	err := w.invoke(s.fault, func(ctx context.Context) error { return runner.Handle(ctx, events.SQSMessage{Body: m.body}) })
	r.Again = err != nil
	return r
}

// relay reads the stream. Like the real relay, it queues a message for each write of a pending row.
func (w *world) relay() {
	w.mu.Lock()
	changes := w.changes
	w.changes = nil
	w.mu.Unlock()
	var messages []*message
	for _, change := range changes {
		var image struct{ PK, SK, Type, Doc, State, Round struct{ S, N string } }
		encoded, err := json.Marshal(change.New)
		w.must(errors.Join(err, json.Unmarshal(encoded, &image)))
		if image.Type.S == receipts.Name {
			var r receipt
			w.must(json.Unmarshal([]byte(image.Doc.S), &r))
			w.receipts[image.SK.S] = r
			continue
		}
		row := new(outbox.Row)
		w.must(json.Unmarshal([]byte(image.Doc.S), row))
		n := w.nameOf(row)
		if old := w.rows[n]; old != nil && old.ID != row.ID {
			w.t.Fatalf("%s is enqueued twice", n)
		}
		if w.rows[n] = row; image.State.S == string(outbox.Pending) {
			dispatch, err := strconv.Atoi(image.Round.N)
			w.must(err)
			body, err := json.Marshal(outbox.MessageFor(table.Key{Partition: image.PK.S, Sort: image.SK.S}, dispatch))
			w.must(err)
			messages = append(messages, &message{name: n, dispatch: dispatch, body: string(body)})
		}
	}
	// A sweep commits in no fixed order, and a seed must always give the same run.
	slices.SortStableFunc(messages, func(a, b *message) int { return cmp.Compare(a.String(), b.String()) })
	w.queue = append(w.queue, messages...)
}

func (w *world) nameOf(row *outbox.Row) name {
	args, err := count.Args(row)
	w.must(err)
	return name{row.Kind, args.Number}
}
