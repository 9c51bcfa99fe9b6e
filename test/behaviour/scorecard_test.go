package behaviour

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/local/stacktest"
)

var veteran = J{"id": "veteran", "label": "Veteran", "type": "choice", "options": []string{"Yes", "No"}, "audience": "recruiters"}

func TestScoresAreOnTheirCardsScaleAndCompareAcrossScales(t *testing.T) {
	p := withPositions(t, 1)
	p.edit(J{"scorecards": J{"applied": J{"scale": 10}}, "positions": J{"Design": J{"scorecards": J{"applied": J{
		"scale": 100, "criteria": []J{{"id": "overall", "label": "Craft", "guidance": "Ask about a failure."}},
	}}}}})
	engineer, designer := p.ids("Backend")[0], p.ids("Design")[0]
	p.team["Backend"][0].Refused(422, "PUT /v1/applicants/"+engineer+"/reviews/applied", J{"scores": J{"overall": 11}})
	p.Refused(422, "PATCH /v1/postings/"+p.id, J{"scorecards": J{"applied": J{"scale": 7}}})
	p.team["Backend"][0].Score(engineer, 9, J{"recommendation": "yes"})
	p.team["Design"][0].Score(designer, 87, J{"recommendation": "no"})
	equal(t, "before giving their own", len(p.team["Design"][1].Find()[0].Recommendations), 0)
	p.team["Design"][1].Score(designer, 50, J{"recommendation": "no"})

	shown := func() (all []string) {
		for _, s := range p.Find("posting_id", p.id, "sort", "-score") {
			all = append(all, fmt.Sprint(*s.Score, "/", s.Scale, " ", s.Recommendations, s.Split))
		}
		return all
	}
	equal(t, "9 of 10 is above 68.5 of 100", shown(), []string{"9/10 map[yes:1] false", "68.5/100 map[no:2] false"})
	equal(t, "a least score is on each one's scale", idsOf(p.Find("posting_id", p.id, "min_score", "60")), []string{designer})

	guided := J{"scale": 100, "criteria": []J{{"id": "overall", "label": "Craft", "guidance": "Ask about a success."}}}
	equal(t, "new guidance outdates nothing", warningCodes(p.edit(J{"positions": J{"Design": J{"scorecards": J{"applied": guided}}}})), "[]")
	contains(t, warningCodes(p.edit(J{"scorecards": J{"applied": J{"scale": 100}}})), "Reviews already given in 접수: 1.")
	r := p.Reviews(engineer)[0]
	equal(t, "the review keeps its scale", fmt.Sprint(*r.Score, r.Scale, r.EarlierCard, p.Reviews(designer)[0].EarlierCard), "9 10 true false")
	equal(t, "and the list converts it", shown()[0], "90/100 map[yes:1] false")

	p.team["Design"][0].Score(designer, 90, J{"recommendation": "unsure"})
	equal(t, "40 apart", shown()[1], "70/100 map[no:1 unsure:1] true")
	history := p.History(designer)
	contains(t, fmt.Sprint(history[len(history)-1].Changes), "recommendation")
	p.Settle()
	p.AuditIsClean()
}

func TestBonusCountsInTheCutStandsApartAndIsHiddenFromReviewers(t *testing.T) {
	s, p := setup(t, J{
		"questions": []J{veteran, jobQuestion("Backend")}, "position_question": "job",
		"scorecards": J{"applied": J{"bonus": []J{{"question": "veteran", "equals": "Yes", "percent": 10}}}},
		"positions":  J{"Backend": J{"scorecards": J{"applied": J{"scale": 100}}}},
	})
	rae := s.NewReviewers(p, "Rae")[0]
	ids := []string{s.Apply(p, 0, J{"answers": J{"job": "Backend"}}), s.Apply(p, 1, J{"answers": J{"job": "Backend", "veteran": "Yes"}})}
	s.Apply(p, 2, J{"answers": J{"veteran": "Yes"}})
	rae.Score(ids[0], 85)
	rae.Score(ids[1], 80)
	best := s.Find("posting_id", p, "top", "1")[0]
	equal(t, "the best", fmt.Sprint(best.ID, " ", *best.Score, best.Bonus, s.Applicant(ids[1]).Bonus), ids[1]+" 80 10 10")
	equal(t, "a bonus alone takes no place", len(s.Find("posting_id", p, "top", "5")), 2)
	equal(t, "nor does it lift anyone over a least score", idsOf(s.Find("posting_id", p, "min_score", "81")), ids[:1])
	equal(t, "a reviewer's best", idsOf(rae.Find("posting_id", p, "top", "1")), ids[:1])
	contains(t, exportedCSV(s, p), "접수 · 가점")

	for bonus, location := range map[string]string{
		`{"question":"veteran","equals":"Maybe","points":1}`: "equals", `{"question":"none","equals":"Yes","points":1}`: "question",
		`{"question":"veteran","equals":"Yes","points":6}`: "points", `{"question":"veteran","equals":"Yes","points":1,"percent":1}`: "points",
	} {
		refused := s.Refused(422, "PATCH /v1/postings/"+p, J{"scorecards": J{"applied": J{"bonus": []any{json.RawMessage(bonus)}}}})
		equal(t, bonus, locations(refused), []string{"body.scorecards.applied.bonus[0]." + location})
	}
	contains(t, fmt.Sprint(s.Refused(422, "PATCH /v1/postings/"+p, J{"questions": []J{jobQuestion("Backend")}})), "option_has_bonus")
}

