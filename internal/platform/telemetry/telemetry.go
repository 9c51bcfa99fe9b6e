// Package telemetry writes JSON logs, and metrics in CloudWatch's embedded format.
// Only ids, counts and our own wording go in: never personal data.
package telemetry

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"runtime/debug"
	"time"
)

// Metric is something that is measured. The template's alarms and dashboard name these.
type Metric struct{ Name, Unit string }

// The metrics, all in the namespace "Jiwon" with the dimension "Stack".
var (
	Applicants      = Metric{"Applicants", "Count"}
	ServerErrors    = Metric{"ServerErrors", "Count"}
	EffectsDone     = Metric{"EffectsDone", "Count"}
	FailedAttempts  = Metric{"FailedAttempts", "Count"}
	DeadLetters     = Metric{"DeadLetters", "Count"}
	UnreadableItems = Metric{"UnreadableItems", "Count"}
	OldestEffect    = Metric{"OldestEffectAge", "Seconds"}
	CatalogLag      = Metric{"CatalogLag", "Seconds"}
)

// NewLogger returns a logger of one JSON object per line.
func NewLogger(w io.Writer, stack string) *slog.Logger {
	return slog.New(slog.NewJSONHandler(w, nil)).With("Stack", stack)
}

type loggerKey struct{}

// Into returns a context that logs to the logger.
func Into(ctx context.Context, log *slog.Logger) context.Context {
	return context.WithValue(ctx, loggerKey{}, log)
}

// With returns a context whose every line carries the attributes.
func With(ctx context.Context, args ...any) context.Context { return Into(ctx, Log(ctx).With(args...)) }

func Log(ctx context.Context) *slog.Logger {
	if log, ok := ctx.Value(loggerKey{}).(*slog.Logger); ok {
		return log
	}
	return slog.Default()
}

func (m Metric) Emit(ctx context.Context, value int) {
	Log(ctx).Info("metric", m.Name, value, "_aws", map[string]any{
		"Timestamp": time.Now().UnixMilli(),
		"CloudWatchMetrics": []any{map[string]any{
			"Namespace": "Jiwon", "Dimensions": [][]string{{"Stack"}}, "Metrics": []Metric{m},
		}},
	})
}

// Safely runs work and turns a panic into an error with its stack. A panic's own value
// may quote anything, so only a runtime error's text is kept.
func Safely(work func() error) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case runtime.Error:
			err = fmt.Errorf("panic: %w\n%s", value, debug.Stack())
		default:
			err = fmt.Errorf("panic of type %T\n%s", value, debug.Stack())
		}
	}()
	return work()
}
