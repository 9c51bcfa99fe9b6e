package messages

import (
	"errors"
	"slices"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// NoAddress skips a mail to an applicant who has only a phone.
func NoAddress() error { return Skip(NoAddressReason) }

var NoAddressReason = phrase.Coded("no_address", "The applicant has no email address.")

// AlreadyNotifiedReason is why a second notice is not sent.
var AlreadyNotifiedReason = phrase.Coded("already_told", "They have been told of this stage already.")

// NotOwedReason is why no notice goes to someone who is [application.Applicant.OwedNoNotice].
var NotOwedReason = phrase.Coded("not_owed",
	"They are owed no notice: they declined, were transferred, or do not know of this application.")

// NoInterviewReason is why a message is not sent when its text needs an interview that the applicant lacks.
var NoInterviewReason = phrase.Coded("no_interview", "The text speaks of an interview that they do not have.")

// NoValueReason is why a message is not sent when its text quotes a staff field that is empty for the applicant.
var NoValueReason = phrase.Coded("no_value", "The text quotes a staff field that is empty for them.")

// Fits skips a message whose template asks for an interview, or a staff field, that its blanks lack.
func Fits(t company.Template, b company.Blanks) error {
	if t.NeedsBooking() && b.InterviewTime == "" || t.NeedsInvitation() && b.ReplyBy == "" {
		return Skip(NoInterviewReason)
	}
	if slices.ContainsFunc(t.Fields(), func(id string) bool { return b.Field(id) == "" }) {
		return Skip(NoValueReason)
	}
	return nil
}

func Skip(reason phrase.Phrase) error {
	return &outcome.Result{Outcome: outcome.Needless, Reason: reason}
}

// Skipped reports whether an error skips a message.
func Skipped(err error) bool {
	result, is := errors.AsType[*outcome.Result](err)
	return is && result.Outcome == outcome.Needless
}

// Reached reports whether a message was sent, and has not bounced. r may be nil.
func Reached(r *outbox.Row) bool {
	return r != nil && r.State == outbox.Done && r.Delivery != outbox.Bounced
}

func WhyUnreached(r *outbox.Row) phrase.Phrase {
	if r.Delivery == outbox.Bounced {
		return phrase.Coded("bounced", "The mail bounced.")
	}
	return r.Reason
}

// Unreached reports whether a message will not reach its applicant unless someone acts.
func Unreached(r *outbox.Row) bool {
	noAddress := r.Reason.Code == NoAddressReason.Code
	held := slices.Contains([]string{duplicates.ConflictReason.Code, duplicates.SupersededReason.Code, NotOwedReason.Code}, r.Reason.Code)
	return noAddress || held || r.Reason.Code == NoInterviewReason.Code || r.Reason.Code == NoValueReason.Code ||
		r.State == outbox.Dead || r.State == outbox.Discarded || r.Delivery == outbox.Bounced
}
