package message

import (
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// NoAddress skips a mail to an applicant who has only a phone.
func NoAddress() error { return &outcome.Result{Outcome: outcome.Needless, Reason: NoAddressReason} }

// NoAddressReason is why such a mail is skipped.
var NoAddressReason = phrase.Coded("no_address", "The applicant has no email address.")

// format1NoAddress is that reason as format 1 stored it, which is without a code.
const format1NoAddress = "The applicant has no email address."

// Unreached reports whether a message will not reach its applicant unless someone acts.
func Unreached(r *outbox.Row) bool {
	noAddress := r.Reason.Code == NoAddressReason.Code || r.Reason.Code == "" && r.Reason.Format == format1NoAddress
	return noAddress || r.State == outbox.Dead || r.State == outbox.Discarded || r.Delivery == outbox.Bounced
}
