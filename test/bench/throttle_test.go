package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"jiwon/internal/app"
	"jiwon/internal/app/register"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

// throttled sends a request through register as it is deployed, with the SDK's own retries and the function's timeout,
// while the table throttles an operation. It returns how often that was tried.
func throttled(s *stacktest.Stack, operation string, request events.APIGatewayProxyRequest) int {
	endpoint, err := url.Parse(s.Endpoint)
	s.Must(err)
	var tries atomic.Int64
	table := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.Header.Get("X-Amz-Target"), "."+operation) {
			httputil.NewSingleHostReverseProxy(endpoint).ServeHTTP(w, r)
			return
		}
		tries.Add(1)
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"__type": "ProvisionedThroughputExceededException"}`)
	}))
	defer table.Close()
	function := s.Functions["Register"]
	handler, err := app.Build(
		app.Env{Variables: function.Environment.Variables, AWS: local.Config(table.URL), Clock: time.Now, Log: io.Discard},
		register.Build,
	)
	s.Must(err)
	event, err := json.Marshal(request)
	s.Must(err)
	ctx, cancel := context.WithTimeout(s.T.Context(), time.Duration(function.Timeout)*time.Second)
	defer cancel()
	reply, err := handler.Invoke(ctx, event)
	if err != nil || !strings.Contains(string(reply), `"statusCode":503`) || !strings.Contains(string(reply), `"Retry-After":["1"]`) {
		s.T.Errorf("the answer is %s (%v)", reply, err)
	}
	return int(tries.Load())
}

func applying(s *stacktest.Stack) events.APIGatewayProxyRequest {
	body, err := json.Marshal(stacktest.Application(s.NewPosting(), 0))
	s.Must(err)
	return events.APIGatewayProxyRequest{HTTPMethod: http.MethodPost, Path: "/v1/applications", Body: string(body)}
}

// With the SDK's own waits, the function's time would end before the last try.
func TestThrottlingIsA503WithRetryAfterOnceEveryTryIsMade(t *testing.T) {
	stacktest.Slow(t)
	t.Parallel()
	s := stacktest.New(t)
	for _, c := range []struct {
		operation string
		request   events.APIGatewayProxyRequest
		tries     int
	}{
		{"BatchGetItem", applying(s), 3},
		{"TransactWriteItems", applying(s), 30},
		{"Query", events.APIGatewayProxyRequest{HTTPMethod: http.MethodGet, Path: "/careers/" + s.ID}, 3},
	} {
		if tries := throttled(s, c.operation, c.request); tries < c.tries {
			t.Errorf("%s was tried %d times, want %d", c.operation, tries, c.tries)
		}
	}
}

func BenchmarkThrottledApplication(b *testing.B) {
	s := stacktest.New(b)
	request, start := applying(s), time.Now()
	throttled(s, "TransactWriteItems", request)
	report(b, "s", time.Since(start).Seconds(), 10)
}
