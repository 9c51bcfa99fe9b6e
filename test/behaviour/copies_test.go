package behaviour

import (
	"testing"

	"jiwon/internal/local/stacktest"
)

func TestCopyThatTheyDoNotKnowOfEndsWithTheFirstApplicationUnlessStaffDeletedThatUnasked(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(j twoJobs)
		left int
	}{
		"retention":        {func(j twoJobs) { j.MoveQuietly(j.from, "rejected", j.me.ApplicantID); j.PassDays(12) }, 0},
		"at their request": {func(j twoJobs) { j.Do("DELETE /v1/applicants/"+j.me.ApplicantID+"?at_their_request=true", nil, nil) }, 0},
		"a mistake":        {func(j twoJobs) { j.Do("DELETE /v1/applicants/"+j.me.ApplicantID, nil, nil) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			j := withTwoJobs(t, J{"decision_retention_days": 10}, J{"retention_days": 0})
			j.copied(J{"keep": true})
			c.end(j)
			j.Settle()
			equal(t, "copies, and those to be told", []int{len(j.Find()), len(j.Find("told", "false"))}, []int{c.left, c.left})
			j.AuditIsClean()
		})
	}
}

func TestLeavingTheTalentPoolErasesTheCopyThatRestedOnIt(t *testing.T) {
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"talent_pool_days": 365}, nil)
	from := s.NewPosting(J{"decision_retention_days": 10})
	me := s.ApplyAs(from, 0, J{"talent_pool": true})
	s.Transfer(from, s.NewPosting(), []string{me.ApplicantID})
	s.PassDays(12)
	equal(t, "applications", len(s.Find()), 2)
	me.Do(me.Route("DELETE")+"/talent-pool", nil, nil)
	s.Settle()
	equal(t, "after leaving", len(s.Find()), 0)
}

func TestNoTransferLeadsToARejectionLetter(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	to, booked, invited := s.NewPosting(), s.ApplyAs(p, 0), s.ApplyAs(p, 1)
	ids := []string{booked.ApplicantID, invited.ApplicantID}
	s.MoveQuietly(p, "interview", ids...)
	slots := s.LaySlots(p, 2)
	s.Invite(p, ids...)
	booked.Book(slots[0])
	equal(t, "skipped", s.Transfer(p, to, ids).Skipped[0].ApplicantID, booked.ApplicantID)
	invited.Book(slots[1])
	equal(t, "who expects an interview", idsOf(s.Find("expecting", "true")), ids[1:])
	equal(t, "notices", s.Announce(p, J{"filter": J{"stage": "rejected"}}).Total, 0)

	t.Log("the transfer is undone by hand")
	s.MoveQuietly(p, "interview", invited.ApplicantID)
	s.Settle()
	s.MoveQuietly(to, "rejected", s.Find("posting_id", to)[0].ID)
	equal(t, "notices", s.Announce(to, J{"filter": J{"stage": "rejected"}}).Total, 0)
}

func TestHireIsToldOfEvenAnExtraCopy(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	id := j.copied(J{"keep": true})
	j.MoveQuietly(j.to, "hired", id)
	equal(t, "not told", idsOf(j.Find("told", "false")), []string{id})
}

func TestTransferShowsABlindReviewerNoAnswerThatWasHiddenFromOne(t *testing.T) {
	s := stacktest.New(t)
	asking := func(identifying bool) string {
		return s.NewPosting(J{"blind": true, "questions": []J{{"id": "q", "label": "Where?", "type": "text", "identifying": identifying}}})
	}
	from, to := asking(true), asking(false)
	s.Transfer(from, to, []string{s.Apply(from, 0, J{"answers": J{"q": "A university"}})})
	equal(t, "answers", len(s.Applicant(s.Find("posting_id", to)[0].ID).Answers), 0)
}

func TestCorrectionChangesOnlyItsOwnFieldsOfACopy(t *testing.T) {
	j := withTwoJobs(t, nil, nil)
	id := j.copied()
	j.Do("PATCH /v1/applicants/"+id, J{"name": "As staff wrote it"}, nil)
	j.me.Correct(J{"phone": "010-0000-7777"})
	j.Settle()
	equal(t, "the copy", []string{j.Applicant(id).Name, j.Applicant(id).Phone}, []string{"As staff wrote it", "+821000007777"})
}
