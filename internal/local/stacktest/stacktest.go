// Package stacktest is the one way that tests start a stack and talk to it.
package stacktest

import (
	"bytes"
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"jiwon/internal/front/client"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/local"
	"jiwon/internal/local/dynamo"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
)

// Admin is the address of each company's first member.
const Admin = "admin@example.com"

// patience is how long a test waits for a condition before it fails.
const patience = 3 * time.Minute

// Stack is a stack of a test's own, with one company in it.
type Stack struct {
	*local.Stack
	Company
	logs *lockedBuffer
}

// Company is one company in a stack. Its methods fail the test on any surprise.
type Company struct {
	T      testing.TB
	ID     string
	Link   string // a sign-in link's token for its admin
	Client client.Client
}

// New starts an impatient stack. When the test ends, it fails if the stack has complained,
// as it does of any call that the template does not allow.
func New(t testing.TB, adjust ...func(*local.Options)) *Stack {
	t.Helper()
	if _, measures := t.(*testing.B); !measures {
		debug.SetGCPercent(300) // by default the collector takes a quarter of a test's time
	}
	s := &Stack{logs: &lockedBuffer{}}
	options := local.Options{Name: "t" + ident.Short(), Log: s.logs, Impatient: true}
	for _, change := range adjust {
		change(&options)
	}
	var err error
	if s.Stack, err = local.Start(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	running := s
	t.Cleanup(func() {
		running.finish()
		running = nil // a test keeps its subtests' cleanups, which would keep a thousand stacks
	})
	s.T = t
	s.Company = s.NewCompany("한빛소프트")
	return s
}

func (s *Stack) finish() {
	if err := s.Close(); err != nil {
		s.T.Error(err)
	}
	shown := 0
	for line := range strings.Lines(s.Logs()) {
		if strings.Contains(line, `"msg":"`+local.Complaint+`"`) && shown < 5 {
			s.T.Error(line)
			shown++
		} else if s.T.Failed() && strings.Contains(line, `"level":"ERROR"`) && shown < 10 {
			s.T.Log(line)
			shown++
		}
	}
}

// Set gives the template parameters, as names and values in turn.
func Set(parameters ...string) func(*local.Options) {
	return func(o *local.Options) {
		o.Parameters = map[string]string{}
		for pair := range slices.Chunk(parameters, 2) {
			o.Parameters[pair[0]] = pair[1]
		}
	}
}

// AsHardAsAWS makes transactions conflict and indexes lag, holds the table to AWS's rates, and gives the stream four shards.
func AsHardAsAWS(o *local.Options) { o.Limits, o.StreamShards = AWSLimits, 4 }

// AWSLimits has a latency and a lag long enough to be met, and short enough for a test.
var AWSLimits = dynamo.Limits{
	Latency: 2 * time.Millisecond, IndexLag: 10 * time.Millisecond, Key: dynamo.AWSKeyRates, Table: dynamo.AWSTableRates,
}

// NewCompany adds a company.
func (s *Stack) NewCompany(name string) Company {
	s.T.Helper()
	founded, err := team.Found(s.T.Context(), s.DB, name, Admin)
	s.Must(err)
	return Company{s.T, founded.Company.ID, string(founded.Link), client.Client{URL: s.URL, Key: string(founded.Key)}}
}

// Logs returns all that the functions have logged.
func (s *Stack) Logs() string { return s.logs.String() }

// Eventually waits for a condition.
func (s *Stack) Eventually(what string, holds func() bool) {
	s.T.Helper()
	for deadline, wait := time.Now().Add(patience), time.Millisecond; !holds(); wait = min(2*wait, 20*time.Millisecond) {
		if time.Now().After(deadline) {
			s.T.Fatalf("still waiting for %s", what)
		}
		time.Sleep(wait)
	}
}

// Settle waits until all that can happen without a sweep has happened.
func (s *Stack) Settle() {
	s.T.Helper()
	s.Eventually("the stack to be idle", s.Idle)
}

// Pass lets time pass, runs the scheduled sweep, and settles.
func (s *Stack) Pass(d time.Duration) {
	s.T.Helper()
	s.Settle()
	s.Advance(d)
	s.Must(s.Sweep(s.T.Context(), outbox.Scheduled))
	s.Settle()
}

// Break sets the active faults.
func (s *Stack) Break(faults ...local.Fault) {
	s.T.Helper()
	s.Must(s.SetFaults(faults...))
}

// Intercept puts a hook on the calls that are chosen. nil removes it.
func (s *Stack) Intercept(chosen func(*local.Call) bool, hook func(ctx context.Context, call *local.Call, do func() error) error) {
	s.SetHooks(local.Hooks{Call: func(ctx context.Context, call *local.Call, do func() error) error {
		if chosen == nil || !chosen(call) {
			return do()
		}
		return hook(ctx, call, do)
	}})
}

// Record keeps every call from now on, and returns a function that lists them.
func (s *Stack) Record() func() []*local.Call {
	var mu sync.Mutex
	var calls []*local.Call
	s.SetHooks(local.Hooks{Call: func(_ context.Context, call *local.Call, do func() error) error {
		err := do()
		mu.Lock()
		defer mu.Unlock()
		calls = append(calls, call)
		return err
	}})
	return func() []*local.Call {
		mu.Lock()
		defer mu.Unlock()
		return append([]*local.Call{}, calls...)
	}
}

// Sent settles, and returns what went out on a channel.
func (s *Stack) Sent(channel string) (sent []local.Sent) {
	s.T.Helper()
	s.Settle()
	inbox, err := s.Inbox(s.T.Context())
	s.Must(err)
	for _, m := range inbox {
		if m.Channel == channel {
			sent = append(sent, m)
		}
	}
	return sent
}

// MailsTo settles, and returns the mails by recipient.
func (s *Stack) MailsTo() map[string][]local.Sent {
	s.T.Helper()
	mails := map[string][]local.Sent{}
	for _, m := range s.Sent("mail") {
		mails[m.To] = append(mails[m.To], m)
	}
	return mails
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
