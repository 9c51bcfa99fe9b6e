package behaviour

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
)

var fullForm = J{"questions": []J{
	{"id": "kind", "label": "Kind", "type": "choice", "options": []string{"New", "Experienced"}, "required": true},
	{
		"id":          "jobs",
		"label":       "Jobs",
		"type":        "group",
		"required":    true,
		"max_entries": 2,
		"show_if":     J{"question": "kind", "equals": "Experienced"},
		"questions": []J{
			{"id": "company", "label": "Company", "type": "text", "required": true},
			{"id": "from", "label": "From", "type": "date"},
			{
				"id":    "duties",
				"label": "Duties: main",
				"type":  "long_text",
			},
			{"id": "tools", "label": "Tools", "type": "choices", "options": []string{"Go", "C, C++"}},
		},
	},
	{"id": "essay", "label": "Essay", "type": "long_text", "min_length": 3, "max_length": 5},
	{
		"id":    "years",
		"label": "Years",
		"type":  "number",
	},
	{"id": "start", "label": "Start", "type": "date"},
	{"id": "work", "label": "Work", "type": "file"},
}}

func answersOf(t *testing.T, a staff.Applicant) string {
	t.Helper()
	data, err := json.Marshal(a.Answers)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFormsRulesHoldOnTheAPI(t *testing.T) {
	s, p := setup(t, fullForm, J{"fields": J{"phone": "required", "photo": "off", "resume": "required"}})
	resume := func() J { return J{"resume": s.Upload(p, application.Resume, "a.pdf", sample.PDF("A"))} }
	refused := func(fields ...J) []string {
		return api.Map(
			s.Refused(http.StatusUnprocessableEntity, "POST /v1/applications", stacktest.Application(p, 0, fields...)).Errors,
			func(f api.FieldProblem) string {
				return strings.TrimPrefix(f.Location, "body.") + " " + f.Code
			},
		)
	}
	equal(
		t,
		"the fields",
		refused(noPhone, J{"photo": s.Upload(p, application.Photo, "a.jpg", sample.Photo(9, 9))}),
		[]string{"phone required", "answers.kind required", "photo not_asked", "resume required"},
	)
	equal(t, "the answers", refused(resume(), J{"answers": J{
		"kind":  "Experienced",
		"jobs":  []J{{}, {"from": "2026-02-30", "salary": 1}},
		"essay": "가\r\n",
		"years": "3년",
		"start": "3/4/2026",
		"work":  "a.pdf",
	}}), []string{
		"answers.jobs[1].company required", "answers.jobs[1].from not_a_date", "answers.jobs[1].salary unknown_question",
		"answers.essay too_short", "answers.years not_a_number", "answers.start not_a_date", "answers.work upload_unusable",
	})
	job := J{"company": "A"}
	equal(
		t,
		"the limits",
		refused(resume(), J{"answers": J{"kind": "Experienced", "jobs": []J{job, job, job}, "essay": "123456"}}),
		[]string{"answers.jobs too_many", "answers.essay too_long"},
	)
	equal(
		t,
		"the shapes",
		refused(resume(), J{"answers": J{"kind": "Experienced", "jobs": "A", "essay": []J{job}}}),
		[]string{"answers.jobs not_entries", "answers.essay one_answer_only"},
	)

	id := s.Apply(
		p,
		0,
		resume(),
		J{"answers": J{"kind": "New", "jobs": []J{{"from": "never"}}, "essay": "가\r\n😀\r\n다", "years": 4.50, "start": "2027. 3. 2."}},
	)
	equal(t, "stored", answersOf(t, s.Applicant(id)), `{"essay":"가\n😀\n다","kind":"New","start":"2027-03-02","years":4.5}`)

	entered := s.Register(p, 1, 1)[0] // lacks all that is required
	hidden := s.Refused(http.StatusUnprocessableEntity, "PATCH /v1/applicants/"+entered, J{"answers": J{"jobs": []J{job}}})
	equal(t, "staff's answer to a hidden question", hidden.Errors[0].Code, "question_hidden")
}

func TestQuestionsThatCannotWorkAreRefusedAndBarredOnesOnlyWarn(t *testing.T) {
	s, _ := setup(t)
	text := J{"id": "a", "label": "A", "type": "text"}
	for want, questions := range map[string][]J{
		"questions[0].show_if.question": {{"label": "B", "type": "text", "show_if": J{"question": "a", "equals": "x"}}, text},
		"questions[1].show_if.equals": {
			{"id": "a", "label": "A", "type": "choice", "options": []string{"x"}},
			{"label": "B", "type": "text", "show_if": J{"question": "a", "equals": "y"}},
		},
		"questions[0].min_length":        {stacktest.With(text, J{"min_length": 5, "max_length": 4})},
		"questions[0].questions":         {{"label": "B", "type": "group"}},
		"questions[0].questions[0].type": {{"label": "B", "type": "group", "questions": []J{{"label": "C", "type": "file"}}}},
		"questions[0].max_entries":       {{"label": "B", "type": "group", "max_entries": 21, "questions": []J{text}}},
	} {
		equal(
			t,
			want,
			locations(s.Refused(http.StatusUnprocessableEntity, "POST /v1/postings", J{"title": "T", "questions": questions})),
			[]string{"body." + want},
		)
	}
	var made staff.Posting
	var questions []J
	for _, label := range []string{"키와 몸무게", "결혼 여부", "부모님 직업", "Your hometown", "주민등록번호", "Family name", "키워드", "지적재산권 실적"} {
		questions = append(questions, J{"label": label, "type": "text"})
	}
	s.Do("POST /v1/postings", J{"title": "T", "questions": questions, "fields": J{"photo": "required"}}, &made)
	var warned []string
	for _, w := range made.Warnings {
		warned = append(warned, strings.TrimPrefix(w.Location, "body."))
	}
	equal(
		t,
		"warnings",
		warned,
		[]string{"fields.photo", "questions[0].label", "questions[1].label", "questions[2].label", "questions[3].label", "questions[4].label"},
	)
}

func TestNewAnswersAreSearchedAndSurviveAnExportAndImport(t *testing.T) {
	s, p := setup(t, fullForm)
	given := J{"kind": "Experienced", "years": "1,200.50", "start": "2027-03-02", "jobs": []J{
		{
			"company": "=한빛상사",
			"from":    "2020-01-02",
			"duties":  "First\n\nCompany: not a label\n  indented",
			"tools":   []string{"C, C++", "Go"},
		},
		{"company": "Globex"},
	}}
	id := s.Apply(p, 0, J{"answers": stacktest.With(given, J{"work": s.Upload(p, application.Attachment, "work.pdf", sample.PDF("W"))})})
	s.Settle()
	equal(t, "the snippet", s.Find("text", "globex")[0].Snippets[0].Source, "jobs")
	equal(t, "found by an entry's keys", len(s.Find("text", "duties")), 0)
	a := s.Applicant(id)
	equal(t, "the file", []string{a.Attachments[0].Question, a.Answers["work"].Values[0]}, []string{"work", "work.pdf"})
	blind := s.NewReviewers(p, "Rae")[0]
	s.Do("PATCH /v1/postings/"+p, J{"blind": true}, nil)
	equal(t, "a blind reviewer sees its name", strings.Contains(answerTo(blind.Company, "GET /v1/applicants/"+id), "work.pdf"), false)

	delete(a.Answers, "work")
	for _, format := range []string{"csv", "xlsx"} {
		export := s.Create("POST /v1/exports", J{"posting_id": p, "format": format})
		s.Settle()
		other := s.NewPosting(fullForm)
		s.Do(
			"POST /v1/imports",
			J{
				"posting_id": other,
				"upload":     s.Upload(other, application.Spreadsheet, "a."+format, s.Object(s.Objects("exports/" + s.ID + "/" + export)[0])),
			},
			nil,
		)
		s.Settle()
		equal(t, format, answersOf(t, s.Applicant(s.Find("posting_id", other)[0].ID)), answersOf(t, a))
	}
}

func TestEntryKeepsItsAnswerToARemovedQuestion(t *testing.T) {
	group := func(parts ...J) J {
		return J{"questions": []J{{"id": "jobs", "label": "Jobs", "type": "group", "questions": parts}}}
	}
	company := J{"id": "company", "label": "Company", "type": "text"}
	s, p := setup(t, group(company, J{"id": "pay", "label": "Pay", "type": "number"}))
	me := s.ApplyAs(p, 0, J{"answers": J{"jobs": []J{{"company": "A", "pay": 5}}}})
	s.Do("PATCH /v1/postings/"+p, group(company), nil)
	me.Correct(J{"answers": J{"jobs": []J{{"company": "B", "pay": 5}}}})
	equal(t, "the answer", answersOf(t, s.Applicant(me.ApplicantID)), `{"jobs":[{"company":"B","pay":5}]}`)
	contains(t, fetch(s, me.Page()), "<dt>Pay</dt>")
}
