package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/local/stacktest"
)

func othersOf(c stacktest.Company, id string) []string {
	return api.Map(c.Others(id), func(o staff.OtherApplication) string { return o.ID })
}

func TestOtherApplicationsShowWithTheirOutcomeUntilDismissed(t *testing.T) {
	s, p := setup(t)
	old, q := s.Apply(p, 0, J{"name": "Ada Kim", "phone": "010-1111-2222"}), s.NewPosting()
	s.Do("PATCH /v1/applicants/"+old, J{"stage": "rejected", "reason": "do_not_reconsider"}, nil)
	byMail, byPhone := s.Apply(q, 0), s.Apply(q, 1, J{"name": "ADAKIM", "phone": "+821011112222"})
	s.Apply(q, 2, J{"name": "Her Brother", "phone": "010-1111-2222"})
	seen := s.Others(byMail)[0]
	equal(t, "the old one", []any{seen.ID, seen.Outcome, seen.Reason, seen.MatchedBy},
		[]any{old, posting.NotHired, "do_not_reconsider", duplicates.SameEmail})
	equal(t, "its others", othersOf(s.Company, old), []string{byPhone, byMail})

	s.Do("PUT /v1/applicants/"+byPhone+"/applications/"+old+"/dismissal", nil, nil)
	equal(t, "once dismissed", [][]string{othersOf(s.Company, old), othersOf(s.Company, byPhone)}, [][]string{{byMail}, {}})
	s.Do("DELETE /v1/applicants/"+old+"/applications/"+byPhone+"/dismissal", nil, nil)
	equal(t, "once restored from the other side", othersOf(s.Company, byPhone), []string{old})
}

func TestOtherApplicationsLeaveOutWhatTheViewerMayNotSee(t *testing.T) {
	s, p := setup(t)
	rae, out := s.NewReviewers(p, "Rae")[0], s.NewMember("Out", access.Recruiter)
	team := J{"reviewers": stacktest.IDs(rae)}
	id, open, unnamed := s.Apply(p, 0), s.Apply(s.NewPosting(team), 0), s.Apply(s.NewPosting(), 0)
	blindPosting := s.NewPosting(team, J{"blind": true})
	s.Transfer(p, blindPosting, []string{id}, J{"keep": true})
	blind, restricted := s.Find("posting_id", blindPosting)[0].ID, s.Apply(s.NewPosting(J{"restricted": true}), 0)
	s.Do("PATCH /v1/applicants/"+open, J{"stage": "rejected", "reason": "do_not_reconsider"}, nil)
	equal(t, "an admin's", othersOf(s.Company, id), []string{restricted, blind, unnamed, open})
	equal(t, "a recruiter's", othersOf(out.Company, id), []string{blind, unnamed, open})
	equal(t, "a reviewer's, without the reason", []any{othersOf(rae.Company, id), rae.Others(id)[0].Reason}, []any{[]string{open}, ""})
	equal(t, "a reviewer's, from the blind one", othersOf(rae.Company, blind), []string{})
	out.Refused(404, "PUT /v1/applicants/"+id+"/applications/"+restricted+"/dismissal", nil)
}

func TestReasonIsGivenForOneOrManyAndOutlivesItsPlaceOnTheList(t *testing.T) {
	s, p := setup(t)
	me, ids := s.ApplyAs(p, 9), s.Register(p, 0, 3)
	s.Do("PATCH /v1/company",
		J{"reasons": []J{{"id": "visa", "label": "Zqxvisa", "by": "company"}, {"id": "pay", "label": "Pay", "by": "applicant"}}}, nil)
	s.Refused(422, "PATCH /v1/applicants/"+ids[0], J{"reason": "visa"})
	s.Refused(422, "PATCH /v1/applicants/"+ids[0], J{"stage": "rejected", "reason": "not_qualified"})
	s.Refused(422, "POST /v1/moves", J{"posting_id": p, "ids": ids, "to_stage": "offer", "reason": "visa"})
	s.Create("POST /v1/moves",
		J{"posting_id": p, "ids": []string{ids[0], me.ApplicantID}, "to_stage": "rejected", "reason": "visa", "notify": true})
	s.Do("PATCH /v1/applicants/"+ids[1], J{"stage": "rejected", "reason": "pay"}, nil)
	s.Settle()
	equal(t, "the filter", sorted(idsOf(s.Find("reason", "visa"))...), sorted(ids[0], me.ApplicantID))
	equal(t, "whoever declined is owed no rejection", len(s.Find("told", "false")), 0)
	shown := strings.ToLower(fmt.Sprint(me.Get(), s.MailsTo()[stacktest.Email(9)], fetch(s, me.Page())))
	equal(t, "the applicant sees it", strings.Contains(shown, "visa"), false)

	s.Refused(422, "PATCH /v1/company", J{"reasons": []J{{"id": "pay", "label": "Pay", "by": "company"}}})
	s.Do("PATCH /v1/company", J{"reasons": []J{{"id": "pay", "label": "Pay", "by": "applicant"}}}, nil)
	equal(t, "in the report", companyReport(s.Company, "").Reasons[0], overview.Ending{ID: "visa", Label: "Zqxvisa", By: "company", Count: 2})
	s.Do("PATCH /v1/applicants/"+ids[0], J{"stage": "offer"}, nil)
	equal(t, "once they are back in process", s.Applicant(ids[0]).Reason, "")
}

