// Package outcome has the errors with which an effect's handler says whether to retry, wait, skip or give up.
package outcome

import (
	"errors"
	"fmt"
	"time"

	"jiwon/internal/platform/phrase"
)

type Outcome string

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
func Skip(code, wording string, blanks ...any) error {
	return &Result{Outcome: Needless, Reason: phrase.Coded(code, wording, blanks...)}
}

// Temporary fails an attempt that certainly did nothing.
func Temporary(code, wording string, blanks ...any) error {
	return &Result{Outcome: Failed, Reason: phrase.Coded(code, wording, blanks...)}
}

// Uncertain fails an attempt that may have taken effect.
func Uncertain(code, wording string, blanks ...any) error {
	return &Result{Outcome: Unknown, Reason: phrase.Coded(code, wording, blanks...)}
}

// Permanent makes the effect a dead letter at once.
func Permanent(code, wording string, blanks ...any) error {
	return &Result{Outcome: Refused, Reason: phrase.Coded(code, wording, blanks...)}
}

// Throttled postpones an effect to the next sweep, because a provider asked for that.
func Throttled() error { return ThrottledUntil(time.Time{}) }

// ThrottledUntil is [Throttled] for a provider that has said how long.
func ThrottledUntil(due time.Time) error {
	return &Result{Outcome: TooEarly, Until: due, Reason: phrase.Coded("throttled", "The provider asked us to slow down.")}
}

// DailyQuota is the reason code for an effect that waits for a provider's daily quota, which may take several days.
const DailyQuota = "daily_quota"

// Until postpones an effect to a time.
func Until(due time.Time) error { return &Result{Outcome: TooEarly, Until: due} }

// Citing adds to a result the code that a provider gave for it.
func Citing(code any, result error) error {
	if r, ok := errors.AsType[*Result](result); ok {
		r.Reason.Detail = fmt.Sprint(code)
	}
	return result
}
