package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
)

// sensitive is the form's third choice of who reads a question's answers.
const sensitive = "sensitive"

// fillQuestions fills in the rows of a posting's questions or a group's, and lists them in a field. A
// condition names a row, since a new question has no id yet.
func (v visit) fillQuestions(list, prefix string, questions []posting.Question) {
	v.Form.Del(list)
	for i, q := range questions {
		row := fmt.Sprintf("%s[%d]", prefix, i)
		v.Form.Add(list, row)
		values := map[string]string{
			"id": q.ID, "label": q.Label, "type": string(q.Type), "options": strings.Join(q.Options, "\n"), "help": q.Help,
			"min_length": emptyIfZero(q.MinLength), "max_length": emptyIfZero(q.MaxLength), "max_entries": emptyIfZero(q.MaxEntries),
			"audience": string(posting.AudienceOf(q.Private())), "required": "", "identifying": "", "show_if.question": "", "show_if.equals": "",
		}
		if q.Required {
			values["required"] = "yes"
		}
		if normal.Given(q.Identifying, false) {
			values["identifying"] = "yes"
		} else if q.Identifying != nil {
			values["identifying"] = "no"
		}
		if q.IsSensitive() {
			values["audience"] = sensitive
		}
		if q.ShowIf != nil {
			decider := slices.IndexFunc(questions, func(other posting.Question) bool { return other.ID == q.ShowIf.Question })
			values["show_if.question"], values["show_if.equals"] = fmt.Sprintf("%s[%d]", prefix, decider), q.ShowIf.Equals
		}
		for name, value := range values {
			v.Form.Set(row+"."+name, value)
		}
		v.fillQuestions(row+".part", row+".questions", q.Questions)
	}
}

// readQuestions takes from each row only the fields that its kind of answer shows.
func (v visit) readQuestions(list string) (questions []posting.Question) {
	rows, stored := v.Form[list], "" // a form that is shown again names its new rows as before, but has more ids
	for _, row := range rows {
		stored += v.Form.Get(row + ".id")
	}
	idOf := func(row string) string { return cmp.Or(v.Form.Get(row+".id"), ident.Hash(v.Key(), row, stored)[:12]) }
	deciders := map[string]bool{}
	for _, row := range rows {
		deciders[v.Form.Get(row+".show_if.question")] = true
	}
	for _, row := range rows {
		get := func(name string) string { return v.Form.Get(row + "." + name) }
		q := posting.Question{
			ID: get("id"), Label: get("label"), Type: posting.QuestionType(get("type")), Required: get("required") != "", Help: get("help"),
		}
		if deciders[row] {
			q.ID = idOf(row)
		}
		if decider := get("show_if.question"); decider != "" {
			q.ShowIf = &posting.Condition{Question: idOf(decider), Equals: get("show_if.equals")}
		}
		switch {
		case q.HasOptions():
			q.Options = items(get("options"), "\n")
		case q.HasLength():
			q.MinLength, q.MaxLength = *whole(get("min_length")), *whole(get("max_length"))
		case q.Type == posting.Group && list == "question":
			q.Questions, q.MaxEntries = v.readQuestions(row+".part"), *whole(get("max_entries"))
		}
		if get("identifying") != "" {
			q.Identifying = new(get("identifying") == "yes")
		}
		if audience := get("audience"); audience != "" {
			q.Audience, q.Sensitive = posting.AudienceOf(audience != string(posting.Team)), new(audience == sensitive)
		}
		questions = append(questions, q)
	}
	return questions
}

func (v visit) questionRows() rowList[posting.Question] {
	return rowList[posting.Question]{"question.", v.Say(phrase.New("The order of the questions")), func(q posting.Question) web.Part {
		id, words := q.ID, v.describe(q)
		switch {
		case q.IsSensitive():
			words += " · " + v.Say(phrase.New("Recruiters only, with a consent of its own"))
		case q.Private():
			words += " · " + v.Say(phrase.New("Recruiters only"))
		case normal.Given(q.Identifying, false):
			words += " · " + v.Say(phrase.New("Hidden from blind reviewers"))
		}
		q.ID, q.Identifying, q.Audience, q.Sensitive = "", new(q.Identifies()), posting.AudienceOf(q.Private()), new(q.IsSensitive())
		value, _ := json.Marshal(q) // it has only text and numbers
		return web.Part{Key: id, Label: v.Say(phrase.New("Question")), Value: strings.ReplaceAll(string(value), `\r\n`, `\n`), Words: words}
	}}
}

func (v visit) describe(q posting.Question) string {
	words := []string{q.Label, v.Say(questionTypes()[q.Type])}
	if q.Required {
		words = append(words, v.Say(phrase.New("Must be answered")))
	}
	if q.MinLength+q.MaxLength > 0 {
		words = append(words, v.Say(phrase.New("%s to %s characters", q.MinLength, cmp.Or(q.MaxLength, posting.MaxLength))))
	}
	if q.ShowIf != nil {
		words = append(words, v.Say(phrase.New("Only after “%s”", q.ShowIf.Equals)))
	}
	words = append(words, strings.Join(q.Options, ", "), q.Help)
	lines := []string{strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " · ")}
	for _, part := range q.Questions {
		lines = append(lines, "– "+v.describe(part))
	}
	return strings.Join(lines, "\n")
}

func questionTypes() map[posting.QuestionType]phrase.Phrase {
	return map[posting.QuestionType]phrase.Phrase{
		posting.Text: phrase.New("Short text"), posting.LongText: phrase.New("Long text"),
		posting.Choice: phrase.New("One choice"), posting.Choices: phrase.New("Several choices"),
		posting.URL: phrase.New("Web address"), posting.Date: phrase.New("Date"), posting.Month: phrase.New("Year and month"),
		posting.Number: phrase.New("Number"), posting.File: phrase.New("File"), posting.Group: phrase.New("Repeating group"),
	}
}

// block returns a ready-made group in a language, or nothing for an unknown name.
func block(name, language string) []posting.Question {
	part := func(id string, kind posting.QuestionType, label phrase.Phrase, required bool, options ...phrase.Phrase) posting.Question {
		q := posting.Question{ID: id, Type: kind, Label: label.In(language), Required: required}
		for _, option := range options {
			q.Options = append(q.Options, option.In(language))
		}
		return q
	}
	from, to := part("from", posting.Month, phrase.New("Start month"), false), part("to", posting.Month, phrase.New("End month"), false)
	return map[string][]posting.Question{
		"education": {{
			Type: posting.Group, Label: phrase.New("Education").In(language), Identifying: new(true), MaxEntries: 5,
			Questions: []posting.Question{
				part("school", posting.Text, phrase.New("School"), true), part("major", posting.Text, phrase.New("Field of study"), false), from, to,
				part("standing", posting.Choice, phrase.New("Standing"), false,
					phrase.New("Graduated"), phrase.New("About to graduate"), phrase.New("Enrolled"), phrase.New("Left")),
			},
		}},
		"work": {{
			Type: posting.Group, Label: phrase.New("Work history").In(language), MaxEntries: 10,
			Help: phrase.New("The latest first. Leave the end month empty if you still work there.").In(language),
			Questions: []posting.Question{
				part("company", posting.Text, phrase.New("Employer"), true), part("role", posting.Text, phrase.New("Job title"), true), from, to,
				part("duties", posting.LongText, phrase.New("What you did"), false),
			},
		}},
	}[name]
}
