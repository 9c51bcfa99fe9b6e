package privacy

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

const (
	// notice is a day more than is promised, since a watch runs once a day.
	notice = (posting.NoticeDays + 1) * day
	// Horizon is how far ahead a warning looks, so that a posting needs one a week at most.
	Horizon = notice + posting.NoticeDays*day
	// LongClosed is how long after its closing a posting should have nobody undecided. The admins are reminded at this interval.
	LongClosed = 30 * day

	maxWarned = 90 // admins; a transaction holds a hundred actions
)

// Warning is what one admin is told of a posting.
type Warning struct {
	access.ForMember
	Count int       `json:"count"`
	First time.Time `json:"first,omitzero"` // of the erasures
	Last  time.Time `json:"last,omitzero"`
}

var (
	ErasureMail = outbox.Kind[Warning]{Spec: outbox.Spec{
		Name: "erasure_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Warning of an erasure"),
	}}
	UndecidedMail = outbox.Kind[Warning]{Spec: outbox.Spec{
		Name: "undecided_mail", Queue: hiring.BulkMailQueue, Label: phrase.New("Reminder of undecided applicants"),
	}}
)

// Overdue reports whether a posting has been closed for so long that nobody in it should be undecided.
func Overdue(p *posting.Posting, now time.Time) bool {
	return !p.EndedAt().IsZero() && now.Sub(p.EndedAt()) >= LongClosed
}

// warn enqueues at most one mail to each admin about what is new in a survey, and records what they were told.
func (e Eraser) warn(ctx context.Context, tx *table.Tx, event outbox.Event, s survey, round Round) error {
	p, item := s.posting, watchedItem(s.posting.ID)
	if now, err := posting.Item(p.ID).Get(ctx, tx); now.Gone() {
		return err
	}
	watched, err := table.Or(item.Get(ctx, tx))
	if err != nil || watched.Chain > round.Chain {
		return err
	} else if watched.Chain != round.Chain && watched.Version != p.Version() { // otherwise the previous chain has already seen the new rule
		watched.WarnedUpTo = time.Time{}
	}
	watched.Chain, watched.Version = round.Chain, p.Version()
	// An applicant who is decided on later is due after upTo, and so gets a separate warning.
	upTo := s.now.Add(Horizon)
	if days := time.Duration(p.DecisionDays) * day; days > 0 && days < Horizon {
		upTo = s.now.Add(days)
	}
	unwarned := slices.DeleteFunc(slices.Clone(s.coming), func(at time.Time) bool { return !at.After(watched.WarnedUpTo) || at.After(upTo) })
	slices.SortFunc(unwarned, time.Time.Compare)
	switch {
	case len(unwarned) > 0 && unwarned[0].Sub(s.now) <= notice:
		watched.WarnedUpTo = upTo
		err = e.tellAdmins(ctx, tx, event, ErasureMail, Warning{Count: len(unwarned), First: unwarned[0], Last: unwarned[len(unwarned)-1]})
	case p.DecisionDays > 0 && s.undecided > 0 && Overdue(p, s.now) && s.now.Sub(watched.NaggedAt) >= LongClosed:
		watched.NaggedAt = s.now
		err = e.tellAdmins(ctx, tx, event, UndecidedMail, Warning{Count: s.undecided})
	}
	posting.Item(p.ID).RequireUnchanged(tx)
	item.Put(tx, &watched)
	return err
}

func (e Eraser) tellAdmins(ctx context.Context, tx *table.Tx, event outbox.Event, kind outbox.Kind[Warning], w Warning) error {
	members, err := access.Members(event.Tenant).Collect(ctx, e.DB)
	admins := slices.DeleteFunc(members, func(m *access.Member) bool { return m.Role != access.Admin })
	event.At = tx.Now()
	for _, admin := range admins[:min(len(admins), maxWarned)] {
		w.MemberID = admin.ID
		outbox.Save(tx, kind.New(event, w))
	}
	return err
}
