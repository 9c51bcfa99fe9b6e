package announce

import (
	"context"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/selection"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Plan is a message that waits for its time.
type Plan struct {
	MessageID string    `json:"message_id"`
	SendAt    time.Time `json:"send_at"`
}

// Schedule is the notices and invitations that wait for their time, by whom they are for.
type Schedule map[recipient]*Plan

// recipient has the stage, since a message skips whoever has left the one in which it saw them.
type recipient struct {
	id, stage string
	invited   bool
}

// Notice returns the one that is to tell an applicant of their present stage, or nil.
func (s Schedule) Notice(of *catalog.Summary) *Plan {
	if of.Heard == applicant.HeardYes || of.Out() {
		return nil
	}
	return s[recipient{of.ID, of.Stage, false}]
}

// Invitation returns the one that is to invite them in their present stage, or nil.
func (s Schedule) Invitation(of *catalog.Summary) *Plan {
	if of.Interview == applicant.Booked || of.Out() {
		return nil
	}
	return s[recipient{of.ID, of.Stage, true}]
}

// ScheduleOf returns that of some applicants' postings. It has nothing of one whose messages the actor may not see.
func ScheduleOf(ctx context.Context, actor access.Actor, people ...*catalog.Summary) (Schedule, error) {
	all := Schedule{}
	d, err := actor.May(access.Message, "")
	if refusal.Is(err, refusal.KindForbidden) {
		return all, nil
	}
	postingIDs := map[string]bool{}
	for _, s := range people {
		postingIDs[s.PostingID] = true
	}
	for id := range postingIDs {
		if err == nil {
			err = all.read(ctx, d, id)
		}
	}
	return all, err
}

// read adds a posting's.
func (s Schedule) read(ctx context.Context, d access.Desk, postingID string) error {
	var ids []string
	oldest := EntryItem(postingID, ident.Moment(d.DB.Now().Add(-2*furthest)))
	for entry, err := range entries(postingID).From(oldest.Sort).All(ctx, d.DB) {
		if err != nil {
			return err
		} else if entry.counts() && !entry.AtOnce && entry.CancelledAt.IsZero() {
			ids = append(ids, entry.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	} else if err := posting.Admits(ctx, d, d.DB, postingID); refusal.As(err) != nil {
		return nil
	} else if err != nil {
		return err
	}
	messages, err := table.GetReadable(ctx, d.DB, table.Each(d.CompanyID, ids, Messages.Item))
	for _, m := range messages {
		if err == nil && m != nil && m.State == job.Running && !m.StartsAt.IsZero() {
			err = s.add(ctx, d, m)
		}
	}
	return err
}

func (s Schedule) add(ctx context.Context, d access.Desk, m *Message) error {
	chosen, err := table.Or(selection.Item(d.CompanyID, m.ID).Get(ctx, d.DB))
	plan := &Plan{m.ID, m.StartsAt}
	for place, who := range recipients(m, &chosen) {
		if place >= m.Cursor {
			s[who] = plan
		}
	}
	return err
}

func recipients(m *Message, chosen *selection.Selection) (all []recipient) {
	for _, run := range chosen.Seen {
		for _, id := range chosen.IDs[len(all) : len(all)+run.Count] {
			all = append(all, recipient{id, run.Stage, m.Invites != ""})
		}
	}
	return all
}

// counts reports whether a message changes where its recipients stand, so that each should get only one such.
func (t Terms) counts() bool { return t.Tells || t.Invites != "" }

// scheduleLock is written by whoever schedules a notice or an invitation. No stage can have its name.
const scheduleLock = "!schedule"

// readSchedule returns what a message must not overtake. Its request commits only if no other is scheduled meanwhile.
func (o order) readSchedule(ctx context.Context, tx *table.Tx, postingID string, m *Message) (Schedule, error) {
	schedule := Schedule{}
	if !m.counts() {
		return schedule, nil
	}
	lock := posting.DoorItem(postingID, scheduleLock)
	if err := tx.Load(ctx, lock.Key); err != nil {
		return nil, err
	}
	if !m.StartsAt.IsZero() && !o.who.DryRun {
		lock.Put(tx, &posting.Door{At: tx.Now()})
	} else if !o.who.DryRun {
		lock.Hold(tx)
	}
	return schedule, schedule.read(ctx, o.Desk, postingID)
}

var errScheduledSince = refusal.Conflict("scheduled_meanwhile",
	"Another message has been scheduled for some of these people since the preview, so nothing was sent. Write it again, and they are left out.")
