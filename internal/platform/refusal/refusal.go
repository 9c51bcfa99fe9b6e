// Package refusal is the one shape of "no". A refusal is the caller's to fix and
// safe to show. Any other error is ours, and its text stays in the logs.
package refusal

import (
	"errors"
	"strings"

	"jiwon/internal/platform/phrase"
)

// Kind says why a request was refused.
type Kind int

// The kinds of refusal.
const (
	KindInvalid Kind = iota + 1
	KindUnauthorized
	KindForbidden
	KindNotFound
	KindConflict
	KindTooLarge
)

// Error is a refusal.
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

// As returns the refusal in err's chain, or nil.
func As(err error) *Error {
	refused, _ := errors.AsType[*Error](err)
	return refused
}

// Is reports whether err is a refusal of that kind.
func Is(err error, kind Kind) bool {
	refused := As(err)
	return refused != nil && refused.Kind == kind
}

// Invalid refuses input as a whole. Use [Fields] to name what is wrong in it.
func Invalid(wording string, blanks ...any) error {
	return &Error{Kind: KindInvalid, Reason: phrase.New(wording, blanks...)}
}

// Unauthorized refuses a caller who is not known.
func Unauthorized(wording string, blanks ...any) error {
	return &Error{Kind: KindUnauthorized, Reason: phrase.New(wording, blanks...)}
}

// Forbidden refuses a known caller whose role is not enough.
func Forbidden(wording string, blanks ...any) error {
	return &Error{Kind: KindForbidden, Reason: phrase.New(wording, blanks...)}
}

// NotFound refuses what does not exist, or is another company's.
func NotFound(wording string, blanks ...any) error {
	return &Error{Kind: KindNotFound, Reason: phrase.New(wording, blanks...)}
}

// Conflict refuses what the current state does not allow.
func Conflict(wording string, blanks ...any) error {
	return &Error{Kind: KindConflict, Reason: phrase.New(wording, blanks...)}
}

// TooLarge refuses what is past a size limit.
func TooLarge(wording string, blanks ...any) error {
	return &Error{Kind: KindTooLarge, Reason: phrase.New(wording, blanks...)}
}

// Coded gives a refusal a code, by which a front end can word it in its own terms.
func Coded(code string, refused error) error {
	As(refused).Reason.Code = code
	return refused
}
