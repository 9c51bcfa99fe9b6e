package announce

import (
	"context"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Plan is a message that waits for its time.
type Plan struct {
	MessageID string    `json:"message_id"`
	SendAt    time.Time `json:"send_at"`
}

// Schedule is the notices and invitations that wait for their time, by recipient.
type Schedule map[recipient]*Plan

// recipient includes the stage, since a message skips anyone who has left the stage that they were in at the request.
type recipient struct {
	id, stage string
	invited   bool
}

// Notice returns the scheduled message that is to tell an applicant of their present stage, or nil.
func (s Schedule) Notice(of *search.Summary) *Plan {
	if of.NoticeState == application.NoticeGiven || of.Out() {
		return nil
	}
	return s[recipient{of.ID, of.Stage, false}]
}

// Invitation returns the scheduled message that is to invite an applicant in their present stage, or nil.
func (s Schedule) Invitation(of *search.Summary) *Plan {
	if of.Interview == application.Booked || of.Out() {
		return nil
	}
	return s[recipient{of.ID, of.Stage, true}]
}

// ScheduleOf returns the schedule of the applicants' postings. It leaves out postings whose messages the actor may not see.
func ScheduleOf(ctx context.Context, actor access.Actor, people ...*search.Summary) (Schedule, error) {
	all := Schedule{}
	auth, err := actor.May(access.Message, "")
	if usererr.Is(err, usererr.KindForbidden) {
		return all, nil
	}
	postingIDs := map[string]bool{}
	for _, s := range people {
		postingIDs[s.PostingID] = true
	}
	for id := range postingIDs {
		if err == nil {
			err = all.read(ctx, auth, id)
		}
	}
	return all, err
}

// read adds a posting's scheduled messages.
func (s Schedule) read(ctx context.Context, auth access.Authorized, postingID string) error {
	var ids []string
	oldest := EntryItem(postingID, ident.Moment(auth.DB.Now().Add(-2*furthest)))
	for entry, err := range entries(postingID).From(oldest.Sort).All(ctx, auth.DB) {
		if err != nil {
			return err
		} else if entry.counts() && !entry.AtOnce && entry.CancelledAt.IsZero() {
			ids = append(ids, entry.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	} else if err := posting.Admits(ctx, auth, auth.DB, postingID); usererr.As(err) != nil {
		return nil
	} else if err != nil {
		return err
	}
	messages, err := table.GetReadable(ctx, auth.DB, table.Each(auth.CompanyID, ids, Messages.Item))
	for _, m := range messages {
		if err == nil && m != nil && m.State == job.Running && !m.StartsAt.IsZero() {
			err = s.add(ctx, auth, m)
		}
	}
	return err
}

func (s Schedule) add(ctx context.Context, auth access.Authorized, m *Message) error {
	chosen, err := table.Or(bulk.Item(auth.CompanyID, m.ID).Get(ctx, auth.DB))
	plan := &Plan{m.ID, m.StartsAt}
	for place, who := range recipients(m, &chosen) {
		if place >= m.Cursor {
			s[who] = plan
		}
	}
	return err
}

func recipients(m *Message, chosen *bulk.Selection) (all []recipient) {
	for _, run := range chosen.Seen {
		for _, id := range chosen.IDs[len(all) : len(all)+run.Count] {
			all = append(all, recipient{id, run.Stage, m.Invites != ""})
		}
	}
	return all
}

// counts reports whether a message is a notice or an invitation, of which each recipient should get only one.
func (t Terms) counts() bool { return t.Tells || t.Invites != "" }

// scheduleLock names the stage lock that is written when a notice or an invitation is scheduled. No real stage can have this name.
const scheduleLock = "!schedule"

// readSchedule returns the scheduled messages that m must not overtake. The transaction fails if another is scheduled meanwhile.
func (o order) readSchedule(ctx context.Context, tx *table.Tx, postingID string, m *Message) (Schedule, error) {
	schedule := Schedule{}
	if !m.counts() {
		return schedule, nil
	}
	lock := posting.StageLockItem(postingID, scheduleLock)
	if err := tx.Load(ctx, lock.Key); err != nil {
		return nil, err
	}
	if !m.StartsAt.IsZero() && !o.who.DryRun {
		lock.Put(tx, &posting.StageLock{At: tx.Now()})
	} else if !o.who.DryRun {
		lock.RequireUnchanged(tx)
	}
	return schedule, schedule.read(ctx, o.Authorized, postingID)
}

var errScheduledSince = usererr.Conflict("scheduled_meanwhile",
	"Another message has been scheduled for some of these people since the preview, so nothing was sent. Write it again, and they are left out.")
