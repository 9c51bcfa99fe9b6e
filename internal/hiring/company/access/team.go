package access

import (
	"maps"
	"slices"

	"jiwon/internal/platform/phrase"
)

// PostingTeam says who works on a posting, and what its reviewers are shown.
type PostingTeam struct {
	Reviewers  []string `json:"reviewers,omitempty"` // member ids
	Blind      bool     `json:"blind,omitempty"`
	Restricted bool     `json:"restricted,omitempty"`
	Recruiters []string `json:"recruiters,omitempty"` // member ids; they matter while it is restricted
	Owner      string   `json:"owner,omitempty"`      // the hiring manager's member id
	// ByPosition is the reviewers of each position. They see no other position's applicants, even if Reviewers names them too.
	ByPosition  map[string][]string `json:"position_reviewers,omitempty"`
	BlindStages []string            `json:"blind_stages,omitempty"` // if it is blind in only some
	BlindFile   string              `json:"blind_file,omitempty"`   // the question whose file blind reviewers get
}

// Equal reports whether two teams give everyone the same rights.
func (c PostingTeam) Equal(other PostingTeam) bool {
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return c.Blind == other.Blind && c.Restricted == other.Restricted && c.BlindFile == other.BlindFile && c.Owner == other.Owner &&
		same(c.Reviewers, other.Reviewers) && same(c.Recruiters, other.Recruiters) &&
		same(c.BlindStages, other.BlindStages) && maps.EqualFunc(c.ByPosition, other.ByPosition, same)
}

// PositionsOf returns the positions that name a member as a reviewer, sorted.
func (c PostingTeam) PositionsOf(memberID string) (positions []string) {
	for position, reviewers := range c.ByPosition {
		if slices.Contains(reviewers, memberID) {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return positions
}

// AllReviewers returns the posting's reviewers, and then those whom only a position names.
func (c PostingTeam) AllReviewers() []string {
	all := slices.Clone(c.Reviewers)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(c.ByPosition))...)))) {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	return all
}

// HasReviewer reports whether the posting, or one of its positions, names a member as a reviewer.
func (c PostingTeam) HasReviewer(memberID string) bool {
	return slices.Contains(c.Reviewers, memberID) || len(c.PositionsOf(memberID)) > 0
}

// Covers reports whether a member may be asked to review or interview for a position: it names them, or no position does.
func (c PostingTeam) Covers(memberID, position string) bool {
	return slices.Contains(c.ByPosition[position], memberID) || len(c.PositionsOf(memberID)) == 0
}

// Owns reports whether someone is a posting's hiring manager.
func (who Identity) Owns(c PostingTeam) bool { return c.Owner != "" && c.Owner == who.MemberID }

func (who Identity) manages(c PostingTeam) bool {
	recruits := who.MemberID != "" && slices.Contains(c.Recruiters, who.MemberID) || who.Owns(c)
	return who.Role == Admin || who.Role == Recruiter && (!c.Restricted || recruits)
}

// LimitedTo returns the only positions whose applicants someone may know of, or nil if that is all of them.
func (who Identity) LimitedTo(c PostingTeam) []string {
	if who.manages(c) || who.Owns(c) {
		return nil
	}
	return c.PositionsOf(who.MemberID)
}

// RoleIn is the role that someone has on one posting. It is empty if they may not know of it.
func (who Identity) RoleIn(c PostingTeam) Role {
	switch manages := who.manages(c); {
	case manages && (who.Reviewing && c.Blind || who.Interviewing):
		return Reviewer
	case manages:
		return who.Role
	case who.MemberID != "" && c.HasReviewer(who.MemberID), who.Owns(c):
		return Reviewer
	}
	return ""
}

// BlindIn reports whether a posting hides from someone who its applicants are, in any of its stages.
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
