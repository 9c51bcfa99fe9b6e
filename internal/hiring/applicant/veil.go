package applicant

import (
	"maps"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/posting"
)

// Code is what a blind posting's reviewers know an applicant by. It is the random end of the id.
func Code(id string) string { return id[max(0, len(id)-6):] }

// SeenBy returns as much of the applicant as someone may see (G12). The copy is built from what is
// allowed, so a new field is hidden from a blind posting's reviewers until it is named here.
func (a *Applicant) SeenBy(who access.Identity, p *posting.Posting) *Applicant {
	seen := *a
	if who.Role != access.Admin {
		seen.Hold = Hold{Until: a.Hold.Until}
	}
	if who.RoleIn(p.Circle) != access.Reviewer {
		return &seen
	}
	seen.Hold, seen.Pool = Hold{}, Pool{}
	if p.Blind {
		seen = Applicant{
			ID: a.ID, PostingID: a.PostingID, Details: Details{Name: Code(a.ID), Answers: maps.Clone(a.Answers)},
			Stage: a.Stage, MovedBy: a.MovedBy, StageSince: a.StageSince, Source: a.Source, AppliedAt: a.AppliedAt, Version: 1, Corrections: a.Corrections, Veiled: true,
			Told: a.Told, Interviews: a.Interviews, WithdrawnAt: a.WithdrawnAt, RetiredAt: a.RetiredAt,
		}
		maps.DeleteFunc(seen.Answers, func(id string, _ []string) bool { return p.Identifies(id) })
	}
	seen.Panels = a.Panels.SealedFor(who.MemberID)
	return &seen
}

// Code is the applicant's.
func (a *Applicant) Code() string { return Code(a.ID) }
