package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"jiwon/internal/local/stacktest"
)

var city = J{
	"language":  "en",
	"questions": []J{{"id": "city", "label": "City", "type": "text"}, {"id": "why", "label": "Why", "type": "long_text"}},
}

func TestRemovingOrRewordingAnAnsweredQuestionAsksFirst(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(city), admin(t, s)
	a := s.Apply(p, 0, J{"answers": J{"city": "Busan"}})
	s.Apply(p, 1, J{"answers": J{"city": "Seoul"}})
	editor := v.get("/console/postings/" + p + "/edit").says("Answers so far: 2")

	asked := editor.press("Save", url.Values{"questions[0].label": {"Salary"}, "questions[1].label": {"Why us"}}).omits("Saved.")
	equal(t, "beside the label", text(asked.find("id", "questions[0].label-warning")),
		"Answers given to “City”: 2. They will show under the new wording. To ask something else, remove this question and add a new one.")
	asked = editor.press("Save", url.Values{"question": {"questions[1]"}}).
		says("Answers given to “City”: 2. They stay on the applicants' pages and in exports.")
	equal(t, "questions before the answer", len(s.Posting(p).Questions), 2)
	asked.press("Save anyway", nil).says("Saved.")
	v.get("/console/applicants/" + a).says("City Removed question Busan")
}

func TestApplicantIsToldWhichQuestionsChangedAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(city)
	form, byHand := newVisitor(t, s).get(careers(s, p)), admin(t, s).get("/console/postings/"+p+"/add")
	s.Do(
		"PATCH /v1/postings/"+p,
		J{"questions": []J{{"id": "city", "label": "Salary", "type": "text"}, {"id": "start", "label": "Start date", "type": "text"}}},
		nil,
	)

	entered := gildong()
	entered["answers.city"], entered["answers.why"] = []string{"Busan"}, []string{"A long essay."}
	for button, form := range map[string]reply{"Send": form, "Add an applicant": byHand} {
		before := len(s.Find())
		told := form.press(button, entered).
			is(http.StatusConflict).
			says("“Why” has been removed", "A long essay.", "It was “City”", "This question is new.")
		equal(t, "what is kept", told.holds(button, "name")+" "+told.holds(button, "answers.city"), "홍길동 Busan")
		equal(t, "applicants", len(s.Find()), before)
		told.press(button, url.Values{"answers.city": {"5,000"}}).is(http.StatusOK)
		equal(t, "the answer", s.Applicant(s.Find()[0].ID).Answers["city"].Values[0], "5,000")
	}
}

func TestRetryOfAnApplicationThatArrivedIsNotAskedAboutNewQuestions(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(city)
	form := newVisitor(t, s).get(careers(s, p))
	form.press("Send", gildong())
	s.Do("PATCH /v1/postings/"+p, J{"questions": []J{}}, nil)
	form.press("Send", gildong()).confirms(p)
}

func TestDeadlineOrRetentionThatEndsAPostingAsksFirst(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(), admin(t, s)
	asked := v.get("/console/postings/"+p+"/edit").press("Save", url.Values{"closes_at": {"2020-03-04T18:00"}}).omits("Saved.")
	equal(
		t,
		"beside the deadline",
		text(asked.find("id", "closes_at-warning")),
		"4 Mar 2020 18:00 has passed, so the posting will be closed at once. Check the year.",
	)
	equal(t, "there is a deadline", !s.Posting(p).ClosesAt.IsZero(), false)
	asked = asked.press("Save anyway", url.Values{"closes_at": {"2021-03-04T18:00"}}).says("4 Mar 2021 18:00 has passed")
	asked.press("Save anyway", nil).says("Saved.", "Closed")

	editor := v.get("/console/postings/" + p + "/edit")
	editor.press("Save", url.Values{"retention_days": {"30"}, "retention_rule": {"closing"}}).
		says("It will be erased with its applicants on").
		omits("Saved.")
	editor.press("Save", url.Values{"title": {"Renamed"}}).says("Saved.")
}

