package local

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"

	"jiwon/internal/local/account"
	"jiwon/internal/local/dynamo"
)

var transport = &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}

// endpoint is the stack's stand-in for AWS. Other processes reach it over HTTP. The stack's own clients use it as their
// transport, so most calls need no connection.
type endpoint struct {
	stack *Stack
	other sync.Mutex // moto, the other DynamoDB emulator, does not lock its transactions
}

// isForBucket tells S3's requests from the other services'.
func isForBucket(r *http.Request) bool {
	return r.Header.Get("X-Amz-Target") == "" && (account.ServiceOf(r) == "" || account.ServiceOf(r) == "s3")
}

func (e *endpoint) handler() http.Handler {
	proxy := &httputil.ReverseProxy{Transport: e, Rewrite: func(r *httputil.ProxyRequest) { r.Out.Host = r.In.Host }}
	return loopbackOnly(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isForBucket(r) {
			e.stack.stores.Bucket.ServeHTTP(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
}

func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	target, other := request.Header.Get("X-Amz-Target"), e.stack.options.DynamoDB
	switch {
	case isForBucket(request):
		return forward(e.stack.Endpoint, request) // a connection streams a large file
	case request.URL.Path == sendEmailPath:
		return answer(http.HandlerFunc(e.stack.serveSendEmail), request)
	case target == dynamo.Target+"DescribeTable":
	case strings.HasPrefix(target, dynamo.Target) && other == "":
		return answer(e.stack.stores.Table, request)
	case strings.HasPrefix(target, dynamo.Target):
		e.other.Lock()
		defer e.other.Unlock()
		return forward(other, request)
	case strings.HasPrefix(target, "AmazonSQS."):
		return answer(e.stack.queues, request)
	}
	return answer(e.stack.Account, request)
}

// answer has a handler of this process answer a request.
func answer(handler http.Handler, request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if request.Body == nil {
		request.Body = http.NoBody
	}
	reply := httptest.NewRecorder()
	if request.Context().Err() == nil {
		handler.ServeHTTP(reply, request)
	}
	if err := errors.Join(request.Context().Err(), request.Body.Close()); err != nil {
		return nil, err
	}
	return reply.Result(), nil
}

func forward(url string, request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL.Scheme, request.URL.Host = "http", strings.TrimPrefix(url, "http://")
	return transport.RoundTrip(request)
}
