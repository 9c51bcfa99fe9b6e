package objects

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const defaultContentType = "binary/octet-stream"

const dateLayout = "20060102T150405Z"

// ServeHTTP answers the SDK. It checks no signature.
func (b *Bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) { b.ServeSigned(w, r, "") }

// ServeSigned answers a browser: it serves only the links and forms that a secret key has signed, until they expire.
func (b *Bucket) ServeSigned(w http.ResponseWriter, r *http.Request, secret string) {
	b.share(w, r.Header.Get("Origin"), r.Method)
	err := b.serve(w, r, secret)
	if err == nil {
		return
	}
	refused, ok := errors.AsType[*apiError](err)
	if !ok {
		refused = &apiError{http.StatusInternalServerError, "InternalError", err.Error()}
	}
	reply(w, refused.status, "Error", refused)
}

func (b *Bucket) serve(w http.ResponseWriter, r *http.Request, secret string) error {
	name, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if name != b.name {
		return &apiError{http.StatusNotFound, "NoSuchBucket", "The specified bucket does not exist."}
	}
	if secret != "" && r.Method != http.MethodPost && r.Method != http.MethodOptions {
		if err := checkLink(r, secret); err != nil {
			return err
		}
	}
	var handle func(w http.ResponseWriter, r *http.Request, key string) error
	var parameters []string
	switch whole := key == ""; {
	case whole && r.Method == http.MethodGet && r.URL.Query().Get("list-type") == "2":
		handle, parameters = b.list, []string{"list-type", "prefix", "max-keys", "continuation-token", "encoding-type"}
	case whole && r.Method == http.MethodPost:
		handle = func(w http.ResponseWriter, r *http.Request, _ string) error { return b.post(w, r, secret) }
	case whole && r.Method == http.MethodOptions:
		handle = b.preflight
	case !whole && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		handle, parameters = b.get, []string{"response-content-disposition", "response-cache-control"}
	case !whole && r.Method == http.MethodPut:
		handle = b.put
	case !whole && r.Method == http.MethodDelete:
		handle = b.delete
	default:
		return unknown("this %s request", r.Method)
	}
	if err := cmp.Or(checkForm(r, parameters), checkExpiry(r)); err != nil {
		return err
	}
	return handle(w, r, key)
}

// plainHeaders begin the names of the headers that the SDK adds to any request.
var plainHeaders = []string{
	"X-Amz-Date", "X-Amz-Content-Sha256", "X-Amz-Security-Token", "X-Amz-User-Agent",
	"X-Amz-Checksum-", "X-Amz-Sdk-Checksum-", "X-Amz-Te",
}

// checkForm refuses any parameter or header that asks for something the bucket would not do.
func checkForm(r *http.Request, parameters []string) error {
	for name := range r.URL.Query() {
		if name != "x-id" && !strings.HasPrefix(strings.ToLower(name), "x-amz-") && !slices.Contains(parameters, name) {
			return unknown("the parameter %q", name)
		}
	}
	writes := r.Method == http.MethodPut || r.Method == http.MethodDelete
	for name := range r.Header {
		plain := slices.ContainsFunc(plainHeaders, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		metadata := slices.Contains([]string{"Content-Encoding", "Content-Disposition", "Cache-Control"}, name)
		if strings.HasPrefix(name, "X-Amz-") && !plain || writes && (strings.HasPrefix(name, "If-") || metadata) {
			return unknown("the header %q", name)
		}
	}
	return nil
}

func checkExpiry(r *http.Request) error {
	query := r.URL.Query()
	if !query.Has("X-Amz-Expires") {
		return nil
	}
	signed, dateErr := time.Parse(dateLayout, query.Get("X-Amz-Date"))
	life, lifeErr := time.ParseDuration(query.Get("X-Amz-Expires") + "s")
	if dateErr != nil || lifeErr != nil {
		return &apiError{http.StatusBadRequest, "AuthorizationQueryParametersError", "X-Amz-Date or X-Amz-Expires is unreadable."}
	}
	if time.Since(signed) > life {
		return denied("Request has expired")
	}
	return nil
}

func (b *Bucket) get(w http.ResponseWriter, r *http.Request, key string) error {
	o, body, err := b.open(key)
	if err != nil {
		return err
	}
	defer body.Close() //nolint:errcheck // it was only read, and the reply has gone
	w.Header().Set("Content-Type", cmp.Or(o.ContentType, defaultContentType))
	w.Header().Set("ETag", o.ETag)
	for parameter, values := range r.URL.Query() {
		if header, ok := strings.CutPrefix(parameter, "response-"); ok {
			w.Header().Set(header, values[0])
		}
	}
	http.ServeContent(w, r, "", o.Modified, body)
	return nil
}

func (b *Bucket) put(w http.ResponseWriter, r *http.Request, key string) error {
	etag, err := b.Put(key, r.Header.Get("Content-Type"), r.Body)
	if err == nil {
		w.Header().Set("ETag", etag)
	}
	return err
}

func (b *Bucket) delete(w http.ResponseWriter, _ *http.Request, key string) error {
	err := b.replace(key, nil)
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

func reply(w http.ResponseWriter, status int, element string, value any) {
	w.Header().Set("Content-Type", "application/xml")
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).EncodeElement(value, xml.StartElement{Name: xml.Name{Local: element}}) // it fails only if nobody is listening
}

// apiError is an error as the protocol sends it.
type apiError struct {
	status        int
	Code, Message string
}

func (r *apiError) Error() string { return r.Code + ": " + r.Message }

func denied(format string, args ...any) error {
	return &apiError{http.StatusForbidden, "AccessDenied", fmt.Sprintf(format, args...)}
}

// unknown refuses what S3 might accept but this bucket does not implement.
func unknown(format string, args ...any) error {
	return &apiError{http.StatusNotImplemented, "NotImplemented", "The local bucket does not know " + fmt.Sprintf(format, args...)}
}
