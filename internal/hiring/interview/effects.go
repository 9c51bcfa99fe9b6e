// Package interview creates and books interview slots, and enqueues the messages that each change sends to
// applicants and interviewers.
package interview

import (
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Occasion is the reason for a message to an applicant about their interview.
type Occasion string

const (
	Booked    Occasion = "booked"
	Moved     Occasion = "moved"
	Cancelled Occasion = "cancelled"
	Tomorrow  Occasion = "tomorrow"
	Unpicked  Occasion = "unpicked"
	Proposed  Occasion = "proposed"
)

// Rebooks reports whether the message is about a change to a booking, and so carries a calendar entry.
func (o Occasion) Rebooks() bool { return o == Booked || o == Moved || o == Cancelled }

func OccasionOf(r application.Rebooking) Occasion {
	switch {
	case !r.After.Booked:
		return Cancelled
	case r.Before.Booked:
		return Moved
	}
	return Booked
}

// News is an occasion, with the state of the interview that it is about.
type News struct {
	Occasion   Occasion `json:"occasion"`
	Stage      string   `json:"stage"`
	Sequence   int      `json:"sequence,omitempty"`
	Invitation string   `json:"invitation,omitempty"`
}

// Holds reports whether the news is still true. If not, the change that outdated it has enqueued its own news.
func (n News) Holds(i application.Interview, now time.Time) bool {
	switch n.Occasion {
	case Unpicked:
		return i.Invitation == n.Invitation && !i.Booked && i.Open(now)
	case Proposed:
		return i.Invitation == n.Invitation && !i.Proposes(i.BookedSlot()) && i.Open(now)
	}
	return n.Sequence == i.Sequence && (n.Occasion != Tomorrow || !i.Begun(now))
}

// OfSlot names a slot as it was after a change.
type OfSlot struct {
	Slot     string `json:"slot"`
	Sequence int    `json:"sequence,omitempty"`
	Dropped  string `json:"dropped,omitempty"` // members who have been taken off it, separated by spaces
}

// ToInterviewer is an [OfSlot] addressed to one member.
type ToInterviewer struct {
	OfSlot
	access.ForMember
}

var (
	Mail = outbox.Kind[News]{Spec: outbox.Spec{
		Name: "interview_mail", Queue: hiring.MailQueue, Awaited: true, Label: phrase.New("Mail about the interview"),
	}}
	AlimTalk = outbox.Kind[News]{Spec: outbox.Spec{
		Name: "interview_alimtalk", Queue: hiring.AlimTalkQueue, Label: phrase.New("AlimTalk about the interview"),
	}}
	Interviewers = outbox.Kind[OfSlot]{Spec: outbox.Spec{
		Name: "interviewers", Queue: hiring.RecordsQueue, Label: phrase.New("Tell the interviewers"),
	}}
	InterviewerMail = outbox.Kind[ToInterviewer]{Spec: outbox.Spec{
		Name: "interviewer_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Calendar invitation to an interviewer"),
	}}
	Holders = outbox.Kind[OfSlot]{Spec: outbox.Spec{
		Name: "slot_holders", Queue: hiring.RecordsQueue, Awaited: true, Essential: true,
		Label: phrase.New("Tell those in a slot of its change"),
	}}
)

const dayBefore = 24 * time.Hour

// PlanNews enqueues an applicant's messages: one about each change, a reminder the day before, and a reminder to pick a slot.
func PlanNews(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	enqueue := func(a *application.Applicant, news News, at time.Time) {
		mail, alimTalk := Mail.New(event, news, a.ID), AlimTalk.New(event, news, a.ID)
		if cause.Bulk || !at.IsZero() {
			mail.Queue, alimTalk.Queue = hiring.BulkMailQueue, hiring.BulkAlimTalkQueue
		}
		if !at.IsZero() {
			mail, alimTalk = mail.At(at), alimTalk.At(at)
			mail.Awaited = false
		}
		rows = append(rows, mail)
		if cause.AlimTalk.Interviews && normal.KoreanMobile(a.Phone) {
			rows = append(rows, alimTalk)
		}
	}
	for _, c := range cause.Changes {
		for _, r := range c.Rebookings() {
			news := News{Occasion: OccasionOf(r), Stage: r.Stage, Sequence: r.After.Sequence}
			enqueue(c.After, news, time.Time{})
			news.Occasion = Tomorrow
			if r.After.Booked && r.After.StartsAt.Sub(event.At) > dayBefore {
				enqueue(c.After, news, r.After.StartsAt.Add(-dayBefore))
			}
		}
		for stage, i := range c.After.Interviews {
			if i.Invitation != "" && i.Invitation != c.Before.Interviews[stage].Invitation {
				if i.Proposed != "" {
					enqueue(c.After, News{Occasion: Proposed, Stage: stage, Invitation: i.Invitation}, time.Time{})
				}
				remindAt := i.ReplyBy.Add(-min(dayBefore, i.ReplyBy.Sub(event.At)/2))
				enqueue(c.After, News{Occasion: Unpicked, Stage: stage, Invitation: i.Invitation}, remindAt)
			}
		}
	}
	return rows
}

