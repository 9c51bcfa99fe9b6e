package local

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"golang.org/x/time/rate"

	"jiwon/internal/front/api"
	"jiwon/internal/local/template"
	"jiwon/internal/platform/ident"
)

// maxPayload is Lambda's limit on an event, and on a reply.
const maxPayload = 6 << 20

// route serves one of the template's paths. No other reaches a function.
func (s *Stack) route(mux *http.ServeMux, id string, trigger template.Trigger) {
	pattern := trigger.Method + " " + s.options.Prefix + strings.Replace(trigger.Path, "{proxy+}", "{proxy...}", 1)
	mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != trigger.Method { // Go takes HEAD for GET, and API Gateway does not
			refuse(w, r, http.StatusNotFound, "There is no such route.")
			return
		}
		if !s.requests.Allow() {
			refuse(w, r, http.StatusTooManyRequests, "Too Many Requests")
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxPayload))
		if err != nil {
			refuse(w, r, http.StatusRequestEntityTooLarge, "The body is larger than 1 MB.")
			return
		}
		r.Header.Set("Host", r.Host)
		source, _, _ := net.SplitHostPort(r.RemoteAddr) // the server wrote it
		event := events.APIGatewayProxyRequest{
			Resource: trigger.Path, Path: r.URL.EscapedPath(), HTTPMethod: r.Method, Body: strings.ToValidUTF8(string(body), "\uFFFD"),
			MultiValueHeaders: r.Header, MultiValueQueryStringParameters: r.URL.Query(),
			RequestContext: events.APIGatewayProxyRequestContext{
				DomainName: r.Host, RequestID: ident.Short(),
				Identity: events.APIGatewayRequestIdentity{SourceIP: source},
			},
		}
		var reply events.APIGatewayProxyResponse
		// A function runs on when its caller hangs up. The template has no binary media types.
		if err := s.Invoke(s.ctx, id, event, &reply); errors.Is(err, errThrottled) {
			w.Header().Set("Retry-After", "1")
			refuse(w, r, http.StatusInternalServerError, "Internal server error")
			return
		} else if err != nil || reply.IsBase64Encoded {
			refuse(w, r, http.StatusBadGateway, "The function gave no usable answer.")
			return
		}
		for name, values := range reply.MultiValueHeaders {
			w.Header()[name] = values
		}
		w.WriteHeader(reply.StatusCode)
		_, _ = io.WriteString(w, reply.Body) // it fails only if nobody is listening
	})
}

// throttle is API Gateway's rate limit. It applies only if its parameters are given, since tests and benchmarks send
// faster than the defaults allow.
func throttle(parameters map[string]string) (*rate.Limiter, error) {
	if parameters["ThrottleRate"] == "" {
		return rate.NewLimiter(rate.Inf, 0), nil
	}
	perSecond, rateErr := strconv.ParseFloat(parameters["ThrottleRate"], 64)
	burst, burstErr := strconv.Atoi(parameters["ThrottleBurst"])
	return rate.NewLimiter(rate.Limit(perSecond), burst), errors.Join(rateErr, burstErr)
}

func refuse(w http.ResponseWriter, r *http.Request, status int, detail string) {
	(&api.Problem{Title: http.StatusText(status), Status: status, Code: api.CodeOf(status), Detail: detail}).ServeHTTP(w, r)
}

// loopbackOnly keeps out a web page whose own host name has been made to resolve to loopback.
func loopbackOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, _ := net.SplitHostPort(r.Host)
		if addr, _ := netip.ParseAddr(host); host != "localhost" && !addr.IsLoopback() {
			refuse(w, r, http.StatusForbidden, "Use a loopback address.")
			return
		}
		next.ServeHTTP(w, r)
	})
}
