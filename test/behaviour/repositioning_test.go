package behaviour

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/review"
	"jiwon/internal/local/stacktest"
)

func TestReviewerWhoLosesAPositionIsReplacedByAssigningAgain(t *testing.T) {
	p := withPositions(t, 2)
	backend, design := p.team["Backend"], p.team["Design"]
	p.Assign(p.id, 1, backend[:1], J{"filter": J{"position": "Backend"}})
	p.edit(J{"positions": J{"Backend": J{"reviewers": stacktest.IDs(backend[1])},
		"Design": J{"reviewers": stacktest.IDs(design[0], backend[0])}}})
	var progress struct{ Items []review.Progress }
	p.Do("GET /v1/postings/"+p.id+"/progress", nil, &progress)
	equal(t, "what they cannot finish", []int{progress.Items[0].Stranded, progress.Items[0].Waiting}, []int{2, 0})

	p.Assign(p.id, 1, backend[1:], J{"filter": J{"position": "Backend"}})
	equal(t, "their reviewer", p.Applicant(p.ids("Backend")[0]).AssignedTo, stacktest.IDs(backend[1]))
}

func TestBookingInTheFormerPositionsSlotAssignsNobodyWhoCannotSeeTheApplicant(t *testing.T) {
	p := withPositions(t, 1)
	me := p.people["Backend"][0]
	slot := p.LaySlots(p.id, 1, J{"interviewers": stacktest.IDs(p.team["Backend"]...)})[0]
	p.Invite(p.id, me.ApplicantID)
	p.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"position": "Design"}, nil)
	me.Book(slot)
	p.Settle()
	equal(t, "their reviewers", p.Applicant(me.ApplicantID).AssignedTo, []string{})
	mails := p.MailsTo()[p.team["Backend"][0].Email]
	equal(t, "the mail says why it names nobody", strings.Contains(mails[len(mails)-1].Body, "다른 직무 지원자 1명"), true)
}

func TestMailThatBouncesTellsNobodyOfTheirNewPosition(t *testing.T) {
	p := withPositions(t, 0)
	me := p.ApplyAs(p.id, 0, J{"email": "bounce@simulator.amazonses.com", "answers": J{"job": "Backend"}})
	p.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"position": "Design"}, nil)
	p.Create("POST /v1/messages", J{"posting_id": p.id, "filter": J{}, "subject": "For {{position}}", "body": "Hello"})
	p.Settle()
	equal(t, "untold, and their page", []any{p.Applicant(me.ApplicantID).PositionUntold, me.Get().Position}, []any{true, ""})
}

func TestUndoingAChangeOfPositionOffersTheirOwnSlotsAgain(t *testing.T) {
	p := withPositions(t, 1)
	me, own := p.people["Backend"][0], p.LaySlots(p.id, 1, J{"positions": []string{"Backend"}})
	p.LaySlots(p.id, 1, J{"positions": []string{"Design"}})
	p.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"position": "Design"}, nil)
	p.Invite(p.id, me.ApplicantID)
	p.Do("PATCH /v1/applicants/"+me.ApplicantID, J{"position": nil}, nil)
	equal(t, "on offer", offered(me), own)
}

func TestInvitationNeitherNarrowsNorWidensAReviewer(t *testing.T) {
	p := withPositions(t, 0)
	everywhere := p.NewReviewers(p.id, "Rae")[0]
	for email, position := range map[string]string{everywhere.Email: "Design", p.team["Design"][0].Email: ""} {
		refused := p.Refused(422, "POST /v1/postings/"+p.id+"/reviewers", J{"email": email, "position": position})
		equal(t, "inviting for "+position, locations(refused), []string{"body.position"})
	}
}

func TestCopyOfAPostingLeavesFormerPositionsAndTheirReviewersBehind(t *testing.T) {
	p := withPositions(t, 1)
	p.edit(J{"questions": []J{jobQuestion("Backend", "Product design")}})
	var copied staff.Posting
	p.Do("POST /v1/postings/"+p.id+"/copy", J{}, &copied)
	equal(t, "its positions", slices.Sorted(maps.Keys(copied.Positions)), []string{"Backend", "Product design"})
	p.team["Design"][0].Refused(404, "GET /v1/postings/"+copied.ID, nil)
}

func TestBonusInPointsIsNotInheritedOnAnotherScale(t *testing.T) {
	p := withPositions(t, 0)
	bonus := func(unit string) J {
		return J{"scorecards": J{"applied": J{"bonus": []J{{"question": "job", "equals": "Backend", unit: 3}}}}}
	}
	hundred := J{"positions": J{"Backend": J{"scorecards": J{"applied": J{"scale": 100}}}}}
	p.edit(bonus("points"))
	p.Refused(422, "PATCH /v1/postings/"+p.id, hundred)
	p.edit(bonus("percent"))
	p.edit(hundred)
	p.Refused(422, "PATCH /v1/postings/"+p.id, bonus("points"))
}

func TestBlindPackLeavesOutEvenItsReadersOwnComment(t *testing.T) {
	s, p := setup(t, J{"blind": true})
	mina, id := s.NewMember("Mina", access.Recruiter), s.Apply(p, 0, J{"name": "Ada Kim"})
	mina.Score(id, 4, J{"comment": "Ada Kim, from Seoul"})
	s.MoveQuietly(p, "interview", id)
	var pack staff.Pack
	mina.Do("GET /v1/applicants/"+id+"/pack/interview", nil, &pack)
	equal(t, "the comment", pack.Reviews[0].Comment, "")
}
