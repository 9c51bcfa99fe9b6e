package interview

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview/slot"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Entry is one entry of an agenda: a slot with its posting.
type Entry struct {
	*slot.Slot
	Posting *posting.Posting
	Guests  []Guest // filled in by [Seat]
}

// Guest is an applicant in a slot, with the details that the actor may see.
type Guest struct {
	ID            string    `json:"id"`
	Name          string    `json:"name"`
	Stage         string    `json:"stage"`
	Flagged       bool      `json:"flagged" doc:"They have left the slot's stage, and will come all the same until they are told."`
	NoShow        bool      `json:"no_show"`
	Unreachable   bool      `json:"unreachable,omitempty" doc:"No message could tell them of this time."`
	Code          string    `json:"code" doc:"As in a list."`
	Position      string    `json:"position,omitempty"`
	OtherPosition bool      `json:"other_position,omitempty" doc:"The slot is not for their present position."`
	ArrivedAt     time.Time `json:"arrived_at,omitzero" doc:"When they checked in."`
}

// everyEntry returns the slots of every wanted posting in the company. It does not check who may see them.
func everyEntry(ctx context.Context, auth access.Authorized, wanted func(*posting.Posting) bool) ([]*Entry, error) {
	postings, err := posting.Items(auth.CompanyID).Collect(ctx, auth.DB)
	if err != nil {
		return nil, err
	}
	return entriesOf(ctx, auth, slices.DeleteFunc(postings, func(p *posting.Posting) bool { return p.Gone() || !wanted(p) })...)
}

func entriesOf(ctx context.Context, auth access.Authorized, postings ...*posting.Posting) ([]*Entry, error) {
	found := make([][]*Entry, len(postings))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, p := range postings {
		group.Go(func() error {
			slots, err := slot.Of(ctx, auth.DB, p.ID)
			for _, s := range slots {
				if s.Holds(auth.DB.Now()) {
					found[i] = append(found[i], &Entry{Slot: s, Posting: p})
				}
			}
			return err
		})
	}
	err := group.Wait()
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b *Entry) int { return slot.Compare(a.Slot, b.Slot) }), err
}

// AllSlots returns the slots of every posting in the company, to tell when someone is busy. It does not check who may see them.
func AllSlots(ctx context.Context, auth access.Authorized) ([]*Entry, error) {
	return everyEntry(ctx, auth, func(*posting.Posting) bool { return true })
}

// Agenda returns a posting's slots in time order. With an empty postingID it covers every posting that the actor may see.
func Agenda(ctx context.Context, actor access.Actor, postingID string) ([]*Entry, error) {
	auth, err := actor.May(access.ReadApplicants, postingID)
	if err != nil {
		return nil, err
	} else if postingID == "" {
		all, err := everyEntry(ctx, auth, func(p *posting.Posting) bool { return p.OpenTo(auth) })
		return withinPositions(auth.Identity, all), err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return nil, err
	}
	all, err := entriesOf(ctx, auth, p)
	return withinPositions(auth.Identity, all), err
}

// AgendaOf is [Agenda] for some postings that the actor has read.
func AgendaOf(ctx context.Context, actor access.Actor, postings []*posting.Posting) ([]*Entry, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	all, err := entriesOf(ctx, auth, slices.DeleteFunc(slices.Clone(postings), func(p *posting.Posting) bool { return !p.OpenTo(auth) })...)
	return withinPositions(auth.Identity, all), err
}

// withinPositions drops the sessions that are only for positions which a reviewer may not see.
func withinPositions(who access.Identity, all []*Entry) []*Entry {
	return slices.DeleteFunc(all, func(s *Entry) bool {
		only := who.LimitedTo(s.Posting.PostingTeam)
		return only != nil && !slices.Contains(s.Interviewers, who.MemberID) &&
			!slices.ContainsFunc(only, func(position string) bool { return s.Takes(s.Posting, position) })
	})
}

// Seat fills in the guests of sessions from [Agenda].
func Seat(ctx context.Context, actor access.Actor, sessions []*Entry) error {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return err
	}
	var shown []*posting.Posting
	for _, s := range sessions {
		if len(s.Holders) > 0 {
			shown = append(shown, s.Posting)
		}
	}
	if len(shown) == 0 {
		return nil
	}
	if err := auth.LogReading(ctx, access.Listed, posting.Shared(shown), ""); err != nil {
		return err
	}
	return SeatFor(ctx, auth.DB, auth.Identity, sessions...)
}

// SeatFor is [Seat] for an effect that writes to a member.
func SeatFor(ctx context.Context, db *table.DB, who access.Identity, sessions ...*Entry) error {
	var ids []string
	for _, s := range sessions {
		ids = append(ids, s.Holders...)
	}
	holders, err := table.GetReadable(ctx, db, table.Each(who.CompanyID, ids, application.Item))
	for i := 0; err == nil && i < len(sessions); i++ {
		s := sessions[i]
		for _, a := range holders[:len(s.Holders)] {
			if !a.Gone() && who.RoleIn(s.Posting.PostingTeam) != "" && a.VisibleTo(who, s.Posting) {
				seen, i, coming := a.SeenBy(who, s.Posting), a.Interviews[s.Stage], db.Now().Before(s.StartsAt)
				s.Guests = append(s.Guests, Guest{
					ID: a.ID, Name: seen.Name, Code: seen.Number, Stage: a.Stage, Position: seen.Position, NoShow: i.NoShow, ArrivedAt: i.ArrivedAt,
					Flagged: a.Stage != s.Stage && coming, Unreachable: seen.Unreached(i) && coming,
					OtherPosition: !s.Takes(s.Posting, seen.Position) && coming,
				})
			}
		}
		holders = holders[len(s.Holders):]
	}
	return err
}
