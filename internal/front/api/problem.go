package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/front/gateway"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

// Problem is every error's body: RFC 9457 problem details.
type Problem struct {
	Title  string         `json:"title"`
	Status int            `json:"status"`
	Code   string         `json:"code" example:"posting_closed" doc:"Stays the same in later releases, which the wording may not."`
	Detail string         `json:"detail"`
	Errors []FieldProblem `json:"errors,omitempty" doc:"The first 100."`
	More   int            `json:"more_errors,omitempty" doc:"How many errors are not listed."`
	IDs    []string       `json:"ids,omitempty" doc:"The applicants of a failed registration that are already committed."`
}

// FieldProblem is one bad field. It never quotes an applicant's data.
type FieldProblem struct {
	Location string `json:"location" example:"body.email"`
	Code     string `json:"code" example:"required"`
	Message  string `json:"message"`
}

// maxErrors keeps an answer smaller than the request that it refuses.
const maxErrors = 100

// list adds up to maxErrors of the n bad fields.
func (p *Problem) list(n int, field func(int) FieldProblem) {
	for i := range min(n, maxErrors) {
		f := field(i)
		p.Errors = append(p.Errors, FieldProblem{phrase.Excerpt(f.Location), f.Code, f.Message})
	}
	p.More = n - len(p.Errors)
	if p.More > 0 {
		p.Detail += fmt.Sprintf(" The first %d are listed, and there are %d more.", maxErrors, p.More)
	}
}

func (p *Problem) Error() string {
	text := p.Detail
	for _, field := range p.Errors {
		text += "\n  " + field.Location + ": " + field.Message
	}
	return text
}

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return "application/problem+json" }

// GetHeaders implements huma.HeadersError.
func (p *Problem) GetHeaders() http.Header {
	if p.Status == http.StatusUnauthorized {
		return http.Header{"Www-Authenticate": {"Bearer"}}
	}
	return nil
}

func (p *Problem) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, values := range p.GetHeaders() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", p.ContentType(""))
	w.WriteHeader(p.Status)
	if err := json.NewEncoder(w).Encode(p); err != nil {
		telemetry.Log(r.Context()).Error("a problem was not written", "error", err)
	}
}

// Explain turns any error into what the caller may see of it.
func Explain(ctx context.Context, err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	status, reason := gateway.Explain(ctx, err)
	problem := &Problem{Title: http.StatusText(status), Status: status, Code: reason.Code, Detail: reason.String()}
	if refused := usererr.As(err); refused != nil {
		problem.list(len(refused.Fields), func(i int) FieldProblem {
			field := refused.Fields[i]
			return FieldProblem{placeOf(ctx, field.Location) + field.Location, field.Message.Code, field.Message.String()}
		})
	}
	return problem
}

type methodKey struct{}

func placeOf(ctx context.Context, location string) string {
	switch {
	case location == once.Header:
		return "header."
	case ctx.Value(methodKey{}) == http.MethodGet, ctx.Value(methodKey{}) == http.MethodHead:
		return "query."
	}
	return "body."
}

// CodeOf is the code of a problem that is found before any command is called.
func CodeOf(status int) string {
	if status == http.StatusUnprocessableEntity {
		return "invalid_fields"
	}
	return strings.ToLower(strings.ReplaceAll(http.StatusText(status), " ", "_"))
}

// useProblems makes huma report its own errors as a [Problem]. It can be configured only through a global.
var useProblems = sync.OnceFunc(func() {
	huma.NewError = func(status int, detail string, errs ...error) huma.StatusError {
		switch status {
		case http.StatusBadRequest, http.StatusUnprocessableEntity:
			status, detail = http.StatusUnprocessableEntity, "Some fields are not valid."
			if len(errs) == 0 {
				errs = []error{&huma.ErrorDetail{Location: "body", Message: "This is required."}}
			}
		case http.StatusRequestEntityTooLarge:
			detail = "The body is larger than 1 MB."
		case http.StatusUnsupportedMediaType:
			detail, errs = "The body must be JSON. Send it with the header Content-Type: application/json.", nil
		}
		problem := &Problem{Title: http.StatusText(status), Status: status, Code: CodeOf(status), Detail: detail}
		var fields []FieldProblem
		for _, err := range errs {
			if field, ok := errors.AsType[*huma.ErrorDetail](err); ok {
				fields = append(fields, FieldProblem{field.Location, "malformed", field.Message})
			}
		}
		problem.list(len(fields), func(i int) FieldProblem { return fields[i] })
		return problem
	}
})

// unmarshal decodes JSON, with errors that name no Go type.
func unmarshal(data []byte, value any) error {
	err := json.Unmarshal(data, value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New("unexpected value for " + mismatch.Field)
	}
	if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("The body is not JSON, from byte %d on.", malformed.Offset) //nolint:staticcheck // The caller reads it as it is.
	}
	if err != nil {
		return errors.New("a value is not in its expected form")
	}
	return nil
}
