package access

import (
	"slices"

	"jiwon/internal/platform/phrase"
)

// PostingTeam says who works on a posting, and what its reviewers are shown.
type PostingTeam struct {
	Reviewers  []string `json:"reviewers,omitempty"` // member ids
	Blind      bool     `json:"blind,omitempty"`
	Restricted bool     `json:"restricted,omitempty"`
	Recruiters []string `json:"recruiters,omitempty"` // member ids; they matter while it is restricted
}

// Equal reports whether two teams give everyone the same rights.
func (c PostingTeam) Equal(other PostingTeam) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return c.Blind == other.Blind && c.Restricted == other.Restricted &&
		same(c.Reviewers, other.Reviewers) && same(c.Recruiters, other.Recruiters)
}

// RoleIn is the role that someone has on one posting. It is empty if they may not know of it.
func (who Identity) RoleIn(c PostingTeam) Role {
	recruits := who.MemberID != "" && slices.Contains(c.Recruiters, who.MemberID)
	manages := who.Role == Admin || who.Role == Recruiter && (!c.Restricted || recruits)
	switch {
	case manages && who.Reviewing && c.Blind:
		return Reviewer
	case manages:
		return who.Role
	case who.MemberID != "" && slices.Contains(c.Reviewers, who.MemberID):
		return Reviewer
	}
	return ""
}

// BlindIn reports whether a posting hides from someone who its applicants are.
func (who Identity) BlindIn(c PostingTeam) bool { return c.Blind && who.RoleIn(c) == Reviewer }

// SeesThrough reports whether a member can see, outside the pages where they score, what a blind posting hides.
func (m *Member) SeesThrough(c PostingTeam) bool {
	role := Identity{Role: m.Role, MemberID: m.ID}.RoleIn(c)
	return c.Blind && (role == Admin || role == Recruiter)
}

// SeesThroughWarning is shown when such a member is made a reviewer.
func (m *Member) SeesThroughWarning() phrase.Phrase {
	return phrase.Coded("sees_names",
		"%s is a recruiter or an admin. The pages where they score hide names, but they can see them elsewhere in the console.", m.Called())
}
