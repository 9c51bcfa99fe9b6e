// Package local runs the whole stack in one process, for `jiwon dev` and the tests: the
// production handlers, with the real SDK, on stand-ins for AWS. The table, the bucket and what
// was sent are on disk, in the packages below this one. Queues and parameters are in memory.
//
// This package is the glue. It sets up what the template describes, turns requests, stream
// records, messages and schedules into Lambda's events, and refuses any call that the
// template's policies do not allow. No function imports it.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/time/rate"

	"jiwon/infra"
	"jiwon/internal/local/account"
	"jiwon/internal/local/datadir"
	"jiwon/internal/local/dynamo"
	"jiwon/internal/local/queues"
	"jiwon/internal/local/template"
	"jiwon/internal/ops/migrate"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Options says how a stack runs.
type Options struct {
	Name       string            // of the stack
	Addr       string            // a loopback address; empty picks a free port
	Prefix     string            // a path to serve under, as the gateway would add
	Parameters map[string]string // of the template
	Template   []byte            // in place of the real one
	Account    account.Settings
	Log        io.Writer // of the functions
	DynamoDB   string    // the URL of another emulator to keep the table in; it has no stream

	// Dir is the folder of the stores, where every write is synced. Without one they are in
	// a temporary folder, unsynced, until the stack closes.
	Dir string
	// StoresOnly opens the table and the bucket as they are, and runs no function.
	StoresOnly bool
	// Migrating is told of each page of the migration at the start. It may be nil.
	Migrating func(items int)

	// For tests. An impatient stack has no schedule, and a message that fails comes again
	// at once, whatever wait was asked for.
	Impatient  bool
	MaxTimeout time.Duration // caps every function's timeout

	Limits       dynamo.Limits // of the table, once the stack has started
	StreamShards int           // one if zero
}

// Stack is a running stack.
type Stack struct {
	*template.Stack
	URL       string     // of the routes and pages
	Endpoint  string     // of the emulated AWS
	FilesURL  string     // of the bucket, for browsers: it serves only signed links and forms
	AWS       aws.Config // an operator's: it may do anything, and meets no fault
	DB        *table.DB
	Files     *blob.Bucket
	Account   *account.Account
	Migration migrate.Result // at its start

	options   Options
	log       *slog.Logger
	ctx       context.Context // ends with the stack
	stop      context.CancelFunc
	running   sync.WaitGroup
	front     *http.Server // of URL
	back      *http.Server // of Endpoint
	files     *http.Server // of FilesURL
	stores    *datadir.Stores
	scratch   string // the temporary folder, if there is one
	queues    queues.Service
	functions map[string]*function
	streams   []*stream
	alimTalk  alimTalk
	requests  *rate.Limiter
	busy      atomic.Int64 // wake-ups, records and invocations that are under way
	invoked   atomic.Int64 // invocations alone
	skew      atomic.Int64
	hooks     atomic.Pointer[Hooks]
	faults    atomic.Pointer[[]Fault]
}

const secretKey = "local"

// Config returns the settings of a client that reaches only an endpoint, with dummy credentials.
func Config(endpoint string) aws.Config {
	return aws.Config{
		Region: template.Region, BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider("local", secretKey, ""),
	}
}

