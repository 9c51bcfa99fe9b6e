package slot

import (
	"context"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
)

// Offered is the slots that an invitation offers. One that offers all of its stage's has no such record.
type Offered struct {
	IDs []string `json:"ids"`
}

var OfferedType = &table.Type[Offered]{Name: "offered_slots"}

func OfferedItem(postingID, invitationID string) table.Item[Offered] {
	return OfferedType.At(posting.Partition(postingID), "offered#"+invitationID)
}

// Includes reports whether a slot is on offer.
func (o Offered) Includes(s *Slot) bool { return len(o.IDs) == 0 || slices.Contains(o.IDs, s.ID) }

// Invitation is what decides the slots that an applicant may pick.
type Invitation struct{ ID, Stage, Position, Proposed string }

func InvitationOf(a *application.Applicant, p *posting.Posting, stage string) Invitation {
	return Invitation{a.Interviews[stage].Invitation, stage, a.InvitedAs(stage, p), a.Interviews[stage].Proposed}
}

// Offers returns a test of the slots that are on offer, whatever their room.
func (i Invitation) Offers(ctx context.Context, r table.Reader, p *posting.Posting) (func(*Slot) bool, error) {
	if i.Proposed != "" {
		return func(s *Slot) bool { return slices.Contains(strings.Fields(i.Proposed), s.ID) }, nil
	}
	offered, err := table.Or(OfferedItem(p.ID, i.ID).Get(ctx, r))
	return func(s *Slot) bool {
		return s.Stage == i.Stage && s.Private == nil && offered.Includes(s) && s.Takes(p, i.Position)
	}, err
}
