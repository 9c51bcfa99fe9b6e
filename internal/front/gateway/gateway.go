// Package gateway puts an http.Handler behind API Gateway, and is the one place that turns
// an error into a status.
package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/smithy-go"
	"github.com/awslabs/aws-lambda-go-api-proxy/httpadapter"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

// replyTime is kept back from the invocation, to answer a request whose work ran out of time.
const replyTime = 500 * time.Millisecond

// Handler is a Lambda handler of REST API events.
type Handler func(context.Context, events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error)

type baseKey struct{}

// Base returns the address under which the stack is served, without a final slash. Every
// link, redirect and cookie path starts from it, since the gateway adds a path prefix.
func Base(ctx context.Context) *url.URL {
	base, _ := ctx.Value(baseKey{}).(url.URL)
	return &base
}

// Serve adapts the mux. configured is the base URL, or empty to take each request's own.
// Each of first runs before every request.
func Serve(mux *http.ServeMux, configured url.URL, first ...func(context.Context)) Handler {
	configured.Path = strings.TrimSuffix(configured.Path, "/")
	adapter := httpadapter.New(logged(mux))
	return func(ctx context.Context, event events.APIGatewayProxyRequest) (events.APIGatewayProxyResponse, error) {
		request, base := event.RequestContext, configured
		if base.Host == "" || strings.Contains(request.DomainName, ".execute-api.") {
			base = url.URL{Scheme: "https", Host: request.DomainName, Path: "/" + request.Stage}
		} else if rest, mapped := strings.CutPrefix(event.Path, base.Path+"/"); mapped {
			event.Path = "/" + rest // a custom domain's base path arrives as part of the path
		}
		if _, err := url.ParseRequestURI(event.Path); err != nil {
			event.Path = "/" // names nothing, and so gets the usual 404
		}
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithDeadline(context.WithValue(ctx, baseKey{}, base), deadline.Add(-replyTime))
		defer cancel()
		ctx = access.Request(telemetry.With(ctx, "gateway_request_id", request.RequestID), request.Identity.SourceIP)
		for _, do := range first {
			do(ctx)
		}
		reply, err := adapter.ProxyWithContext(ctx, event)
		if event.HTTPMethod == http.MethodHead {
			reply.Body = ""
		}
		return reply, err
	}
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.ResponseWriter.WriteHeader(status)
}

// logged logs the route's pattern and never the URL, which may hold a name or a secret.
func logged(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, start, reply := r.Context(), time.Now(), &statusWriter{ResponseWriter: w}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := telemetry.Safely(func() error { mux.ServeHTTP(reply, r); return nil }); err != nil {
			status, reason := Explain(ctx, err)
			http.Error(reply, reason.String(), status)
		}
		reply.WriteHeader(cmp.Or(reply.status, http.StatusOK)) // the adapter requires a status
		telemetry.Log(ctx).Info("request", "route", r.Pattern, "status", reply.status, "ms", time.Since(start).Milliseconds())
		if reply.status >= http.StatusInternalServerError {
			telemetry.ServerErrors.Emit(ctx, 1)
		}
	})
}

var statuses = map[usererr.Kind]int{
	usererr.KindInvalid: http.StatusUnprocessableEntity, usererr.KindUnauthorized: http.StatusUnauthorized,
	usererr.KindForbidden: http.StatusForbidden, usererr.KindNotFound: http.StatusNotFound,
	usererr.KindConflict: http.StatusConflict, usererr.KindTooLarge: http.StatusRequestEntityTooLarge,
}

// Explain returns an error's status and a message that is safe to show. It logs any error that is not a user error.
func Explain(ctx context.Context, err error) (int, phrase.Phrase) {
	if refused := usererr.As(err); refused != nil {
		return statuses[refused.Kind], refused.Reason
	}
	telemetry.Log(ctx).Error("a request failed", "error", err)
	if errors.As(err, new(*smithy.OperationError)) || errors.As(err, new(interface{ Busy() })) || errors.Is(err, context.DeadlineExceeded) {
		return http.StatusServiceUnavailable, phrase.Coded("unavailable", "We could not finish this just now. Please try again.")
	}
	return http.StatusInternalServerError, phrase.Coded("internal", "Something went wrong on our side.")
}

// Once answers 503 until the stored data is ready, and from then on passes requests to mux.
func Once(ready func(context.Context) (bool, error), mux *http.ServeMux) *http.ServeMux {
	outer := http.NewServeMux()
	outer.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		is, err := ready(r.Context())
		if is {
			mux.ServeHTTP(w, r)
			return
		}
		status, reason := http.StatusServiceUnavailable, phrase.Coded("migrating", "Jiwon is being updated, which takes a few minutes. Applications are still being taken. Please try again soon.")
		if err != nil {
			status, reason = Explain(r.Context(), err)
		}
		if !strings.HasPrefix(r.URL.Path, "/v1/") {
			http.Error(w, reason.In(phrase.Korean)+"\n\n"+reason.In(phrase.English), status)
			return
		}
		w.Header().Set("Content-Type", "application/problem+json")
		w.WriteHeader(status)
		problem := map[string]any{"status": status, "title": http.StatusText(status), "code": reason.Code, "detail": reason.String()}
		if err := json.NewEncoder(w).Encode(problem); err != nil {
			telemetry.Log(r.Context()).Error("an answer was not written", "error", err)
		}
	})
	return outer
}
