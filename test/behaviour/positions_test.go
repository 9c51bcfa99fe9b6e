package behaviour

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/local/stacktest"
)

func jobQuestion(options ...string) J {
	return J{"id": "job", "label": "Job", "type": "choice", "options": options}
}

// positions is a posting for Backend and Design, each with two reviewers and some applicants.
type positions struct {
	*stacktest.Stack
	id     string
	team   map[string][]stacktest.Member
	people map[string][]stacktest.Self
}

func withPositions(t *testing.T, each int) positions {
	t.Helper()
	s, id := setup(t, J{"questions": []J{jobQuestion("Backend", "Design")}})
	p := positions{s, id, map[string][]stacktest.Member{}, map[string][]stacktest.Self{}}
	settings := J{}
	for i, name := range []string{"Backend", "Design"} {
		p.team[name] = []stacktest.Member{s.NewMember(name+"1", access.Reviewer), s.NewMember(name+"2", access.Reviewer)}
		settings[name] = J{"target": 1 + i, "reviewers": stacktest.IDs(p.team[name]...)}
		for n := range each {
			p.people[name] = append(p.people[name], s.ApplyAs(id, i*each+n, J{"answers": J{"job": name}}))
		}
	}
	s.Settle()
	p.edit(J{"position_question": "job", "positions": settings}) // after they have applied, which rewrites no row
	return p
}

func (p positions) edit(fields J) (edited staff.Posting) {
	p.T.Helper()
	p.Do("PATCH /v1/postings/"+p.id, fields, &edited)
	return edited
}

func (p positions) ids(position string) []string {
	return api.Map(p.people[position], func(me stacktest.Self) string { return me.ApplicantID })
}

func warningCodes(p staff.Posting) string { return fmt.Sprint(p.Warnings) }

func offered(me stacktest.Self) []string {
	me.T.Helper()
	var slots struct{ Items []struct{ ID string } }
	me.Do(me.Route("GET")+"/slots", nil, &slots)
	return api.Map(slots.Items, func(s struct{ ID string }) string { return s.ID })
}

func TestEachPositionIsListedAssignedCutAndReportedApart(t *testing.T) {
	p := withPositions(t, 4)
	nobody := p.Apply(p.id, 20)
	page := p.Page("posting_id", p.id, "position", "Design")
	equal(t, "the list", sorted(idsOf(page.Items)...), sorted(p.ids("Design")...))
	equal(t, "the counts", []any{page.Stages["applied"], page.Positions}, []any{4, map[string]int{"Backend": 4, "Design": 4}})
	equal(t, "a typo", locations(p.Refused(422, "GET /v1/applicants?position=Desing&posting_id="+p.id, nil)), []string{"query.position"})

	assigned := p.Assign(p.id, 2, slices.Concat(p.team["Backend"], p.team["Design"]))
	equal(t, "nobody reviews the one without a position", []any{assigned.Lacking, p.Applicant(nobody).AssignedTo}, []any{1, []string{}})
	for name, team := range p.team {
		equal(t, "what a reviewer sees", sorted(idsOf(team[0].Find())...), sorted(p.ids(name)...))
		for n, id := range p.ids(name) {
			equal(t, "the reviewers", p.Applicant(id).AssignedTo, sorted(stacktest.IDs(team...)...))
			team[0].Score(id, map[string][]int{"Backend": {5, 5, 4, 3}, "Design": {1, 3, 2, 1}}[name][n])
		}
	}
	stranger := p.ids("Backend")[0]
	p.team["Design"][0].Refused(404, "GET /v1/applicants/"+stranger, nil)
	p.team["Design"][0].Refused(404, "PUT /v1/applicants/"+stranger+"/reviews/applied", J{"scores": J{"overall": 1}})

	cut := p.Page("posting_id", p.id, "top", "1", "top_per", "target")
	equal(t, "one and two", sorted(idsOf(cut.Items)...), sorted(stranger, p.ids("Design")[1], p.ids("Design")[2]))
	equal(t, "the tie", fmt.Sprint(*cut.Tie), "{5 1 1 [Backend]}")
	equal(t, "one of each", len(p.Find("posting_id", p.id, "top", "1", "top_per", "position")), 2)

	p.MoveQuietly(p.id, "hired", p.ids("Design")[1])
	report := func(query string) (f reports.Funnel) {
		p.Do("GET /v1/postings/"+p.id+"/funnel"+query, nil, &f)
		return f
	}
	want := "[{Backend 1 {4 4 0 0}} {Design 2 {4 3 1 0}} { 0 {1 1 0 0}}]"
	equal(t, "the report", fmt.Sprint(report("").Positions), want)
	p.Do("DELETE /v1/applicants/"+p.ids("Design")[1]+"?at_their_request=true", nil, nil)
	p.Settle()
	equal(t, "after an erasure", []any{fmt.Sprint(report("").Positions), report("?position=Design").Total}, []any{want, 4})
	p.edit(J{"status": "closed"})
	p.Do("DELETE /v1/postings/"+p.id, nil, nil)
	p.Pass(3 * time.Minute)
	equal(t, "after the posting's erasure", fmt.Sprint(report("").Positions), want)
}

