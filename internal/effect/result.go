package effect

import (
	"errors"
	"fmt"
	"time"

	"jiwon/internal/platform/phrase"
)

// Outcome says how an attempt ended.
type Outcome string

// The outcomes of an attempt.
const (
	Succeeded Outcome = "done"
	Needless  Outcome = "skipped"
	TooEarly  Outcome = "postponed" // spends no attempt, and leaves none in the history
	Failed    Outcome = "failed"    // nothing happened; try again
	Unknown   Outcome = "unknown"   // it may have happened; trying again may repeat it
	Refused   Outcome = "permanent" // trying again is no use until a person acts
)

// Result is the error with which an effect says what should happen next. Its reason
// goes on the row and in the logs, so it is our own wording, never a provider's. Any
// other error counts as a temporary failure.
type Result struct {
	Outcome Outcome
	Reason  phrase.Phrase
	Until   time.Time
}

func (r *Result) Error() string { return string(r.Outcome) + ": " + r.Reason.String() }

// Skip finishes an effect that is no longer needed.
func Skip(wording string, blanks ...any) error {
	return &Result{Outcome: Needless, Reason: phrase.New(wording, blanks...)}
}

// Temporary fails an attempt that certainly did nothing.
func Temporary(wording string, blanks ...any) error {
	return &Result{Outcome: Failed, Reason: phrase.New(wording, blanks...)}
}

// Uncertain fails an attempt that may have taken effect.
func Uncertain(wording string, blanks ...any) error {
	return &Result{Outcome: Unknown, Reason: phrase.New(wording, blanks...)}
}

// Permanent makes the effect a dead letter at once.
func Permanent(wording string, blanks ...any) error {
	return &Result{Outcome: Refused, Reason: phrase.New(wording, blanks...)}
}

// Throttled postpones an effect to the next sweep, because a provider asked for that.
func Throttled() error {
	return &Result{Outcome: TooEarly, Reason: phrase.New("The provider asked us to slow down.")}
}

// Until postpones an effect to a time.
func Until(due time.Time) error { return &Result{Outcome: TooEarly, Until: due} }

// Deleted skips an effect whose applicant or posting is gone.
func Deleted() error { return Skip("The applicant or the posting was deleted.") }

// NoAddress skips a mail to an applicant who has only a phone.
func NoAddress() error { return &Result{Outcome: Needless, Reason: noAddress} }

var noAddress = phrase.New("The applicant has no email address.")

// Unreached reports whether a message will not reach its applicant unless someone acts.
func (r *Row) Unreached() bool {
	return r.State == Dead || r.State == Discarded || r.Delivery == Bounced || r.Reason.Format == noAddress.Format
}

// Citing adds to a result the code that a provider gave for it.
func Citing(code any, result error) error {
	if r, ok := errors.AsType[*Result](result); ok {
		r.Reason.Detail = fmt.Sprint(code)
	}
	return result
}
