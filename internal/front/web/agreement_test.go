package web_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"jiwon/internal/formats/sample"
	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/local/stacktest"
)

// formDice draws forms, and answers to them as both the page and the API take them.
type formDice struct {
	*rand.Rand
	stack   *stacktest.Stack
	posting string
}

func pick[T any](d formDice, from ...T) T { return from[d.IntN(len(from))] }

func (d formDice) questions(types []posting.QuestionType) (all []posting.Question) {
	for i := range 1 + d.IntN(5) {
		q := posting.Question{
			ID:       fmt.Sprint("q", i),
			Label:    fmt.Sprint("Q", i),
			Type:     pick(d, append(slices.Clone(types), posting.Choice)...),
			Required: d.IntN(3) == 0,
		}
		switch {
		case q.HasOptions():
			q.Options = []string{"yes", "no"}
		case q.Type == posting.Group:
			q.Questions, q.MaxEntries = d.questions(posting.PartTypes), 2
		case q.Type == posting.Text || q.Type == posting.LongText:
			q.MinLength, q.MaxLength = pick(d, 0, 3), pick(d, 0, 4)
		}
		if deciders := slices.DeleteFunc(
			slices.Clone(all),
			func(q posting.Question) bool { return !q.Decides() },
		); len(deciders) > 0 &&
			d.IntN(3) > 0 {
			q.ShowIf = &posting.Condition{Question: pick(d, deciders...).ID, Equals: "yes"}
		}
		all = append(all, q)
	}
	return all
}

// value is mostly good, and otherwise bad or blank.
func (d formDice) value(kind posting.QuestionType) string {
	values := map[posting.QuestionType][]string{
		posting.Text: {"yes", " yes ", "한글😀", "no", "too long"}, posting.LongText: {"a\r\nb", "a\r\n\r\nb", "😀😀😀😀", "a\r\n", "ab\r\ncd"},
		posting.Choice: {"yes", "yes", "no", "maybe", "YES"},
		posting.URL:    {"example.com/a", "https://example.com", "http://example.com", "javascript:alert(1)", "a b"},
		posting.Month:  {"2026-03", "2024. 2.", "199912", "2026-13", "3/4/2026"},
		posting.Date:   {"2026-03-31", "2024. 2. 29.", "19991231", "2026-02-30", "3/4/2026"},
		posting.Number: {"3", "-1,200.50", "０", "3년", "1,2"},
	}[kind]
	if d.IntN(8) > 0 {
		return pick(d, values[:3]...)
	}
	return pick(d, values[3], values[4], "", " ")
}

// answer fills in a form, and returns the same for the API and the locations of the questions that are hidden.
func (d formDice) answer(questions []posting.Question, prefix string, form url.Values) (answers J, hidden []string) {
	answers, yes := J{}, map[string]bool{}
	for _, q := range questions {
		name, shown := prefix+q.ID, q.ShowIf == nil || yes[q.ShowIf.Question]
		if !shown {
			hidden = append(hidden, name)
		}
		switch {
		case d.IntN(8) == 0:
		case q.Type == posting.File:
			upload := func() string { return d.stack.Upload(d.posting, application.Attachment, "a.pdf", sample.PDF("A")) }
			form[name], answers[q.ID] = []string{upload()}, upload()
		case q.Type == posting.Group:
			entries := []J{}
			for i := range pick(d, 1, 1, 2, 2, 2, 3) {
				form.Add(name+"[]", fmt.Sprint(i))
				entry, within := d.answer(q.Questions, fmt.Sprintf("%s[%d].", name, i), form)
				entries, hidden = append(entries, entry), append(hidden, within...)
			}
			answers[q.ID] = entries
		case q.Type == posting.Choices:
			form[name] = []string{d.value(posting.Choice), "no"}
			answers[q.ID] = form[name]
		default:
			form.Set(name, d.value(q.Type))
			answers[q.ID] = form.Get(name)
		}
		yes[q.ID] = shown && strings.TrimSpace(form.Get(name)) == "yes"
	}
	return answers, hidden
}

// marked returns the locations that a page shows a problem at.
func marked(r reply) (locations []string) {
	for n := range r.root.Descendants() {
		if location, isProblem := strings.CutSuffix(value(n, "id"), "-problem"); isProblem && text(n) != "" {
			locations = append(locations, location)
		}
	}
	return locations
}

func TestPageAndAPIAcceptAndRefuseTheSameAnswers(t *testing.T) {
	t.Parallel()
	s := stacktest.New(t)
	var accepted, refused, hiddenAnswers int
	for seed := range uint64(40) {
		d := formDice{Rand: rand.New(rand.NewPCG(17, seed)), stack: s}
		questions := d.questions(append(slices.Clone(posting.QuestionTypes), posting.Group))
		d.posting = s.NewPosting(J{"questions": questions, "fields": J{"phone": pick(d, "required", "optional", "optional", "off")}})
		for n := range 5 {
			what, phone := fmt.Sprintf("seed %d.%d", seed, n), pick(d, "", "010-0000-1001", "010-0000-1001")
			form := url.Values{"name": {"Page"}, "email": {stacktest.Email(n)}, "phone": {phone}, "consent": {"yes"}, "consent_version": {"1"}}
			answers, hidden := d.answer(questions, "answers.", form)
			page := newVisitor(t, s).post(careers(s, d.posting), form)
			var created api.Created
			_, err := s.Client.Do(
				t.Context(),
				"POST /v1/applications",
				stacktest.Application(d.posting, n, J{"phone": phone, "answers": answers}),
				&created,
			)
			if problem, _ := errors.AsType[*api.Problem](err); problem != nil {
				refused++
				locations := api.Map(problem.Errors, func(f api.FieldProblem) string { return strings.TrimPrefix(f.Location, "body.") })
				equal(t, what, fmt.Sprint(marked(page.is(http.StatusUnprocessableEntity))), fmt.Sprint(locations))
				equal(
					t,
					what+": a hidden question is refused",
					slices.ContainsFunc(hidden, func(name string) bool { return slices.Contains(locations, name) }),
					false,
				)
				continue
			}
			s.Must(err)
			accepted++
			byAPI, byPage := s.Applicant(
				created.ID,
			).Answers, s.Applicant(
				s.Find("q", text(page.is(http.StatusOK).find("data-number", "")))[0].ID,
			).Answers
			want, _ := json.Marshal(byAPI)
			got, _ := json.Marshal(byPage)
			equal(t, what, string(got), string(want))
			for _, name := range hidden {
				if id := strings.TrimPrefix(name, "answers."); answers[id] != nil {
					hiddenAnswers++
					_, stored := byAPI[id]
					equal(t, what+": the hidden "+id+" is stored", stored, false)
				}
			}
		}
	}
	if t.Logf(
		"%d accepted, %d refused, %d answers to hidden questions",
		accepted,
		refused,
		hiddenAnswers,
	); min(accepted, refused) < 50 ||
		hiddenAnswers < 10 {
		t.Error("the draws are too one-sided to show anything")
	}
}
