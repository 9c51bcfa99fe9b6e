// Package app builds each function's handler from its settings. Each function has a package
// below this one, so that it links only what it uses.
package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"runtime/debug"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/caarlos0/env/v11"

	"jiwon/internal/hiring"
	"jiwon/internal/ops/migrate/format"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/guard"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
)

// Env is everything that a function takes from outside. [Main] supplies it on Lambda, and package local in development.
type Env struct {
	Variables map[string]string
	AWS       aws.Config
	Clock     func() time.Time
	Log       io.Writer
	Transport http.RoundTripper // to AlimTalk; nil is the default
	Guard     guard.Guard       // no variable sets this, so a deployed stack can never call loopback
}

// Settings is the variables that every function gets.
type Settings struct {
	Stack             string  `env:"STACK,notEmpty"`
	Table             string  `env:"TABLE,notEmpty"`
	Bucket            string  `env:"BUCKET,notEmpty"`
	BaseURL           url.URL `env:"BASE_URL"`
	AlimTalk          bool    `env:"ALIMTALK"`
	NoticeAlimTalk    string  `env:"ALIMTALK_NOTICE_TEMPLATE"`
	InterviewAlimTalk string  `env:"ALIMTALK_INTERVIEW_TEMPLATE"`
	Attempts          int     `env:"ATTEMPTS,notEmpty"`
	MemoryMB          int     `env:"AWS_LAMBDA_FUNCTION_MEMORY_SIZE,notEmpty"`
}

// Function is what a [Builder] is given.
type Function struct {
	Env
	Settings
	DB *table.DB
	// Migrated says whether the stored data is in this release's format yet.
	Migrated *format.Gate
}

// Builder returns a function's handler, in any form that Lambda accepts.
type Builder func(Function) (any, error)

// Parse fills a struct from the environment variables.
func (e Env) Parse(settings any) error {
	return env.ParseWithOptions(settings, env.Options{Environment: e.Variables})
}

func (f Function) Hiring() *hiring.Env {
	env := Hiring(f.DB, blob.Open(f.AWS, f.Bucket))
	env.Guard = f.Guard
	env.AlimTalk = hiring.AlimTalkTemplates{Receipts: f.AlimTalk, Notices: f.NoticeAlimTalk != "", Interviews: f.InterviewAlimTalk != ""}
	return env
}

// maxBackOff replaces the SDK's 20 s between tries. A table update makes up to ten calls of three tries each, so
// throttling becomes a 503 within seconds, before API Gateway gives up at 29 s.
const maxBackOff = 200 * time.Millisecond

// OnRequestPath shortens the waits between AWS retries, for a function that answers HTTP requests.
func (f Function) OnRequestPath() Function {
	if f.AWS.Retryer == nil {
		f.AWS.Retryer = func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.MaxBackoff, o.Backoff = maxBackOff, retry.NewExponentialJitterBackoff(maxBackOff)
			})
		}
	}
	f.DB = table.Open(f.AWS, f.Table, f.Clock)
	return f
}

// Build returns a handler whose every log line names the request.
func Build(e Env, build Builder) (lambda.Handler, error) {
	f := Function{Env: e}
	if err := e.Parse(&f.Settings); err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	f.DB = table.Open(e.AWS, f.Table, e.Clock)
	f.Migrated = &format.Gate{DB: f.DB}
	if err := f.checkFormat(); err != nil {
		return nil, err
	}
	handle, err := build(f)
	if err != nil {
		return nil, err
	}
	logger := telemetry.NewLogger(e.Log, f.Stack)
	return handlerFunc(func(ctx context.Context, payload []byte) ([]byte, error) {
		ctx = telemetry.With(telemetry.Into(ctx, logger), "request_id", RequestID(ctx))
		// A handler reuses the buffer of a reply that it has returned. Lambda makes one call at a
		// time, but the local stack's would get each other's replies, so each has its own handler.
		return lambda.NewHandler(handle).Invoke(ctx, payload)
	}), nil
}

// checkFormat refuses to start on data that a later release has written. If the table does not answer, the function
// starts anyway: code that depends on the format checks again.
func (f Function) checkFormat() error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if _, err := f.Migrated.Open(ctx); errors.Is(err, format.ErrLater) {
		return err
	} else if err != nil {
		telemetry.NewLogger(f.Log, f.Stack).Warn("the format of the stored data was not read", "error", err)
	}
	return nil
}

// RequestID returns the id of the running Lambda invocation.
func RequestID(ctx context.Context) string {
	if invocation, ok := lambdacontext.FromContext(ctx); ok {
		return invocation.AwsRequestID
	}
	return ""
}

type handlerFunc func(context.Context, []byte) ([]byte, error)

func (h handlerFunc) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	return h(ctx, payload)
}

// Main runs a function on Lambda.
func Main(build Builder) {
	// Lambda passes the AWS settings in variables. The SDK's default loader would link three more clients, for credential
	// sources that Lambda never has.
	given, err := config.NewEnvConfig()
	if err != nil {
		log.Fatal(err)
	}
	awsConfig := aws.Config{
		Region:        given.Region,
		Credentials:   credentials.StaticCredentialsProvider{Value: given.Credentials},
		ConfigSources: []any{given},
	}
	if given.BaseEndpoint != "" {
		awsConfig.BaseEndpoint = &given.BaseEndpoint
	}
	// Without a limit the heap grows to twice what is in use, which a full cache leaves no room for.
	if lambdacontext.MemoryLimitInMB > 0 {
		debug.SetMemoryLimit(int64(lambdacontext.MemoryLimitInMB) << 20 * 9 / 10)
	}
	handler, err := Build(Env{Variables: env.ToMap(os.Environ()), AWS: awsConfig, Clock: time.Now, Log: os.Stdout}, build)
	if err != nil {
		log.Fatal(err)
	}
	lambda.Start(handler)
}