func TestSecondChoiceIsStoredApartAndHiddenUntilAMessageNamesIt(t *testing.T) {
	p := withPositions(t, 1)
	me, id := p.people["Backend"][0], p.ids("Backend")[0]
	p.Assign(p.id, 2, p.team["Backend"], J{"filter": J{"position": "Backend"}})
	p.team["Backend"][0].Score(id, 4)
	before, page := me.Get(), fetch(p.Stack, me.Page())
	equal(t, "a typo", locations(p.Refused(422, "PATCH /v1/applicants/"+id, J{"position": "design"})), []string{"body.position"})
	p.Do("PATCH /v1/applicants/"+id, J{"position": "Design"}, nil)

	a := p.Applicant(id)
	equal(t, "the record", fmt.Sprint(a.Position, a.Answers.Domain()["job"], a.PositionUntold), "Design[Backend] true")
	equal(t, "only the review that was given stays", []any{a.AssignedTo, a.Reviews}, []any{stacktest.IDs(p.team["Backend"][0]), 1})
	equal(t, "who sees them", []int{len(p.team["Backend"][0].Find()), len(p.team["Design"][0].Find())}, []int{0, 2})
	contains(t, fmt.Sprint(p.History(id)), "position")
	equal(t, "their application", me.Get(), before)
	equal(t, "their page", fetch(p.Stack, me.Page()), page)

	p.MoveQuietly(p.id, "offer", id)
	contains(t, fmt.Sprint(p.Announce(p.id, J{"dry_run": true}).Warnings), "position_untold")
	p.Announce(p.id)
	equal(t, "after a notice that does not name it", me.Get().Position, "")
	text := J{"posting_id": p.id, "filter": J{}, "subject": "For {{position}}", "body": "A"}
	contains(t, fmt.Sprint(p.Message(p.Create("POST /v1/messages", stacktest.With(text, J{"dry_run": true}))).Warnings), "tells_position")
	p.Message(p.Create("POST /v1/messages", text))
	mails := p.MailsTo()[stacktest.Email(0)]
	equal(t, "then", []any{mails[len(mails)-1].Subject, me.Get().Position, p.Applicant(id).PositionUntold}, []any{"For Design", "Design", false})

	p.Do("PATCH /v1/applicants/"+id, J{"position": nil}, nil)
	equal(t, "moved back quietly", []any{p.Applicant(id).Position, me.Get().Position}, []any{"Backend", "Design"})
	p.Refused(409, "PUT /v1/applicants/"+id+"/told-position", J{"position": "Design"})
	p.Do("PUT /v1/applicants/"+id+"/told-position", J{"position": "Backend"}, nil)
	equal(t, "told by phone", me.Get().Position, "")
	p.Do("PATCH /v1/applicants/"+id, J{"position": "Design"}, nil)
	p.Settle()
	p.AuditIsClean()
	me.Do(me.Route("DELETE"), nil, nil)
	p.Certified()
	equal(t, "what erasure leaves of it", p.Traces(`"told_position":`), nil)
}

func TestAutomaticMailNamesOnlyThePositionThatTheyKnowOf(t *testing.T) {
	p := withPositions(t, 0)
	p.Do("PATCH /v1/company", J{"templates": J{"receipt": J{"subject": "For {{position}}", "body": "{{link}}"}}}, nil)
	_, release := p.Stall(by("notify", "TransactWriteItems"))
	p.Do("PATCH /v1/applicants/"+p.Apply(p.id, 0, J{"answers": J{"job": "Backend"}}), J{"position": "Design"}, nil)
	release()
	p.Settle()
	equal(t, "the receipt", p.MailsTo()[stacktest.Email(0)][0].Subject, "For Backend")
}