func TestPostingIsBlindInSomeStagesAndLetsOneFileThrough(t *testing.T) {
	files := []J{{"id": "work", "label": "Portfolio", "type": "file"}, {"id": "degree", "label": "Degree", "type": "file"}}
	s, p := setup(t, J{"questions": files, "blind_stages": []string{"screening"}, "blind_file": "work"})
	team := s.NewReviewers(p, "Rae", "Sam")
	upload := func(name string) string { return s.Upload(p, application.Attachment, name, []byte("A drawing")) }
	id := s.Apply(p, 0, J{"name": "Ada Kim", "answers": J{"work": upload("Ada Kim.txt"), "degree": upload("Ada's degree.txt")}})
	s.Settle()
	code := s.Applicant(id).BlindCode
	seen := team[0].Applicant(id)
	equal(t, "the files", fmt.Sprint(len(seen.Attachments), seen.Attachments[0].Filename), "1"+code+".txt")
	equal(t, "its content", fetchFrom(s, seen.Attachments[0].URL), "A drawing")
	equal(t, "the name shows", strings.Contains(fmt.Sprint(seen), "Ada"), false)
	equal(t, "a search for the file's name", len(team[0].Find("text", "Ada")), 0)

	names := func() []string {
		return []string{team[0].Applicant(id).Name, team[0].Find()[0].Name, team[1].Find()[0].Name}
	}
	s.Assign(p, 1, team[:1])
	equal(t, "before the blind stage, only whoever is assigned", names(), []string{"Ada Kim", "Ada Kim", code})
	team[0].Score(id, 3, J{"comment": "Ada is good"})
	for stage, want := range map[string]string{"screening": code, "interview": "Ada Kim", "rejected": code} {
		s.MoveQuietly(p, stage, id)
		equal(t, stage, names(), []string{want, want, want})
		equal(t, "a comment by one who saw the name", team[1].Reviews(id)[0].Comment != "", want != code)
	}
	var edited staff.Posting
	s.Do("PATCH /v1/postings/"+p, J{"blind_stages": []string{}}, &edited)
	equal(t, "without stages it is blind in all", edited.Blind, true)
}

func TestPackHasOnlyWhatAReviewerMaySeeWhoeverPrintsIt(t *testing.T) {
	s, p := setup(t, J{
		"questions": []J{veteran, {"id": "why", "label": "Why", "type": "long_text"}},
		"staff_fields": []J{{"id": "pay", "label": "Pay", "type": "number"},
			{"id": "test", "label": "Test", "type": "number", "audience": "team"}},
		"scorecards": J{"interview": J{
			"criteria": []J{{"id": "overall", "label": "Craft", "guidance": "Ask why."}},
			"bonus":    []J{{"question": "veteran", "equals": "Yes", "points": 1}},
		}},
	})
	rae, mina := s.NewReviewers(p, "Rae")[0], s.NewMember("Mina", access.Recruiter)
	id := s.Apply(p, 0, J{"answers": J{"veteran": "Yes", "why": "To build"}})
	s.Do("PATCH /v1/applicants/"+id, J{"staff_fields": J{"pay": 5, "test": 90}}, nil)
	rae.Score(id, 4)
	s.MoveQuietly(p, "interview", id)
	for _, m := range []stacktest.Member{rae, mina} {
		m.Do("PUT /v1/applicants/"+id+"/reviews/interview", J{"scores": J{"overall": 2}}, nil)
	}
	var pack staff.Pack
	mina.Do("GET /v1/applicants/"+id+"/pack/interview", nil, &pack)
	equal(t, "the pack", fmt.Sprint(pack.Answers.Domain(), pack.StaffFields.Domain(), len(pack.Reviews), pack.Scorecard),
		"map[why:[To build]] map[test:[90]] 1 {[{overall Craft 1 Ask why.}] 0 []}")
}

func TestCheckInIsForTheDayAndReplacesANoShow(t *testing.T) {
	s, p := setup(t)
	me, slot := s.ApplyAs(p, 0), s.LaySlots(p, 1)[0]
	s.Invite(p, me.ApplicantID)
	route := " /v1/applicants/" + me.ApplicantID + "/check-in/interview"
	s.Refused(404, "PUT"+route, nil)
	me.Book(slot)
	equal(t, "three days before", s.Refused(409, "PUT"+route, nil).Code, "too_early")
	s.Pass(72*time.Hour + time.Minute)
	before, mails := me.Get(), len(s.MailsTo()[stacktest.Email(0)])
	s.Do("PUT /v1/applicants/"+me.ApplicantID+"/no-show/interview", nil, nil)
	s.Do("PUT"+route, nil, nil)
	first := s.Slots(p)[0].Applicants[0]
	s.Pass(time.Minute)
	s.Do("PUT"+route, nil, nil)
	equal(t, "checked in once", []any{first.NoShow, first.ArrivedAt.IsZero(), s.Slots(p)[0].Applicants[0]}, []any{false, false, first})
	equal(t, "they learn nothing", []any{me.Get(), len(s.MailsTo()[stacktest.Email(0)])}, []any{before, mails})
	s.Do("DELETE"+route, nil, nil)
	equal(t, "taken back", s.Slots(p)[0].Applicants[0].ArrivedAt.IsZero(), true)
}
