package behaviour

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"jiwon/internal/app"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local"
	"jiwon/internal/local/stacktest"
)

func TestMemberIsInvitedOnceAndChangedInPlace(t *testing.T) {
	s, p := setup(t)
	id, mina := s.Apply(p, 0), s.NewMember("Mina", access.Recruiter)
	s.Do("POST /v1/members", J{"email": mina.Email}, nil)
	mails := s.MailsTo()[mina.Email]
	equal(t, "invitations", len(mails), 1)
	s.Advance(6 * 24 * time.Hour)
	_, err := access.NewGate(app.Hiring(s.DB, s.Files)).
		SignIn(t.Context(), access.Token(regexp.MustCompile(`/sign-in/(\S+)`).FindStringSubmatch(mails[0].Body)[1]))
	s.Must(err)

	mina.Do("POST /v1/applicants/"+id+"/notes", J{"text": "x"}, nil)
	equal(t, "author", s.Applicant(id).Notes[0].Author, "Mina")
	s.Do("PATCH /v1/members/"+mina.MemberID, J{"name": "김미나", "role": "reviewer"}, nil)
	equal(t, "author", s.Applicant(id).Notes[0].Author, "김미나")
	mina.Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)

	equal(
		t,
		"bad fields",
		locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/members/"+mina.MemberID, J{"name": "key:first", "role": "owner"})),
		[]string{"body.name", "body.role"},
	)
	s.Refused(http.StatusConflict, "PATCH /v1/members/"+access.MemberID(s.ID, stacktest.Admin), J{"role": "reviewer"})
	s.Refused(http.StatusUnprocessableEntity, "POST /v1/keys", J{"role": "reviewer"})
}

func TestOnlyAnAdminsKeyActsForAMemberAndIsLoggedUnderBoth(t *testing.T) {
	s, p := setup(t)
	id, rae := s.Apply(p, 0), s.NewReviewers(p, "Rae")[0]
	rae.Applicant(id)
	var log api.List[staff.Access]
	s.Do("GET /v1/access-log", nil, &log)
	equal(t, "the line", []string{log.Items[0].Actor, log.Items[0].MemberID, log.Items[0].Via}, []string{rae.Email, rae.MemberID, "key:first"})
	rae.Refused(http.StatusForbidden, "GET /v1/access-log", nil)

	var key struct {
		Secret string `json:"api_key"`
	}
	s.Do("POST /v1/keys", J{"role": "recruiter"}, &key)
	borrowed := rae
	borrowed.Client.Key, borrowed.Client.OnBehalfOf = key.Secret, access.MemberID(s.ID, stacktest.Admin)
	borrowed.Refused(http.StatusForbidden, "GET /v1/postings", nil)
	for _, stranger := range []string{" ", "nobody", s.NewCompany("Other").NewMember("Rae", access.Admin).MemberID} {
		rae.Client.OnBehalfOf = stranger
		rae.Refused(http.StatusUnauthorized, "GET /v1/postings", nil)
	}
}

func TestReviewerIsShutOutAtOnceAndTheirReviewsStayUnderTheirName(t *testing.T) {
	s, p := setup(t)
	id, other, team := s.Apply(p, 0), s.NewPosting(), s.NewReviewers(p, "Rae", "Sam")
	s.Apply(other, 1)
	for _, reviewer := range team {
		reviewer.Score(id, 4)
		equal(t, "their list", idsOf(reviewer.Find()), []string{id})
		reviewer.Refused(http.StatusNotFound, "GET /v1/postings/"+other, nil)
	}

	s.Do("DELETE /v1/members/"+team[1].MemberID, nil, nil)
	team[1].Refused(http.StatusUnauthorized, "GET /v1/applicants/"+id, nil)
	s.Do("POST /v1/members", J{"email": team[1].Email, "role": "reviewer"}, nil)
	team[1].Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)
	s.Do("DELETE /v1/members/"+team[1].MemberID, nil, nil)
	s.Do("PATCH /v1/postings/"+p, J{"reviewers": []string{}}, nil)
	team[0].Refused(http.StatusNotFound, "PUT /v1/applicants/"+id+"/reviews/applied", J{"recused": true})
	equal(t, "their list", team[0].Page().Total, 0)
	equal(t, "names", api.Map(s.Reviews(id), func(r staff.Review) string { return r.Name }), []string{"Rae", "Sam"})
}

