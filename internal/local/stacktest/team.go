package stacktest

import (
	"strings"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
)

// Member is one of a company's people. Its requests are made on their behalf.
type Member struct {
	Company
	MemberID, Email string
}

// NewMember adds one, with an address made of the name.
func (c Company) NewMember(name string, role access.Role) Member {
	c.T.Helper()
	email := strings.ToLower(name) + "@staff.example.com"
	m := Member{c, c.Create("POST /v1/members", J{"email": email, "name": name, "role": role}), email}
	m.Client.OnBehalfOf = m.MemberID
	return m
}

// NewReviewers adds some, and makes them the reviewers of a posting.
func (c Company) NewReviewers(postingID string, names ...string) (reviewers []Member) {
	c.T.Helper()
	for _, name := range names {
		reviewers = append(reviewers, c.NewMember(name, access.Reviewer))
	}
	c.Do("PATCH /v1/postings/"+postingID, J{"reviewers": IDs(reviewers...)}, nil)
	return reviewers
}

// IDs returns those of some members.
func IDs(members ...Member) []string {
	return api.Map(members, func(m Member) string { return m.MemberID })
}

// Score submits an overall score for the first stage.
func (m Member) Score(applicantID string, score int, fields ...J) {
	m.T.Helper()
	m.Do("PUT /v1/applicants/"+applicantID+"/reviews/applied", With(J{"scores": J{"overall": score}}, fields...), nil)
}

// Reviews returns those of an applicant.
func (c Company) Reviews(applicantID string) []staff.Review {
	c.T.Helper()
	var list api.List[staff.Review]
	c.Do("GET /v1/applicants/"+applicantID+"/reviews", nil, &list)
	return list.Items
}

// History returns an applicant's.
func (c Company) History(applicantID string) []staff.Change {
	c.T.Helper()
	var list api.List[staff.Change]
	c.Do("GET /v1/applicants/"+applicantID+"/history", nil, &list)
	return list.Items
}

// Assign spreads everyone in a posting over some reviewers, for the first stage, and returns how that ended.
func (s *Stack) Assign(postingID string, perApplicant int, reviewers []Member, fields ...J) (a staff.Assignment) {
	s.T.Helper()
	id := s.Create("POST /v1/assignments", With(J{
		"posting_id": postingID, "filter": J{}, "stage": "applied", "reviewers": IDs(reviewers...), "per_applicant": perApplicant,
	}, fields...))
	s.Settle()
	s.Do("GET /v1/assignments/"+id, nil, &a)
	return a
}
