package effect

import (
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// Deleted skips an effect whose applicant or posting is gone.
func Deleted() error { return outcome.Skip("deleted", "The applicant or the posting was deleted.") }

// NoAddress skips a mail to an applicant who has only a phone.
func NoAddress() error { return &outcome.Result{Outcome: outcome.Needless, Reason: noAddress} }

var noAddress = phrase.Coded("no_address", "The applicant has no email address.")

// Unreached reports whether a message will not reach its applicant unless someone acts.
func (r *Row) Unreached() bool {
	return r.State == Dead || r.State == Discarded || r.Delivery == Bounced || r.Reason.Format == noAddress.Format
}