func TestSecondStageOrQuestionOfOneNameGetsAWarning(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p := s.NewPosting(city)
	asked := admin(
		t,
		s,
	).get("/console/postings/"+p+"/edit").
		press("Save", url.Values{"stages[1].name": {"interview "}, "questions[1].label": {"City"}})
	equal(t, "beside the stage", text(asked.find("id", "stages[2].name-warning")), "Another stage is also called “Interview”.")
	equal(t, "beside the question", text(asked.find("id", "questions[1].label-warning")), "Another question is also called “City”.")
	saved := asked.press("Save anyway", nil).says("Saved.")
	saved.get(saved.path+"/edit").press("Save", url.Values{"title": {"Renamed"}}).says("Saved.")
}

func TestHalfADeadlineOrARetentionThatIsNoNumberIsRefused(t *testing.T) {
	chromium(t)
	s := stacktest.New(t)
	s.Do("PATCH /v1/company", J{"language": "en", "retention_days": 30}, nil)
	p := s.NewPosting(J{"closes_at": "2199-01-01T00:00:00Z"})
	b := newBrowser(t, s, "status of 422")
	b.signIn(s.ID)
	editor := "/console/postings/" + p + "/edit"

	for _, keys := range []string{"\t\t\t\b", "0231"} { // clears the hour; types 31 February
		t.Run("deadline", func(t *testing.T) {
			b := newBrowser(t, s)
			b.signIn(s.ID)
			b.open(editor)
			b.eval(element("#closes_at") + ".focus()")
			b.press(keys)
			b.click("main button.primary")
			b.sees("#closes_at-problem", "Enter a date that exists, and a time")
			equal(t, "the deadline", s.Posting(p).ClosesAt.Year(), 2199)
		})
	}
	for _, path := range []string{editor, "/console/settings"} {
		b.open(path)
		b.eval(element("#retention_days") + ".select()")
		b.press("1-2")
		b.click("main button.primary")
		b.sees("#retention_days-problem", "Enter a number")
		b.eval(element("#retention_days") + ".select()")
		b.press("12")
		b.follow("main button.primary")
	}
	equal(t, "the retention", s.Posting(p).DecisionDays, 12)
}

func TestCorrectingANameKeepsAnswersGivenToAnotherKindOfQuestion(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(
		J{
			"questions": []J{
				{"id": "tools", "label": "Tools", "type": "choices", "options": []string{"Go", "SQL"}},
				{"id": "why", "label": "Why", "type": "long_text"},
			},
		},
	), admin(
		t,
		s,
	)
	id := s.Apply(p, 0, J{"answers": J{"tools": []string{"SQL", "Go"}, "why": "One\ntwo"}})
	v.get("/console/postings/"+p+"/edit").press("Save", url.Values{"questions[0].type": {"choice"}, "questions[1].type": {"text"}}).
		says("They stay as they were given").press("Save anyway", nil).says("Saved.")
	editor := v.get("/console/applicants/" + id + "/edit")
	equal(
		t,
		"the fields",
		value(editor.find("name", "answers.tools"), "type")+" "+editor.find("name", "answers.why").Data,
		"checkbox textarea",
	)
	editor.press("Save", url.Values{"name": {"홍길동"}, "answers.why": {"One\r\ntwo"}}).says("Saved.")
	answers := s.Applicant(id).Answers
	equal(t, "the answers", fmt.Sprint(answers["tools"].Values, answers["why"].Values), "[SQL Go] [One\ntwo]")
}

func TestNeitherFormTakesARetentionOfZeroDays(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	p, v := s.NewPosting(J{"decision_retention_days": 30}), admin(t, s)
	editor, settings := "/console/postings/"+p+"/edit", "/console/settings"
	days := func(typed string) url.Values { return url.Values{"retention_days": {typed}} }
	shown := func(path string) string { return value(v.get(path).find("id", "retention_days"), "value") }
	for _, path := range []string{editor, settings} {
		refused := v.get(path).press("Save", days("0"))
		includes(t, text(refused.find("id", "retention_days-problem")), "Enter a number from 1 to")
	}
	v.get(editor).press("Save", days("")).says("Its applicants are kept until you erase them.")
	equal(t, "a posting that keeps its applicants", shown(editor), "")

	equal(t, "a company that has set none", shown(settings), "180")
	v.get(settings).press("Save", nil).says("Saved.")
	var stored J
	s.Do("GET /v1/company", nil, &stored)
	equal[any](t, "still none", stored["retention_days"], 0.0)
	v.get(settings).press("Save", days("90")).says("Saved.")
	equal(t, "a new posting", shown("/console/postings/new"), "90")
}
