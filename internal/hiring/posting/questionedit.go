package posting

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

func (p *Posting) normalQuestions(given []Question, problems *usererr.Fields) []Question {
	questions, err := normalList(given, MaxQuestions, QuestionTypes)
	problems.Check("", err)
	files := 0
	for i := range questions {
		q := &questions[i]
		var decider Question
		if q.ShowIf != nil {
			decider, _ = FindQuestion(questions[:i], q.ShowIf.Question)
		}
		problems.Check(fmt.Sprintf("questions[%d]", i), q.settleAudience(p.Answered(q.ID), decider))
		if q.Type == File {
			files++
		}
	}
	if files > MaxFiles {
		problems.Add("questions", "too_many_files", "At most %s questions may ask for a file.", MaxFiles)
	}
	return questions
}

// normalList checks the questions of a posting or of a group.
func normalList(given []Question, limit int, types []QuestionType) ([]Question, error) {
	if len(given) > limit {
		return nil, usererr.At("questions", "too_many", "Give at most %s.", limit)
	}
	var questions []Question
	var problems usererr.Fields
	seen := map[string]bool{}
	for i, q := range given {
		var invalid usererr.Fields
		var err error
		if q.ID == "" {
			q.ID = ident.Short()
		}
		invalid.Check("id", checkID(q.ID, seen))
		q.Label, err = normal.RequiredLine(q.Label, 300)
		invalid.Check("label", err)
		if !slices.Contains(types, q.Type) {
			invalid.Add("type", "unknown_value", "Choose one of: %s.", strings.ReplaceAll(strings.Trim(fmt.Sprint(types), "[]"), " ", ", "))
		}
		q.Options, err = normalOptions(q)
		invalid.Check("options", err)
		q.Help, err = normal.Paragraphs(q.Help, 1000)
		invalid.Check("help", err)
		checkLengths(q, &invalid)
		q.ShowIf, err = normalCondition(q.ShowIf, questions)
		invalid.Check("show_if", err)
		if slices.Contains(types, Group) || q.Type != Group {
			q.Questions = normalParts(q, &invalid)
		}
		problems.Check(fmt.Sprintf("questions[%d]", i), invalid.Err())
		questions = append(questions, q)
	}
	return questions, problems.Err()
}

func checkLengths(q Question, problems *usererr.Fields) {
	check := func(field string, length int) {
		if length < 0 || length > MaxLength {
			problems.Add(field, "out_of_range", "Enter a number from %s to %s.", 1, MaxLength)
		} else if length > 0 && !q.HasLength() {
			problems.Add(field, "length_not_allowed", "Only a typed answer has a length.")
		}
	}
	check("min_length", q.MinLength)
	check("max_length", q.MaxLength)
	if q.MaxLength > 0 && q.MinLength > q.MaxLength {
		problems.Add("min_length", "lengths_crossed", "The least length is above the greatest.")
	}
}

func normalCondition(given *Condition, earlier []Question) (*Condition, error) {
	if given == nil {
		return nil, nil
	}
	decider, _ := FindQuestion(earlier, given.Question)
	if !decider.Decides() {
		return given, usererr.At("question", "unknown_question", "Choose a short text or a choice that comes before this question.")
	}
	var problems usererr.Fields
	equals, err := normal.RequiredLine(given.Equals, maxOption)
	if err == nil && decider.HasOptions() && !slices.Contains(decider.Options, equals) {
		err = usererr.Invalid("unknown_option", "Choose one of the question's options.")
	}
	problems.Check("equals", err)
	return &Condition{given.Question, equals}, problems.Err()
}

func normalParts(q Question, problems *usererr.Fields) []Question {
	switch {
	case q.Type != Group && (len(q.Questions) > 0 || q.MaxEntries != 0):
		problems.Add("questions", "not_a_group", "Only a group has questions and entries of its own.")
	case q.Type == Group && len(q.Questions) == 0:
		problems.Add("questions", "too_few", "Give at least one.")
	case q.MaxEntries < 0 || q.MaxEntries > MaxEntries:
		problems.Add("max_entries", "out_of_range", "Enter a number from %s to %s.", 1, MaxEntries)
	}
	parts, err := normalList(q.Questions, MaxParts, PartTypes)
	problems.Check("", err)
	for i := range parts {
		if normal.Given(parts[i].Identifying, false) {
			problems.Add(fmt.Sprintf("questions[%d].identifying", i), "mark_the_group", "Mark the whole group as identifying.")
		}
		if parts[i].Private() {
			problems.Add(fmt.Sprintf("questions[%d].audience", i), "mark_the_group", "Say for the whole group who reads it.")
		}
		parts[i].Identifying, parts[i].Audience, parts[i].Sensitive = nil, "", nil
	}
	return parts
}

func normalOptions(q Question) ([]string, error) {
	switch {
	case !q.HasOptions() && len(q.Options) > 0:
		return nil, usererr.Invalid("options_not_allowed", "Only a choice question has options.")
	case q.HasOptions() && len(q.Options) == 0:
		return nil, usererr.Invalid("too_few", "Give at least one.")
	case len(q.Options) > MaxOptions:
		return nil, usererr.Invalid("too_many", "Give at most %s.", MaxOptions)
	}
	var options []string
	for _, given := range q.Options {
		option, err := normal.RequiredLine(given, maxOption)
		switch {
		case err != nil && utf8.RuneCountInString(given) > maxOption:
			return nil, usererr.Invalid("too_long", "“%s” is longer than %s characters.", phrase.Excerpt(given), maxOption)
		case err != nil:
			return nil, err
		case slices.Contains(options, option):
			return nil, usererr.Invalid("repeated", "“%s” is given twice.", option)
		}
		options = append(options, option)
	}
	return options, nil
}

// checkID checks the id of a question or stage, and adds it to those seen.
func checkID(id string, seen map[string]bool) error {
	switch {
	case !ident.Choosable(id):
		return usererr.Invalid("bad_id", "Use up to 64 letters, digits, hyphens and underscores.")
	case seen[id]:
		return usererr.Invalid("repeated", "“%s” is given twice.", id)
	}
	seen[id] = true
	return nil
}