func TestSourcedPersonNeedsOnlyANameAndAProfileAndComesUpOnTheirDate(t *testing.T) {
	s, p := setup(t)
	register := func(person J) J { return J{"posting_id": p, "applicants": []J{person}} }
	s.Refused(422, "POST /v1/registrations", register(J{"name": "Ada"}))
	s.Refused(422, "POST /v1/registrations", register(J{"name": "Ada", "profile_url": "javascript:alert(1)"}))
	s.Do("POST /v1/registrations", register(J{
		"name": "Ada", "profile_url": "github.com/ada", "channel": "referral", "referrer": "Joon",
		"follow_up_on": s.Now().AddDate(0, 0, 10).Format(time.DateOnly),
	}), nil)
	id, waiting := s.Find()[0].ID, s.Apply(p, 0)
	s.Do("PATCH /v1/applicants/"+id, J{"channel": "meetup", "referrer": nil}, nil)
	a := s.Applicant(id)
	equal(t, "their source", []string{a.Profile, a.Channel, a.Referrer}, []string{"https://github.com/ada", "meetup", ""})
	equal(t, "stuck, and due, today", []int{taskCount(s.Company, reports.Stuck), taskCount(s.Company, reports.FollowUps)}, []int{0, 0})
	s.PassDays(8)
	equal(t, "stuck after 8 days, and due", []any{idsOf(s.Find("stuck", "true")), len(s.Find("follow_up_due", "true"))},
		[]any{[]string{waiting}, 0})
	s.PassDays(3)
	equal(t, "after 11", []int{taskCount(s.Company, reports.Stuck), taskCount(s.Company, reports.FollowUps)}, []int{2, 1})
}

func taskCount(c stacktest.Company, kind reports.Chore) (count int) {
	var todo struct{ Items []reports.Task }
	c.Do("GET /v1/todo", nil, &todo)
	for _, task := range todo.Items {
		if task.Kind == kind {
			count += task.Count
		}
	}
	return count
}

func TestOwnerAdvancesAndDeclinesButNeitherMailsNorHires(t *testing.T) {
	s, p := setup(t, J{"restricted": true})
	rae, boss := s.NewReviewers(p, "Rae")[0], s.NewMember("Boss", access.Reviewer)
	s.Do("PATCH /v1/postings/"+p, J{"owner": boss.MemberID}, nil)
	ids := s.Register(p, 0, 2)
	at := "PATCH /v1/applicants/" + ids[0]
	equal(t, "new for the owner, and for a reviewer", []int{taskCount(boss.Company, reports.New), taskCount(rae.Company, reports.New)},
		[]int{2, 0})
	rae.Refused(403, at, J{"stage": "screening"})
	for _, edit := range []J{{"stage": "screening", "notify": true}, {"stage": "hired"}, {"stage": "screening", "name": "B"},
		{"tags": []string{"a"}}} {
		boss.Refused(403, at, edit)
	}
	boss.Do(at, J{"stage": "screening"}, nil)
	boss.Do(at, J{"stage": "rejected", "reason": "not_qualified"}, nil)
	boss.Refused(403, at, J{"stage": "screening"})
	s.Settle()
	a := s.Applicant(ids[0])
	equal(t, "the decision", []any{a.Stage, a.Reason, *a.Told, len(s.MailsTo()[stacktest.Email(0)])},
		[]any{"rejected", "not_qualified", false, 0})
	s.Do("DELETE /v1/members/"+boss.MemberID, nil, nil)
	equal(t, "the owner once they have left", s.Posting(p).Owner, "")
}

