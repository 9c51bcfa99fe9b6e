package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"jiwon/internal/app"
	"jiwon/internal/app/applicants"
	"jiwon/internal/app/bookkeeping"
	"jiwon/internal/app/catalog"
	"jiwon/internal/app/combined"
	"jiwon/internal/app/image"
	"jiwon/internal/app/importer"
	"jiwon/internal/app/notify"
	appredrive "jiwon/internal/app/redrive"
	"jiwon/internal/app/register"
	"jiwon/internal/app/relay"
	"jiwon/internal/app/staff"
	"jiwon/internal/formats/document"
	"jiwon/internal/local/template"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/telemetry"
)

// builders is what each function's main runs, by its logical id.
var builders = map[string]app.Builder{
	"Register": register.Build, "Applicants": applicants.Build, "Staff": staff.Build, "Relay": relay.Build, "Notify": notify.Build,
	"Bookkeeping": bookkeeping.Build, "Image": image.Build, "Importer": importer.Build, "Combined": combined.Build,
	"Catalog": catalog.Build, "Redrive": appredrive.Build,
}

type function struct {
	template.Function
	handler lambda.Handler
	runs    atomic.Int64
}

// keepPDFEngine spares each start the seconds that compiling the PDF reader takes, where the user has a cache folder.
var keepPDFEngine = sync.OnceFunc(func() {
	if dir, err := os.UserCacheDir(); err == nil {
		document.CacheIn(filepath.Join(dir, "jiwon", "wazero"))
	}
})

// deploy builds every function and connects it to its triggers.
func (s *Stack) deploy(front *http.ServeMux) error {
	s.functions = map[string]*function{}
	keepPDFEngine()
	var loops []func()
	for id, described := range s.Functions {
		if err := s.Replace(id, builders[id]); err != nil {
			return fmt.Errorf("build %s: %w", id, err)
		}
		for _, event := range described.Events {
			if !event.Properties.On() {
				continue
			}
			switch trigger := event.Properties; event.Type {
			case "Api":
				s.route(front, id, trigger)
			case "SQS":
				loops = append(loops, newPoller(s, id, trigger).run)
			case "DynamoDB":
				for shard := range s.options.StreamShards {
					reader := &stream{stack: s, function: id, trigger: trigger, shard: shard, signal: make(chan struct{}, 1)}
					s.streams, loops = append(s.streams, reader), append(loops, reader.run)
				}
			case "Schedule":
				loops = append(loops, func() { s.schedule(id, trigger.Schedule) })
			}
		}
	}
	if !s.options.Impatient {
		loops = append(loops, s.expire)
	}
	for _, loop := range loops {
		s.running.Go(loop)
	}
	return nil
}

// Replace gives a function another handler, under the same policy. Call it before any work.
func (s *Stack) Replace(id string, build app.Builder) error {
	config := s.AWS.Copy()
	config.BaseEndpoint = &s.FilesURL // only a signed link shows it: calls take the transport
	config.APIOptions = []func(*middleware.Stack) error{s.middleware(id)}
	config.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	variables := maps.Clone(s.Functions[id].Environment.Variables)
	if s.options.Impatient {
		delete(variables, "INDEX_PAUSE")
	}
	handler, err := app.Build(app.Env{
		Variables: variables, AWS: config, Clock: s.Now, Log: s.options.Log,
		Transport: alimTalkTransport{s, id}, Guard: guard.Guard{Loopback: true},
	}, build)
	s.functions[id] = &function{Function: s.Functions[id], handler: handler}
	return err
}

func (s *Stack) schedule(id, expression string) {
	var minutes int
	if _, err := fmt.Sscanf(expression, "rate(%d minute", &minutes); err != nil || s.options.Impatient {
		s.complain("read a schedule", err)
		return
	}
	for ticks := time.Tick(time.Duration(minutes) * time.Minute); ; {
		select {
		case <-ticks:
			s.complain("run a schedule", s.Invoke(s.ctx, id, map[string]string{"source": "aws.events"}, nil))
		case <-s.ctx.Done():
			return
		}
	}
}

// Sweep runs the scheduled functions now.
func (s *Stack) Sweep(ctx context.Context, mode outbox.Mode) error {
	index := func() error { return s.Invoke(ctx, "Catalog", catalog.Event{}, nil) }
	redrive := func() error { return s.Invoke(ctx, "Redrive", appredrive.Event{Mode: mode}, nil) }
	if mode == outbox.Restart { // a start does not wait for it
		s.busy.Add(1)
		s.running.Go(func() {
			s.complain("index at the start", index())
			s.busy.Add(-1)
		})
		return redrive()
	}
	// An indexing run that fails is in the log and stops no sweep, as on AWS.
	if err := index(); err != nil {
		s.log.Error("the indexing sweep failed", "error", err)
	}
	return redrive()
}

// ErrDied from a hook ends the invocation there: it makes no further call, and no reply.
var ErrDied = errors.New("the function died")

// Throttled is the log message of an invocation that the account's concurrency had no room for.
const Throttled = "an invocation was throttled"

var errThrottled = errors.New(Throttled)

type invocation struct{ dead atomic.Bool }

type invocationKey struct{}

// Invocations is how often a function has run.
func (s *Stack) Invocations(id string) int { return int(s.functions[id].runs.Load()) }

// Invoke calls a function as Lambda would, with JSON and a deadline. reply may be nil.
func (s *Stack) Invoke(ctx context.Context, id string, event, reply any) error {
	s.busy.Add(1)
	defer s.busy.Add(-1)
	defer s.invoked.Add(-1)
	if running, limit := s.invoked.Add(1), s.options.Account.Concurrency; limit > 0 && running > int64(limit) {
		s.log.Warn(Throttled, "function", id)
		return errThrottled
	}
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	f, current := s.functions[id], &invocation{}
	f.runs.Add(1)
	timeout := time.Duration(f.Timeout) * time.Second
	if s.options.MaxTimeout > 0 {
		timeout = min(timeout, s.options.MaxTimeout)
	}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, invocationKey{}, current), timeout)
	defer cancel()
	defer current.dead.Store(true) // a function is frozen once it returns
	err = telemetry.Safely(func() (err error) {
		payload, err = f.handler.Invoke(lambdacontext.NewContext(ctx, &lambdacontext.LambdaContext{AwsRequestID: ident.Short()}), payload)
		return err
	})
	switch {
	case current.dead.Load():
		return ErrDied
	case err != nil || ctx.Err() != nil || reply == nil:
		return errors.Join(err, ctx.Err())
	case len(payload) > maxPayload:
		err = fmt.Errorf("the reply of %s has %d bytes, and Lambda passes at most %d", id, len(payload), maxPayload)
		s.complain("pass a reply", err)
		return err
	}
	return json.Unmarshal(payload, reply)
}