func TestRestrictedPostingIsOnlyItsTeams(t *testing.T) {
	s, _ := setup(t)
	in, out, judge := s.NewMember("In", access.Recruiter), s.NewMember("Out", access.Recruiter), s.NewMember("Judge", access.Recruiter)
	equal(
		t,
		"shutting oneself out",
		locations(in.Refused(http.StatusUnprocessableEntity, "POST /v1/postings", J{"title": "CFO", "restricted": true})),
		[]string{"body.recruiters"},
	)
	p := in.NewPosting(
		J{
			"restricted": true,
			"recruiters": stacktest.IDs(in),
			"reviewers":  stacktest.IDs(judge),
			"followers":  []string{in.Email, out.Email, "list@example.com"},
		},
	)
	id := s.Apply(p, 0)
	mails := s.MailsTo()
	equal(
		t,
		"mails beside the invitation",
		[]int{len(mails[in.Email]) - 1, len(mails[out.Email]) - 1, len(mails["list@example.com"])},
		[]int{1, 0, 0},
	)

	judge.Score(id, 3)
	judge.Refused(http.StatusForbidden, "PATCH /v1/applicants/"+id, J{"stage": "hired"})
	out.Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)

	s.Break(local.MailFault)
	s.Apply(p, 1)
	s.Settle()
	var replayed staff.Replayed
	out.Do("POST /v1/dead-letters/replay", nil, &replayed)
	equal(
		t,
		"dead letters outside, replayed, and inside",
		[]int{len(out.DeadLetters()), replayed.Replayed, len(in.DeadLetters())},
		[]int{0, 0, 2},
	)
	out.Refused(http.StatusNotFound, "POST /v1/dead-letters/"+in.DeadLetters()[0].ID+"/discard", nil)

	s.Do("PATCH /v1/members/"+in.MemberID, J{"role": "reviewer"}, nil)
	in.Refused(http.StatusNotFound, "GET /v1/applicants/"+id, nil)
}

func TestRecruiterInvitesAReviewerToOnePostingAndGivesNoMore(t *testing.T) {
	s, p := setup(t)
	mina, route := s.NewMember("Mina", access.Recruiter), "POST /v1/postings/"+p+"/reviewers"
	var invited, admin struct{ ID, Name, Role string }
	mina.Do(route, J{"email": "New@example.com", "name": "Noor"}, &invited)
	mina.Do(route, J{"email": "new@example.com"}, nil)
	mina.Do(route, J{"email": stacktest.Admin, "name": "Renamed"}, &admin)
	equal(t, "members", []string{invited.Name, invited.Role, admin.Name, admin.Role}, []string{"Noor", "reviewer", "", "admin"})
	equal(t, "reviewers", s.Posting(p).Reviewers, []string{invited.ID, admin.ID})
	equal(t, "invitations", len(s.MailsTo()["new@example.com"]), 1)
	equal(
		t,
		"bad names",
		locations(
			s.Refused(
				http.StatusUnprocessableEntity,
				"PATCH /v1/postings/"+p,
				J{"reviewers": []string{"nobody"}, "recruiters": []string{invited.ID}},
			),
		),
		[]string{"body.recruiters[0]", "body.reviewers[0]"},
	)
}

func TestEditThatDoesNotKnowOfIdentifyingRevealsNothing(t *testing.T) {
	school := J{"id": "school", "label": "School", "type": "text"}
	s, p := setup(t, J{"blind": true, "questions": []J{stacktest.With(school, J{"identifying": true})}})
	id, rae := s.Apply(p, 0, J{"answers": J{"school": "KAIST"}}), s.NewReviewers(p, "Rae")[0]
	for _, questions := range [][]J{{school}, {}, {school}} {
		s.Do("PATCH /v1/postings/"+p, J{"questions": questions}, nil)
		equal(t, "answers", len(rae.Applicant(id).Answers), 0)
	}
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{stacktest.With(school, J{"identifying": false})}}, nil)
	equal(t, "answers", len(rae.Applicant(id).Answers), 1)
	equal(t, "the code finds them for a recruiter", idsOf(s.Find("q", strings.ToLower(rae.Applicant(id).Name))), []string{id})
}

func TestWhatWasWrittenWithTheNameInViewStaysHiddenOnceThePostingIsBlind(t *testing.T) {
	s, p := setup(t)
	id, team := s.Apply(p, 0), s.NewReviewers(p, "Rae", "Sam", "Tam")
	notes := "/v1/applicants/" + id + "/notes"
	team[0].Score(id, 4, J{"comment": "Named"})
	note := team[0].Create("POST "+notes, J{"text": "Named"})
	s.Do("PATCH /v1/postings/"+p, J{"blind": true}, nil)
	team[0].Score(id, 5, J{"comment": "Named"})
	team[0].Do("PATCH "+notes+"/"+note, J{"text": "Named again"}, nil)
	team[1].Score(id, 3, J{"comment": "Blind"})
	team[1].Do("POST "+notes, J{"text": "Blind"}, nil)
	team[2].Score(id, 3)
	equal(t, "comments", api.Map(team[2].Reviews(id), func(r staff.Review) string { return r.Comment }), []string{"", "Blind", ""})
	equal(t, "notes", api.Map(team[2].Applicant(id).Notes, func(n staff.Note) string { return n.Text }), []string{"Blind"})
}
