package behaviour

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/ops/audit"
	"jiwon/internal/platform/table"
)

func card(criteria ...J) J { return J{"scorecards": J{"applied": J{"criteria": criteria}}} }

var skillAndFit = card(J{"id": "skill", "label": "Skill", "weight": 3}, J{"id": "fit", "label": "Fit"})

// scoreOf gives 0 for none.
func scoreOf(s staff.Summary) []any { return []any{*cmp.Or(s.Score, new(0.0)), s.Reviews} }

func TestTenReviewersAtOnceGiveAnExactScoreAndCount(t *testing.T) {
	s, p := setup(t, skillAndFit)
	ids, team := s.Register(p, 0, 3), s.NewReviewers(p, strings.Split("A B C D E F G H I J", " ")...)
	for _, id := range ids {
		var group sync.WaitGroup
		for n, reviewer := range team {
			group.Go(func() {
				if _, err := reviewer.Client.Do(
					t.Context(),
					"PUT /v1/applicants/"+id+"/reviews/applied",
					J{"scores": J{"skill": 1 + n%5, "fit": 5}},
					nil,
				); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		equal(t, "the applicant", scoreOf(s.Applicant(id).Summary), []any{3.5, 10})
		equal(t, "the very next list", scoreOf(s.Find("q", s.Applicant(id).Email)[0]), []any{3.5, 10})
		equal(t, "reviews and history", []int{len(s.Reviews(id)), len(s.History(id))}, []int{10, 11})
	}
	s.AuditIsClean()
}

func TestReviewIsDraftedSubmittedChangedAndRecused(t *testing.T) {
	s, p := setup(t, skillAndFit)
	id, rae := s.Apply(p, 0), s.NewReviewers(p, "Rae")[0]
	route := "PUT /v1/applicants/" + id + "/reviews/applied"
	for _, step := range []struct {
		review J
		want   []any
		shown  int
	}{
		{J{"scores": J{"skill": 2}, "draft": true}, []any{0.0, 0}, 0},
		{J{"scores": J{"skill": 2, "fit": 4}, "version": 1}, []any{2.5, 1}, 1},
		{J{"scores": J{"skill": 2, "fit": 4}, "version": 1}, []any{2.5, 1}, 1},
		{J{"scores": J{"skill": 5, "fit": 1}}, []any{4.0, 1}, 1},
		{J{"recused": true, "comment": "My cousin"}, []any{0.0, 0}, 1},
	} {
		rae.Do(route, step.review, nil)
		equal(
			t,
			fmt.Sprint(step.review),
			append(scoreOf(s.Applicant(id).Summary), len(s.Reviews(id)), len(rae.Reviews(id))),
			append(step.want, step.shown, 1),
		)
	}
	equal(
		t,
		"history",
		api.Map(s.History(id)[1:], func(c staff.Change) string { return c.By + ":" + c.From + ">" + c.To }),
		[]string{"Rae:>submitted", "Rae:submitted>submitted", "Rae:submitted>recused"},
	)
	equal(t, "a review makes no editor stale", s.Applicant(id).Version, 1)

	rae.Refused(http.StatusConflict, route, J{"scores": J{"skill": 1, "fit": 1}, "version": 0})
	equal(
		t,
		"bad scores",
		locations(rae.Refused(http.StatusUnprocessableEntity, route, J{"scores": J{"skill": 6, "looks": 3}})),
		[]string{"body.scores.fit", "body.scores.looks", "body.scores.skill"},
	)
	rae.Refused(http.StatusUnprocessableEntity, route, J{"recused": true, "scores": J{"skill": 1}})
	rae.Refused(http.StatusNotFound, "PUT /v1/applicants/"+id+"/reviews/nowhere", J{"recused": true})
	equal(t, "a key is nobody", s.Refused(http.StatusForbidden, route, J{"recused": true}).Code, "member_required")
	s.AuditIsClean()
}

func TestReviewerSeesNoScoreUntilTheyHaveSubmittedTheirOwn(t *testing.T) {
	s, p := setup(t)
	ids, team := s.Register(p, 0, 3), s.NewReviewers(p, "Rae", "Sam", "Tam")
	for n, id := range ids {
		team[1].Score(id, 1+2*n)
		team[2].Score(id, 1)
	}
	rae := team[0]
	for _, peek := range []J{{"scores": J{"overall": 3}, "draft": true}, {"recused": true}} {
		rae.Do("PUT /v1/applicants/"+ids[2]+"/reviews/applied", peek, nil)
		equal(t, "reviews", len(rae.Reviews(ids[2])), 1)
		equal(t, "the applicant", append(scoreOf(rae.Applicant(ids[2]).Summary), rae.Applicant(ids[2]).Split), []any{0.0, 2, false})
		for _, filter := range []string{"min_score=0", "max_score=5", "top=1", "split=true"} {
			equal(t, filter, rae.Page(strings.Split(filter, "=")...).Total, 0)
		}
		equal(t, "the order", idsOf(rae.Find("sort", "-score")), ids)
	}
	rae.Score(ids[2], 3)
	equal(t, "afterwards", append(scoreOf(rae.Applicant(ids[2]).Summary), len(rae.Reviews(ids[2]))), []any{3.0, 3, 3})
	equal(t, "of that one alone", idsOf(rae.Find("min_score", "1")), ids[2:])
}

func TestChangedCardSaysWhatHappensAndLosesNoReview(t *testing.T) {
	s, p := setup(t, skillAndFit)
	id, team := s.Apply(p, 0), s.NewReviewers(p, "Rae", "Sam")
	team[0].Score(id, 0, J{"scores": J{"skill": 5, "fit": 1}})
	var edited staff.Posting
	s.Do("PATCH /v1/postings/"+p, skillAndFit, &edited)
	equal(t, "warnings of no change", len(edited.Warnings), 0)
	s.Do("PATCH /v1/postings/"+p, card(), &edited)
	contains(t, edited.Warnings[0].Message, "still count")
	team[1].Score(id, 2)
	kept := s.Reviews(id)[0]
	equal(
		t,
		"kept",
		[]any{kept.Scores, kept.Criteria[0].Label, *kept.Score, *s.Applicant(id).Score},
		[]any{map[string]int{"skill": 5, "fit": 1}, "Skill", 4.0, 3.0},
	)
	equal(
		t,
		"a bad card",
		locations(s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, card(J{"label": "A", "weight": 0}, J{"label": "a"}))),
		[]string{"body.scorecards.applied.criteria[0].weight", "body.scorecards.applied.criteria[1].label"},
	)
	s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/postings/"+p, card(slices.Repeat([]J{{"label": "A"}}, 11)...))
}

func TestListRanksByScoreAndSaysWhenTheTopCutsATie(t *testing.T) {
	s, p := setup(t)
	ids, team := s.Register(p, 0, 6), s.NewReviewers(p, "Rae", "Sam")
	s.Assign(p, 2, team)
	for n, scores := range [][]int{{3, 3}, {5, 1}, {5, 4}, {3}, {2, 1}} {
		for r, score := range scores {
			team[r].Score(ids[n], score)
		}
	}
	pick := func(places ...int) []string { return api.Map(places, func(n int) string { return ids[n] }) }
	equal(t, "best first", idsOf(s.Find("sort", "-score", "limit", "2")), pick(2, 0, 1, 3, 4, 5))
	equal(t, "worst first", idsOf(s.Find("sort", "score", "limit", "2")), pick(4, 0, 1, 3, 2, 5))
	equal(t, "from 3 to 4", idsOf(s.Find("min_score", "3", "max_score", "4")), pick(3, 1, 0))
	equal(t, "short", idsOf(s.Find("short", "true")), pick(5, 3))
	equal(t, "split", idsOf(s.Find("split", "true")), pick(1))
	equal(t, "no tie", s.Page("top", "4").Tie, nil)
	equal(t, "a tie", s.Page("top", "3").Tie, &search.Tie{Score: 3, Inside: 2, Outside: 1})

	var preview staff.Started
	s.Do("POST /v1/moves", J{"posting_id": p, "filter": J{"top": 2, "min_score": 1.5}, "to_stage": "interview", "dry_run": true}, &preview)
	equal(t, "the preview's tie", preview.Tie, &search.Tie{Score: 3, Inside: 1, Outside: 2})
	s.Do("POST /v1/moves", J{"preview": preview.ID}, nil)
	s.Settle()
	equal(t, "moved", idsOf(s.Find("stage", "interview")), pick(2, 0))
	equal(t, "the new stage's score", scoreOf(s.Find("stage", "interview")[0]), []any{0.0, 0})
	equal(t, "the old stage's", scoreOf(s.Find("stage", "interview", "score_stage", "applied")[0]), []any{4.5, 2})
	s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?min_score=NaN", nil)
	s.Refused(http.StatusUnprocessableEntity, "GET /v1/applicants?assigned_to=me", nil)
}

func TestExportHasEachReviewersScoresAndCanBeImported(t *testing.T) {
	s, p := setup(t, skillAndFit, J{"language": "en"})
	ids, team := s.Register(p, 0, 2), s.NewReviewers(p, "Email", "Name", "Tam")
	team[0].Score(ids[1], 0, J{"scores": J{"skill": 5, "fit": 2}, "comment": "=1+1"})
	team[1].Do("PUT /v1/applicants/"+ids[1]+"/reviews/applied", J{"recused": true}, nil)
	team[2].Do("PUT /v1/applicants/"+ids[1]+"/reviews/applied", J{"draft": true, "comment": "Unsure"}, nil)
	export := s.Create("POST /v1/exports", J{"posting_id": p, "format": "csv"})
	s.Settle()
	file := s.Object(spreadsheet.Exported(s.ID, export))
	rows, err := csv.NewReader(bytes.NewReader(file)).ReadAll()
	s.Must(err)
	equal(t, "columns", api.Map(rows, func(row []string) string {
		return strings.Join(row[7:slices.Index(rows[0], "Application number")], "|")
	}), []string{
		"Applied · Score|Applied · Reviews|Applied · Email · Score|Applied · Email · Skill|Applied · Email · Fit|Applied · Email · Comment|Applied · Name · Score",
		"||||||",
		"4.25|1|4.25|5|2|'=1+1|Recused",
	})
	next := s.NewPosting()
	s.Do("POST /v1/imports", J{"posting_id": next, "upload": s.Upload(next, application.Spreadsheet, "a.csv", file)}, nil)
	s.Settle()
	equal(t, "imported", s.Find("posting_id", next, "q", stacktest.Email(1))[0].Name, s.Applicant(ids[1]).Name)
}

func TestAuditFindsAScoreOrAnAssignmentThatWasLost(t *testing.T) {
	s, p := setup(t)
	id, team := s.Apply(p, 0), s.NewReviewers(p, "Rae", "Sam")
	team[1].Score(id, 4)
	s.Assign(p, 2, team)
	s.AuditIsClean()
	s.Change(func(tx *table.Tx) {
		a, err := application.Item(s.ID, id).Get(t.Context(), tx)
		s.Must(err)
		a.Reviews = nil
		application.Item(s.ID, id).Put(tx, a)
	})
	kinds := func() []string { return api.Map(s.Violations(), func(v audit.Violation) string { return v.Kind }) }
	equal(t, "found", kinds(), []string{"history", "meta", "reviews"})
	s.Must(audit.Repair(t.Context(), s.Violations()))
	equal(t, "repaired", scoreOf(s.Find()[0]), []any{4.0, 1})
	s.Assign(p, 2, team[:2])
	s.AuditIsClean()
}