func TestApplicantIsOfferedOnlyTheSlotsOfTheirPositionAndInvitation(t *testing.T) {
	p := withPositions(t, 2)
	backend := p.LaySlots(p.id, 2, J{"positions": []string{"Backend"}})
	panel := p.LaySlots(p.id, 1, J{"interviewers": stacktest.IDs(p.team["Backend"]...)}) // for Backend, without saying so
	anyone := p.LaySlots(p.id, 1)
	slots := func(fields J) J {
		return J{"stage": "interview", "slots": []J{stacktest.With(fields, J{"starts_at": p.Now().Add(time.Hour), "minutes": 5})}}
	}
	for _, fields := range []J{
		{"positions": []string{"Sales"}}, {"positions": []string{"Design"}, "interviewers": stacktest.IDs(p.team["Backend"][0])},
		{"interviewers": stacktest.IDs(p.team["Backend"][0], p.team["Design"][0])},
	} {
		p.Refused(422, "POST /v1/postings/"+p.id+"/slots", slots(fields))
	}
	designer, engineer, chosen := p.people["Design"][0], p.people["Backend"][0], p.people["Backend"][1]
	sent := p.Invite(p.id, append(p.ids("Design"), engineer.ApplicantID)...)
	equal(t, "five seats for three, but one for two designers", sent.Seats.ShortIn, []string{"Design"})
	equal(t, "a designer's", offered(designer), anyone)
	designer.Refused(404, designer.Booking("PUT"), J{"slot_id": panel[0]})
	equal(t, "booked by staff", p.Refused(409, "PUT /v1/applicants/"+designer.ApplicantID+"/booking", J{"slot_id": backend[0]}).Code,
		"other_position")
	equal(t, "a designer's reviewer sees", len(p.team["Design"][0].Slots(p.id)), 1)

	all := sorted(slices.Concat(backend, panel, anyone)...)
	p.Do("PATCH /v1/applicants/"+engineer.ApplicantID, J{"position": "Design"}, nil)
	equal(t, "a quiet move changes no offer", sorted(offered(engineer)...), all)
	p.Do("PUT /v1/applicants/"+engineer.ApplicantID+"/told-position", J{"position": "Design"}, nil)
	equal(t, "once they are told", offered(engineer), anyone)

	p.MoveQuietly(p.id, "interview", chosen.ApplicantID)
	invitation := J{"posting_id": p.id, "ids": []string{chosen.ApplicantID}, "stage": "interview", "reply_by": p.Now().Add(time.Hour)}
	equal(t, "no such slot", locations(p.Refused(422, "POST /v1/invitations", stacktest.With(invitation, J{"slots": []string{"x"}}))),
		[]string{"body.slots"})
	preview := p.Create("POST /v1/invitations", stacktest.With(invitation, J{"slots": backend[1:], "dry_run": true}))
	equal(t, "the seats on offer", p.Message(p.Create("POST /v1/invitations", J{"preview": preview})).Seats.Free, 1)
	equal(t, "the chosen slot", offered(chosen), backend[1:])
	chosen.Refused(404, chosen.Booking("PUT"), J{"slot_id": backend[0]})
	chosen.Book(backend[1])
	p.Settle()
	p.AuditIsClean()
}

func TestEditOfPositionsNeverShowsAReviewerMoreUnasked(t *testing.T) {
	p := withPositions(t, 1)
	rae := p.team["Design"][0]
	p.edit(J{"reviewers": stacktest.IDs(rae)})
	equal(t, "named on the posting too", idsOf(rae.Find()), p.ids("Design"))

	renamed := p.edit(J{"questions": []J{jobQuestion("Backend", "Product design")}})
	contains(t, warningCodes(renamed), "position_kept")
	equal(t, "after their option has left the form", []any{idsOf(rae.Find()), renamed.Positions["Design"].Former},
		[]any{p.ids("Design"), true})
	for _, questions := range [][]J{{}, {{"id": "job", "label": "Job", "type": "text"}}} {
		contains(t, fmt.Sprint(p.Refused(422, "PATCH /v1/postings/"+p.id, J{"questions": questions})), "position_question")
	}
	contains(t, warningCodes(p.edit(J{"positions": J{"Design": J{"reviewers": []string{}}}})), "reviewers_dropped")
	rae.Refused(http.StatusNotFound, "GET /v1/postings/"+p.id, nil)

	p.Do("DELETE /v1/members/"+p.team["Backend"][0].MemberID, nil, nil)
	equal(t, "after a member has left", p.Posting(p.id).Positions["Backend"].Reviewers, stacktest.IDs(p.team["Backend"][1]))
	many := jobQuestion(strings.Fields("0 1 2 3 4 5 6 7 8 9 a b c d e f g h i j k l m n o p q r s t u")...)
	contains(t, fmt.Sprint(p.Refused(422, "PATCH /v1/postings/"+p.id, J{"questions": []J{many}})), "too_many_positions")
}

func TestExportHasThePosition(t *testing.T) {
	p := withPositions(t, 1)
	p.Do("PATCH /v1/applicants/"+p.ids("Backend")[0], J{"position": "Design"}, nil)
	file := exportedCSV(p.Stack, p.id)
	contains(t, file, "배정 직무")
	equal(t, "both are in Design, and one answered so", strings.Count(file, "Design"), 3)
}
