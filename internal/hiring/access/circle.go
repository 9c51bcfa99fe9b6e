package access

import "slices"

// Circle says who works on a posting, and what its reviewers are shown.
type Circle struct {
	Reviewers  []string `json:"reviewers,omitempty"` // member ids
	Blind      bool     `json:"blind,omitempty"`
	Restricted bool     `json:"restricted,omitempty"`
	Recruiters []string `json:"recruiters,omitempty"` // member ids; they matter while it is restricted
}

// RoleIn is the role that someone has on one posting. It is empty if they may not know of it.
func (who Identity) RoleIn(c Circle) Role {
	recruits := who.MemberID != "" && slices.Contains(c.Recruiters, who.MemberID)
	switch {
	case who.Role == Admin:
		return Admin
	case who.Role == Recruiter && (!c.Restricted || recruits):
		return Recruiter
	case who.MemberID != "" && slices.Contains(c.Reviewers, who.MemberID):
		return Reviewer
	}
	return ""
}

// BlindIn reports whether a posting hides from someone who its applicants are.
func (who Identity) BlindIn(c Circle) bool { return c.Blind && who.RoleIn(c) == Reviewer }
