package application

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// answering checks answers against their questions: those of a posting, or those of one entry of a group.
type answering struct {
	by      Giver
	isNew   bool
	was     Answers // what is stored, and is not checked again
	removed []posting.Question
	stored  []Answers // of a group: its entries
}

// predatesCondition reports whether a stored answer was given before its question got a condition that now hides it.
// Such an answer can still be corrected.
func (c answering) predatesCondition(q posting.Question) bool {
	return !c.isNew && c.was.Predates(q) || slices.ContainsFunc(c.stored, func(entry Answers) bool { return entry.Predates(q) })
}

// normal returns the answers in their normal form, or a user error that lists the bad answers by question id.
func (c answering) normal(questions []posting.Question, given Answers) (Answers, error) {
	var problems usererr.Fields
	out := Answers{}
	for _, q := range questions {
		values, shown := given[q.ID], q.ShownAfter(out)
		kept := !c.isNew && slices.Equal(values, c.was[q.ID])
		switch {
		case kept && shown == q.ShownAfter(c.was):
		case !shown && c.predatesCondition(q):
			q.Required = false
			values = c.answer(q, values, &problems)
		case !shown:
			if c.by == Staff && !kept && strings.TrimSpace(strings.Join(values, "")) != "" {
				problems.Add(q.ID, "question_hidden", "This is asked only after the answer “%s”.", q.ShowIf.Equals)
			}
			values = nil
		default:
			values = c.answer(q, values, &problems)
		}
		if len(values) > 0 {
			out[q.ID] = values
		}
	}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		if _, asked := posting.FindQuestion(questions, id); asked || len(given[id]) == 0 {
			continue
		}
		switch _, removed := posting.FindQuestion(c.removed, id); {
		case slices.Equal(given[id], c.was[id]):
			out[id] = given[id]
		case removed:
			problems.Add(id, "question_removed", "This question has been removed from the posting.")
		default:
			problems.Add(id, "unknown_question", "The posting has no such question.")
		}
	}
	if len(out) == 0 {
		out = nil
	}
	return out, problems.Err()
}

func (c answering) answer(q posting.Question, given []string, problems *usererr.Fields) (values []string) {
	before := len(*problems)
	if q.Type == posting.Group {
		values = c.entries(q, given, problems)
	} else {
		var err error
		values, err = normalAnswer(q, given)
		problems.Check(q.ID, err)
	}
	if q.Required && c.by == Self && len(values) == 0 && len(*problems) == before {
		problems.Add(q.ID, "required", "This is required.")
	}
	return values
}

// entries checks a group's entries. Blank entries are dropped, but still count towards the index in an error.
func (c answering) entries(q posting.Question, given []string, problems *usererr.Fields) (entries []string) {
	if filled := slices.DeleteFunc(slices.Clone(given), func(value string) bool { return value == "" }); len(filled) > q.Entries() {
		problems.Add(q.ID, "too_many", "Give at most %s.", q.Entries())
		return nil
	}
	stored := make([]Answers, len(c.was[q.ID]))
	for i, value := range c.was[q.ID] {
		stored[i], _ = EntryOf(value)
	}
	for i, value := range given {
		entry, ok := EntryOf(value)
		switch {
		case value == "":
		case slices.Contains(c.was[q.ID], value):
			entries = append(entries, value)
		case !ok:
			problems.Add(q.ID, "not_entries", "Give a list of entries, each with its own answers.")
			return nil
		default:
			entry, err := answering{by: c.by, isNew: true, was: formerParts(stored, entry), stored: stored}.normal(q.Questions, entry)
			problems.Check(fmt.Sprintf("%s[%d]", q.ID, i), err)
			if len(entry) > 0 {
				entries = append(entries, entry.Entry())
			}
		}
	}
	return entries
}

// formerParts returns the answers that an entry shares with stored entries, so that it may keep an answer to a removed
// question.
func formerParts(entries []Answers, entry Answers) Answers {
	former := Answers{}
	for _, stored := range entries {
		for id, values := range stored {
			if slices.Equal(values, entry[id]) {
				former[id] = values
			}
		}
	}
	return former
}

func normalAnswer(q posting.Question, given []string) ([]string, error) {
	var values []string
	for _, value := range given {
		value, err := normalValue(q, value)
		switch {
		case err != nil:
			return nil, err
		case value == "" || slices.Contains(values, value):
			continue
		case len(values) > 0 && q.Type != posting.Choices:
			return nil, usererr.Invalid("one_answer_only", "Give one answer, not a list.")
		}
		values = append(values, value)
	}
	return values, nil
}

func normalValue(q posting.Question, value string) (string, error) {
	if _, isEntry := EntryOf(value); isEntry {
		return "", usererr.Invalid("one_answer_only", "Give one answer, not a list.")
	}
	clean := normal.Line
	if q.Type == posting.LongText {
		clean = normal.Paragraphs
	}
	value, err := clean(value, MaxAnswer)
	switch length := utf8.RuneCountInString(value); {
	case value == "":
		return "", err
	case length < q.MinLength:
		return "", usererr.Invalid("too_short", "Use at least %s characters.", q.MinLength)
	case q.MaxLength > 0 && length > q.MaxLength:
		return "", usererr.Invalid("too_long", "Use at most %s characters.", q.MaxLength)
	case q.HasOptions() && !slices.Contains(q.Options, value):
		return "", usererr.Invalid("unknown_option", "Choose one of the question's options.")
	case q.Type == posting.Date:
		return normal.Date(value)
	case q.Type == posting.Month:
		return normal.Month(value)
	case q.Type == posting.Number:
		return normal.Number(value)
	case q.Type == posting.URL:
		if value = withScheme(value); !IsWebAddress(value) {
			return "", usererr.Invalid("not_a_link", "Enter a web address that starts with https:// or http://.")
		}
	}
	return value, nil
}

// Fitting returns those of the answers that a posting's form takes.
func (a Answers) Fitting(p *posting.Posting) Answers {
	fitting := Answers{}
	for _, q := range p.Questions {
		var problems usererr.Fields
		values := answering{by: Staff, isNew: true}.answer(q, a[q.ID], &problems)
		if len(values) > 0 && len(problems) == 0 && q.ShownAfter(fitting) {
			fitting[q.ID] = values
		}
	}
	return fitting
}
