package interview

import (
	"context"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// OfCancellation names an [application.Cancellation].
type OfCancellation struct {
	ID string `json:"cancellation"`
}

// The effects for an applicant who was erased, or an interviewer who has left the company.
var (
	CancellationMail = outbox.Kind[OfCancellation]{Spec: outbox.Spec{
		Name: "interview_cancellation", Queue: hiring.MailQueue, Label: phrase.New("Cancellation of an interview"),
	}}
	ForgetCancellation = outbox.Kind[OfCancellation]{Spec: outbox.Spec{
		Name: "interview_forget", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Erase a former address"),
	}}
)

// InterviewerLeft is raised when a member with a booked interview leaves the company.
var InterviewerLeft = &outbox.Topic[*application.Cancellation]{Name: "interviewer.left"}

// PlanCancellation enqueues the cancellation mail and, in case that is never sent, the later removal of its address.
func PlanCancellation(event outbox.Event, c *application.Cancellation) []*outbox.Row {
	of := OfCancellation{c.ID}
	return []*outbox.Row{CancellationMail.New(event, of), ForgetCancellation.New(event, of).At(c.Until)}
}

// PlanErased calls [PlanCancellation] for each upcoming interview of the applicants who are erased.
func PlanErased(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, change := range cause.Changes {
		for _, c := range change.Cancellations(event, cause.Posting) {
			rows = append(rows, PlanCancellation(event, c)...)
		}
	}
	return rows
}

// Forget removes a cancellation's address.
func Forget(_ context.Context, tx *table.Tx, row *outbox.Row, of OfCancellation) error {
	application.CancellationItem(row.Event.Tenant, of.ID).Delete(tx)
	return nil
}

// DropInterviewer takes a member who is leaving the company off every slot that is still to come. It is safe to repeat.
func DropInterviewer(ctx context.Context, auth access.Authorized, m *access.Member) error {
	sessions, err := AllSlots(ctx, auth)
	for _, session := range sessions {
		if err == nil && auth.DB.Now().Before(session.StartsAt) && slices.Contains(session.Interviewers, m.ID) {
			err = auth.DB.Update(ctx, func(tx *table.Tx) error { return dropFrom(ctx, auth, tx, session, m) })
		}
	}
	return err
}

func dropFrom(ctx context.Context, auth access.Authorized, tx *table.Tx, session *Entry, m *access.Member) error {
	item := slot.Item(session.PostingID, session.ID)
	s, err := item.Get(ctx, tx)
	if s == nil || s.Cancelled || !slices.Contains(s.Interviewers, m.ID) {
		return err
	}
	s.Interviewers = slices.DeleteFunc(s.Interviewers, func(id string) bool { return id == m.ID })
	s.Unstaffed = len(s.Interviewers) == 0
	s.Edits++
	if len(s.Holders) > 0 { // an empty slot is in nobody's calendar
		c, err := table.Or(company.Item(auth.CompanyID).Get(ctx, tx))
		if err != nil {
			return err
		}
		event := InterviewerLeft.Event(auth.CompanyID, s.PostingID, tx.Now())
		cancellation := &application.Cancellation{
			ID: event.ID, Appointment: s.Appointment(), Email: m.Email, Language: c.Language, Title: session.Posting.Title,
			Entry: s.ID, Sequence: s.Sequence + 1, Until: tx.Now().Add(application.CancellationLife),
		}
		cancellation.Put(tx, auth.CompanyID)
		InterviewerLeft.Raise(tx, auth.Follows, event, cancellation)
		Rescheduled.Raise(tx, auth.Follows, Rescheduled.Event(auth.CompanyID, s.PostingID, tx.Now()), OfSlot{Slot: s.ID})
	}
	item.Put(tx, s)
	return nil
}