func TestMentionMailsOnlyThoseWhoMayReadTheNoteAndOnlyOnce(t *testing.T) {
	s, p := setup(t)
	rae, out := s.NewReviewers(p, "Rae")[0], s.NewMember("Out", access.Reviewer)
	mina, joon := s.NewMember("Mina", access.Recruiter), s.NewMember("Joon", access.Recruiter)
	id := s.Apply(p, 0)
	var note staff.Note
	mina.Do("POST /v1/applicants/"+id+"/notes", J{"text": "zqxwords @joon @Rae, @Out"}, &note)
	equal(t, "what its author is told", note.Mentions, []application.Mention{
		{MemberID: joon.MemberID, Mailed: true}, {MemberID: rae.MemberID}, {MemberID: out.MemberID},
	})
	mailed := func() []int {
		return api.Map([]stacktest.Member{joon, rae, out}, func(m stacktest.Member) int { return len(mailsWith(s, m.Email, id)) })
	}
	equal(t, "mails", mailed(), []int{1, 0, 0})
	equal(t, "a reviewer sees its effect", strings.Contains(fmt.Sprint(rae.Applicant(id).Effects), "mention"), false)
	mina.Do("PATCH /v1/applicants/"+id+"/notes/"+note.ID, J{"text": note.Text, "audience": "team"}, nil)
	equal(t, "once it is shared", mailed(), []int{1, 1, 0})
	equal(t, "mails with its text", len(mailsWith(s, joon.Email, "zqxwords")), 0)
}

func TestDigestTellsRecruitersOfSubmittedReviews(t *testing.T) {
	s, p := setup(t, J{"language": "en"})
	team, mina := s.NewReviewers(p, "Rae", "Sam"), s.NewMember("Mina", access.Recruiter)
	id := s.Apply(p, 0, J{"name": "Ada Kim"})
	s.Do("PATCH /v1/postings/"+p, J{"digest": "hourly", "followers": []string{mina.Email, team[1].Email}}, nil)
	team[0].Score(id, 4)
	s.Settle()
	s.Pass(time.Hour)
	contains(t, mailsWith(s, mina.Email, "Reviews submitted")[0].Body, "digest: 1\n\n- Ada Kim\n")
	equal(t, "a reviewer's digests", len(mailsWith(s, team[1].Email, "digest")), 0)
}

func TestPostingHasItsOwnNoticesAndItsCopyTakesThemWithItsTemplates(t *testing.T) {
	s, p := setup(t)
	s.Do("PATCH /v1/company", J{"templates": J{"rejected.ko": J{"subject": "A", "body": "The company's"}}}, nil)
	own := J{"rejected": J{"subject": "A", "body": "Our own, {{name}}"}, "receipt": J{"subject": "A", "body": "Our receipt"}}
	s.Do("PATCH /v1/postings/"+p+"/notices", J{"templates": own, "version": 1}, nil)
	s.Refused(409, "PATCH /v1/postings/"+p+"/notices", J{"templates": J{"rejected": J{"subject": "", "body": ""}}, "version": 1})
	s.Create("POST /v1/templates", J{"posting_id": p, "name": "Test link", "translations": J{"ko": J{"subject": "A", "body": "A"}}})
	copied := s.Create("POST /v1/postings/"+p+"/copy", J{"status": "open"})
	for n, c := range []struct{ posting, words string }{{p, "Our own"}, {copied, "Our own"}, {s.NewPosting(), "The company's"}} {
		id := s.Apply(c.posting, n)
		s.MoveQuietly(c.posting, "rejected", id)
		s.Announce(c.posting)
		equal(t, "the notice, and an own receipt",
			[]int{len(mailsWith(s, stacktest.Email(n), c.words)), len(mailsWith(s, stacktest.Email(n), "Our receipt"))},
			[]int{1, 1 - n/2})
	}
	var templates struct{ Items []J }
	s.Do("GET /v1/templates?posting_id="+copied, nil, &templates)
	equal(t, "the copy's template", []any{templates.Items[0]["name"], templates.Items[0]["posting_id"]}, []any{"Test link", copied})
}
