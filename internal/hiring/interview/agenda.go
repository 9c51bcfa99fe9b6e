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

// Session is a slot with its posting.
type Session struct {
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

// everySession returns the slots of every wanted posting in the company. It does not check who may see them.
func everySession(ctx context.Context, auth access.Authorized, wanted func(*posting.Posting) bool) ([]*Session, error) {
	postings, err := posting.Items(auth.CompanyID).Collect(ctx, auth.DB)
	if err != nil {
		return nil, err
	}
	return sessionsOf(ctx, auth, slices.DeleteFunc(postings, func(p *posting.Posting) bool { return p.Gone() || !wanted(p) })...)
}

func sessionsOf(ctx context.Context, auth access.Authorized, postings ...*posting.Posting) ([]*Session, error) {
	found := make([][]*Session, len(postings))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i, p := range postings {
		group.Go(func() error {
			slots, err := slot.Of(ctx, auth.DB, p.ID)
			for _, s := range slots {
				found[i] = append(found[i], &Session{Slot: s, Posting: p})
			}
			return err
		})
	}
	err := group.Wait()
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b *Session) int { return slot.Compare(a.Slot, b.Slot) }), err
}

// Agenda returns a posting's slots in time order. With an empty postingID it covers every posting that the actor may see.
func Agenda(ctx context.Context, actor access.Actor, postingID string) ([]*Session, error) {
	auth, err := actor.May(access.ReadApplicants, postingID)
	if err != nil {
		return nil, err
	} else if postingID == "" {
		all, err := everySession(ctx, auth, func(p *posting.Posting) bool { return p.OpenTo(auth) })
		return withinPositions(auth.Identity, all), err
	}
	p, err := posting.Read(ctx, auth, auth.DB, postingID)
	if err != nil {
		return nil, err
	}
	all, err := sessionsOf(ctx, auth, p)
	return withinPositions(auth.Identity, all), err
}

// withinPositions drops the sessions that are only for positions which a reviewer may not see.
func withinPositions(who access.Identity, all []*Session) []*Session {
	return slices.DeleteFunc(all, func(s *Session) bool {
		only := who.LimitedTo(s.Posting.PostingTeam)
		return only != nil && !slices.Contains(s.Interviewers, who.MemberID) &&
			!slices.ContainsFunc(only, func(position string) bool { return s.Takes(s.Posting, position) })
	})
}

// Seat fills in the guests of sessions from [Agenda].
func Seat(ctx context.Context, actor access.Actor, sessions []*Session) error {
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
func SeatFor(ctx context.Context, db *table.DB, who access.Identity, sessions ...*Session) error {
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
