package web

import (
	"maps"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// Files is an applicant's files, by form field: photo, resume or answers.<question id>.
type Files map[string][]File

type File struct {
	Filename string
	Revision string
	Status   application.FileStatus
	Reason   phrase.Phrase
	Link     string // empty where it cannot be opened
}

// Add adds a file of a kind, which may answer a question.
func (fs Files) Add(kind application.FileKind, questionID string, f File) {
	name := string(kind)
	if questionID != "" {
		name = "answers." + questionID
	}
	fs[name] = append(fs[name], f)
}

// Answer is one answer, for the template "answer-list".
type Answer struct {
	posting.Question
	Values  []string
	Entries [][]Answer
	Files   []File
	Removed bool
}

// Answers lists the answers in the order of the questions, and then the answers to removed questions.
func Answers(p *posting.Posting, answers application.Answers, files Files) (all []Answer) {
	add := func(q posting.Question, removed bool) {
		a := Answer{Question: q, Values: answers[q.ID], Files: files["answers."+q.ID], Removed: removed}
		if slices.ContainsFunc(a.Files, func(f File) bool { return slices.Equal(a.Values, []string{f.Filename}) }) {
			a.Values = nil // any other value was given when the question had another type
		}
		for _, value := range a.Values {
			var entry []Answer
			for _, part := range application.PartsOf(p, q.ID, value) {
				entry = append(entry, Answer{Question: part.Question, Values: part.Values})
			}
			if entry != nil {
				a.Entries = append(a.Entries, entry)
			}
		}
		all = append(all, a)
	}
	for _, q := range p.Questions {
		if q.ShownAfter(answers) || len(answers[q.ID])+len(files["answers."+q.ID]) > 0 {
			add(q, false)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		if _, asked := p.Question(id); !asked {
			add(p.Answered(id), true)
		}
	}
	return all
}