// Start sets the stack up, or finds it set up, and serves it until [Stack.Close].
func Start(ctx context.Context, options Options) (_ *Stack, err error) {
	options.Log, options.StreamShards = cmp.Or(options.Log, io.Discard), cmp.Or(options.StreamShards, 1)
	s := &Stack{options: options, log: telemetry.NewLogger(options.Log, options.Name)}
	s.ctx, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	s.SetHooks(Hooks{})
	s.faults.Store(&[]Fault{})
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()

	front, back := http.NewServeMux(), &endpoint{stack: s}
	// A request that comes early waits until the stack is whole.
	ready := make(chan struct{})
	s.front, s.back = s.server(ready, front), s.server(ready, back.handler())
	s.files = s.server(ready, loopbackOnly(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.stores.Bucket.ServeSigned(w, r, secretKey)
	})))
	if s.URL, err = s.listen(cmp.Or(options.Addr, "127.0.0.1:0"), s.front); err != nil {
		return nil, err
	}
	if s.Endpoint, err = s.listen("127.0.0.1:0", s.back); err != nil {
		return nil, err
	}
	if s.FilesURL, err = s.listen("127.0.0.1:0", s.files); err != nil {
		return nil, err
	}
	s.URL += options.Prefix
	parameters := map[string]string{
		"SenderAddress": "jiwon@example.com", "BaseUrl": s.URL, "MailRate": "0",
		"ReplyDomain": "replies.example.com", "ReplyRuleSet": "local",
		"AlimTalkChannel": "local-channel", "AlimTalkTemplate": "local-receipt", "AlimTalkFrom": "0200000000",
	}
	maps.Copy(parameters, options.Parameters)
	if options.Template == nil {
		options.Template = infra.Template
	}
	if s.Stack, err = template.Read(options.Template, options.Name, parameters); err != nil {
		return nil, err
	}
	if s.requests, err = throttle(options.Parameters); err != nil {
		return nil, fmt.Errorf("read the gateway's limits: %w", err)
	}
	if err := s.openStores(); err != nil {
		return nil, fmt.Errorf("open the stores: %w", err)
	}
	s.AWS = Config(s.Endpoint)
	s.AWS.HTTPClient = &http.Client{Transport: back}
	s.DB, s.Files = table.Open(s.AWS, s.Table.Name, s.Now), blob.Open(s.AWS, s.Bucket)
	if err := s.provision(ctx); err != nil {
		return nil, fmt.Errorf("set up the emulator: %w", err)
	}
	if options.StoresOnly {
		close(ready)
		return s, nil
	}
	if s.Migration, err = (migrate.Migration{DB: s.DB, Progress: options.Migrating}).Run(ctx); err != nil {
		return nil, err
	}
	if err := s.deploy(front); err != nil {
		return nil, err
	}
	s.mountDev(front)
	close(ready)
	if err := s.reportOutstanding(); err != nil {
		return nil, err
	}
	s.SetLimits(options.Limits)
	return s, nil
}

// SetLimits makes the table conflict, lag and throttle from now on.
func (s *Stack) SetLimits(limits dynamo.Limits) { s.stores.Table.SetLimits(limits) }

func (s *Stack) server(ready <-chan struct{}, handler http.Handler) *http.Server {
	return &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-ready:
			handler.ServeHTTP(w, r)
		case <-s.ctx.Done():
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})}
}

func (s *Stack) listen(addr string, server *http.Server) (string, error) {
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return "", fmt.Errorf("read the address: %w", err)
	}
	if !resolved.IP.IsLoopback() {
		return "", fmt.Errorf("%s is not a loopback address, and the local stack's inbox and faults need no key", addr)
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return "", err
	}
	s.running.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.complain("serve", err)
		}
	})
	return "http://" + listener.Addr().String(), nil
}

// complain logs a failure of the glue itself, unless the stack is closing.
func (s *Stack) complain(doing string, err error) {
	if err != nil && s.ctx.Err() == nil {
		s.log.Error(Complaint, "doing", doing, "error", err)
	}
}

// Complaint is the log message of anything that is wrong with the stack itself, such as a
// call that its policy does not allow.
const Complaint = "local stack"

// Close takes no more requests, gives running work a moment to end, and stops. It may be called again.
func (s *Stack) Close() error {
	err := s.front.Close()
	for deadline := time.Now().Add(2 * time.Second); !s.options.Impatient && s.busy.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	s.stop()
	err = errors.Join(err, s.back.Close(), s.files.Close())
	s.running.Wait()
	return errors.Join(err, s.closeStores())
}

// Now is the functions' clock.
func (s *Stack) Now() time.Time { return time.Now().Add(time.Duration(s.skew.Load())) }

// Advance moves the functions' clock on.
func (s *Stack) Advance(d time.Duration) { s.skew.Add(int64(d)) }

// Idle reports whether no record, message or invocation is under way, and the indexes have caught up.
func (s *Stack) Idle() bool { return s.busy.Load() == 0 && !s.stores.Table.IndexesLag() }
