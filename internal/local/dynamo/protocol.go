package dynamo

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strconv"
	"strings"
)

const maxRequestBytes = 16 << 20

// Target begins the X-Amz-Target header of every request to DynamoDB.
const Target = "DynamoDB_20120810."

// operations is every request that the table knows. A request's type lists the fields it knows.
var operations = map[string]func(*Table, io.Reader) (any, error){
	"GetItem":            operation((*Table).getItem),
	"BatchGetItem":       operation((*Table).batchGetItem),
	"Query":              operation((*Table).query),
	"Scan":               operation((*Table).scan),
	"PutItem":            operation((*Table).putItem),
	"DeleteItem":         operation((*Table).deleteItem),
	"TransactWriteItems": operation((*Table).transactWriteItems),
}

func operation[Request any](handle func(*Table, Request) (any, error)) func(*Table, io.Reader) (any, error) {
	return func(t *Table, body io.Reader) (any, error) {
		var request Request
		decoder := json.NewDecoder(body)
		decoder.DisallowUnknownFields()
		err := decoder.Decode(&request)
		if err == nil {
			return handle(t, request)
		}
		// encoding/json has no type for this error.
		if field, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			return nil, unknown("the field %s", field)
		}
		return nil, &apiError{Code: "SerializationException", Message: err.Error()}
	}
}

// ServeHTTP answers a request of the SDK. It checks no signature.
func (t *Table) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.Header.Get("X-Amz-Target"), Target)
	var reply any
	var err error
	if handle, known := operations[name]; known {
		reply, err = handle(t, http.MaxBytesReader(w, r.Body, maxRequestBytes))
	} else {
		err = unknown("the operation %q", name)
	}
	status := http.StatusOK
	if err != nil {
		status, reply = failure(err)
	}
	body, err := json.Marshal(reply)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/x-amz-json-1.0")
	w.Header().Set("X-Amz-Crc32", strconv.FormatUint(uint64(crc32.ChecksumIEEE(body)), 10))
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if nobody is listening
}

// apiError is an error as the protocol sends it.
type apiError struct {
	Code                string `json:"__type"`
	Message             string
	CancellationReasons []reason `json:",omitempty"`
}

type reason struct {
	Code    string
	Message string `json:",omitempty"`
}

func (r *apiError) Error() string { return r.Code + ": " + r.Message }

// invalid refuses what DynamoDB refuses too.
func invalid(format string, args ...any) error {
	return &apiError{Code: "ValidationException", Message: fmt.Sprintf(format, args...)}
}

const notImplemented = "NotImplemented"

// unknown refuses what DynamoDB might accept but this table does not implement.
func unknown(format string, args ...any) error {
	return &apiError{Code: notImplemented, Message: "The local table does not know " + fmt.Sprintf(format, args...)}
}

func failure(err error) (int, *apiError) {
	switch refused, ok := errors.AsType[*apiError](err); {
	case !ok:
		return http.StatusInternalServerError, &apiError{Code: "InternalServerError", Message: err.Error()}
	case refused.Code == notImplemented:
		return http.StatusNotImplemented, refused
	default:
		return http.StatusBadRequest, refused
	}
}
