// Package usererr has the errors that refuse a request. A user error is the caller's to fix and is safe to show.
// Any other error is internal, and its text stays in the logs.
//
// Each user error has a code. Programs branch on that, so it never changes; the wording may.
package usererr

import (
	"errors"
	"strings"

	"jiwon/internal/platform/phrase"
)

// Kind says why a request was refused.
type Kind int

const (
	KindInvalid Kind = iota + 1
	KindUnauthorized
	KindForbidden
	KindNotFound
	KindConflict
	KindTooLarge
)

type Error struct {
	Kind   Kind
	Reason phrase.Phrase
	Fields Fields
}

func (e *Error) Error() string {
	parts := []string{e.Reason.String()}
	for _, f := range e.Fields {
		parts = append(parts, f.Location+": "+f.Message.String())
	}
	return strings.Join(parts, " ")
}

// As returns the user error in err's chain, or nil.
func As(err error) *Error {
	refused, _ := errors.AsType[*Error](err)
	return refused
}

// Is reports whether err is a user error of that kind.
func Is(err error, kind Kind) bool {
	refused := As(err)
	return refused != nil && refused.Kind == kind
}

// Invalid refuses input as a whole. Use [Fields] to name what is wrong in it.
func Invalid(code, wording string, blanks ...any) error {
	return &Error{Kind: KindInvalid, Reason: phrase.Coded(code, wording, blanks...)}
}

// Unauthorized refuses a caller who is not known.
func Unauthorized(code, wording string, blanks ...any) error {
	return &Error{Kind: KindUnauthorized, Reason: phrase.Coded(code, wording, blanks...)}
}

// Forbidden refuses a known caller whose role is not enough.
func Forbidden(code, wording string, blanks ...any) error {
	return &Error{Kind: KindForbidden, Reason: phrase.Coded(code, wording, blanks...)}
}

// NotFound refuses what does not exist, or is another company's.
func NotFound(code, wording string, blanks ...any) error {
	return &Error{Kind: KindNotFound, Reason: phrase.Coded(code, wording, blanks...)}
}

// Conflict refuses what the current state does not allow.
func Conflict(code, wording string, blanks ...any) error {
	return &Error{Kind: KindConflict, Reason: phrase.Coded(code, wording, blanks...)}
}

// TooLarge refuses what is past a size limit.
func TooLarge(code, wording string, blanks ...any) error {
	return &Error{Kind: KindTooLarge, Reason: phrase.Coded(code, wording, blanks...)}
}