// PlanReaddressed enqueues the calendar entry of each upcoming interview again when an applicant's email changes.
func PlanReaddressed(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		for stage, i := range c.After.Interviews {
			if i.Booked && !i.Begun(event.At) && c.Before.Email != c.After.Email {
				rows = append(rows, Mail.New(event, News{Occasion: Booked, Stage: stage, Sequence: i.Sequence}, c.After.ID))
			}
		}
	}
	return rows
}

// PlanInterviewers enqueues one effect for all of a slot's interviewers.
func PlanInterviewers(event outbox.Event, c slot.Change) []*outbox.Row {
	if len(c.Slot.Interviewers)+len(c.Dropped) == 0 {
		return nil
	}
	row := Interviewers.New(event, OfSlot{c.Slot.ID, c.Slot.Sequence, strings.Join(c.Dropped, " ")})
	if c.Gathered {
		row = row.At(nextUpdate(event.At, c.Slot.StartsAt))
	}
	return []*outbox.Row{row}
}

// nextUpdate is when interviewers are next told who joined or left a slot: on the hour, and more often as the slot nears.
func nextUpdate(now, startsAt time.Time) time.Time {
	every := time.Hour
	if startsAt.Sub(now) < 2*time.Hour {
		every = 5 * time.Minute
	}
	return now.Truncate(every).Add(every)
}

// FanOut enqueues a separate mail for each interviewer, unless a later change will do so.
func FanOut(ctx context.Context, tx *table.Tx, row *outbox.Row, of OfSlot) error {
	s, err := table.Or(slot.Item(row.Event.Scope, of.Slot).Get(ctx, tx))
	for member := range strings.FieldsSeq(of.Dropped) {
		to := ToInterviewer{OfSlot{of.Slot, of.Sequence, member}, access.ForMember{MemberID: member}}
		outbox.Save(tx, InterviewerMail.Then(row, to, tx.Now()))
	}
	for _, member := range s.Interviewers {
		if s.Current(of.Sequence) {
			to := ToInterviewer{OfSlot{Slot: of.Slot, Sequence: of.Sequence}, access.ForMember{MemberID: member}}
			outbox.Save(tx, InterviewerMail.Then(row, to, tx.Now()))
		}
	}
	return err
}

// Rescheduled is raised when staff change or cancel a slot that someone has booked.
var Rescheduled = &outbox.Topic[OfSlot]{Name: "slot.rescheduled"}

// FollowSlot returns the handler of [Holders]. It copies the slot to each booked applicant's interview, which enqueues their mail.
func FollowSlot(env *hiring.Env) func(context.Context, *outbox.Claim, OfSlot) error {
	return func(ctx context.Context, claim *outbox.Claim, of OfSlot) error {
		item := slot.Item(claim.Event.Scope, of.Slot)
		listed, err := table.Or(item.Get(ctx, env.DB))
		for i := 0; err == nil && i < len(listed.Holders); i++ {
			if outbox.NearDeadline(ctx) {
				return Holders.Continue(claim, of) // the next part only rereads the applicants who are done
			}
			err = env.DB.Update(ctx, func(tx *table.Tx) error {
				follow := func(commit *store.Commit, a *application.Applicant) (*application.Applicant, error) {
					s, err := item.Get(ctx, tx)
					if s == nil || a.Interviews[s.Stage].BookedSlot() != s.ID {
						return nil, err
					}
					next := a.WithInterview(s.Stage, a.Interviews[s.Stage].At(s.Appointment()))
					if s.Cancelled {
						next = a.CancelledByStaff(s.Stage, claim.Event.ID, tx.Now())
					}
					return next, slot.AssignInterviewers(ctx, tx, commit.Posting, next, s.Stage)
				}
				return store.Amend(ctx, env, tx, application.WasScheduled, listed.PostingID, listed.Holders[i], follow)
			})
		}
		return err
	}
}
