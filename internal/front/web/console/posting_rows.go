package console

import (
	"fmt"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// fillRows names each row's fields after its place in its list, as a user error does. The values of
// "question" and "stage" are those names, in order.
func (v visit) fillRows(questions []posting.Question, stages []posting.Stage) {
	v.fillQuestions("question", "questions", questions)
	v.Form.Del("stage")
	for i, stage := range stages {
		row := fmt.Sprintf("stages[%d]", i)
		v.Form.Add("stage", row)
		v.Form.Set(row+".id", stage.ID)
		v.Form.Set(row+".name", stage.Name)
		v.Form.Set(row+".names.ko", stage.Names.In(phrase.Korean))
		v.Form.Set(row+".names.en", stage.Names.In(phrase.English))
		v.Form.Set(row+".outcome", string(stage.Means()))
	}
}

func (v visit) readRows() (_ []posting.Question, stages []posting.Stage) {
	for _, row := range v.Form["stage"] {
		stages = append(stages, posting.Stage{
			ID: v.Form.Get(row + ".id"), Name: v.Form.Get(row + ".name"), Outcome: posting.Outcome(v.Form.Get(row + ".outcome")),
			Names: &posting.StageNames{Korean: v.Form.Get(row + ".names.ko"), English: v.Form.Get(row + ".names.en")},
		})
	}
	return v.readQuestions("question"), stages
}

// warnOfStageNames warns of a stage that is renamed in one language and keeps its name in the other.
func (e postingEditor) warnOfStageNames(stages []posting.Stage) {
	other := phrase.Other(e.stored.Language)
	for i, stage := range stages {
		old, known := e.stored.Stage(stage.ID)
		if kept := stage.Names.In(other); known && old.Name != stage.Name && kept != "" && kept == old.Names.In(other) {
			at := fmt.Sprintf("stages[%d].names.%s", i, other)
			e.Warn(at, phrase.New("You have renamed this stage, and “%s” stays. Does it still fit?", kept), stage.Name)
		}
	}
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

func (v visit) stageRows() rowList[posting.Stage] {
	return rowList[posting.Stage]{"stage.", v.Say(phrase.New("The order of the stages")), func(s posting.Stage) web.Part {
		names := strings.Join(items(s.Name+"\n"+s.Names.In(phrase.Korean)+"\n"+s.Names.In(phrase.English), "\n"), " / ")
		return web.Part{
			Key: s.ID, Label: v.Say(phrase.New("Stage")), Value: names + "\n" + string(s.Means()),
			Words: names + " (" + v.Say(s.Means().Label()) + ")",
		}
	}}
}
