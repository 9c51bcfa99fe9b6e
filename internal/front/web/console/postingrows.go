package console

import (
	"fmt"
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// fillRows names each row's fields after its place in its list, as a refusal does. The values of
// "question" and "stage" are those names, in order.
func (v visit) fillRows(questions []posting.Question, stages []posting.Stage) {
	v.Form.Del("question")
	v.Form.Del("stage")
	for i, q := range questions {
		row := fmt.Sprintf("questions[%d]", i)
		v.Form.Add("question", row)
		v.Form.Set(row+".id", q.ID)
		v.Form.Set(row+".label", q.Label)
		v.Form.Set(row+".type", string(q.Type))
		v.Form.Set(row+".options", strings.Join(q.Options, "\n"))
		if v.Form.Del(row + ".required"); q.Required {
			v.Form.Set(row+".required", "yes")
		}
		if v.Form.Del(row + ".identifying"); q.Identifies() {
			v.Form.Set(row+".identifying", "yes")
		}
	}
	for i, stage := range stages {
		row := fmt.Sprintf("stages[%d]", i)
		v.Form.Add("stage", row)
		v.Form.Set(row+".id", stage.ID)
		v.Form.Set(row+".name", stage.Name)
	}
}

func (v visit) readRows() (questions []posting.Question, stages []posting.Stage) {
	for _, row := range v.Form["question"] {
		q := posting.Question{ID: v.Form.Get(row + ".id"), Label: v.Form.Get(row + ".label"), Type: posting.QuestionType(v.Form.Get(row + ".type")), Required: v.Checked(row + ".required")}
		if q.Identifying = new(v.Checked(row + ".identifying")); q.HasOptions() {
			q.Options = items(v.Form.Get(row+".options"), "\n")
		}
		questions = append(questions, q)
	}
	for _, row := range v.Form["stage"] {
		stages = append(stages, posting.Stage{ID: v.Form.Get(row + ".id"), Name: v.Form.Get(row + ".name")})
	}
	return questions, stages
}

// items splits text at any of the separators, and drops what is blank.
func items(text, separators string) (found []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			found = append(found, item)
		}
	}
	return found
}

func (v visit) questionRows() rowList[posting.Question] {
	return rowList[posting.Question]{"question.", v.Say(phrase.New("The order of the questions")), func(q posting.Question) part {
		words := q.Label + " · " + v.Say(questionTypes()[q.Type])
		if q.Required {
			words += " · " + v.Say(phrase.New("Must be answered"))
		}
		if len(q.Options) > 0 {
			words += " · " + strings.Join(q.Options, ", ")
		}
		value := fmt.Sprintf("%q %s %t %q", q.Label, q.Type, q.Required, q.Options)
		if q.Identifies() {
			value, words = value+" identifying", words+" · "+v.Say(phrase.New("Identifies the applicant"))
		}
		return part{q.ID, v.Say(phrase.New("Question")), value, words}
	}}
}

func (v visit) stageRows() rowList[posting.Stage] {
	return rowList[posting.Stage]{"stage.", v.Say(phrase.New("The order of the stages")), func(s posting.Stage) part {
		return part{s.ID, v.Say(phrase.New("Stage")), s.Name, s.Name}
	}}
}

func questionTypes() map[posting.QuestionType]phrase.Phrase {
	return map[posting.QuestionType]phrase.Phrase{
		posting.Text: phrase.New("Short text"), posting.LongText: phrase.New("Long text"), posting.Choice: phrase.New("One choice"),
		posting.Choices: phrase.New("Several choices"), posting.URL: phrase.New("Web address"),
	}
}
