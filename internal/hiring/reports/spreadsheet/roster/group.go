package roster

import (
	"slices"
	"strings"

	"jiwon/internal/formats/sheet"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// A group's cell has a line for each answer, as "label: value", and an empty line between entries.
// The further lines of a value are indented, so that none is taken for a label or for an entry's end.
const indent = "  "

// writeAnswer returns an answer's cell. A line break is the one separator that no option can hold.
func writeAnswer(p *posting.Posting, questionID string, values []string) string {
	texts, separator := slices.Clone(values), "\n"
	for i, value := range values {
		if parts := application.PartsOf(p, questionID, value); parts != nil {
			texts[i], separator = writeEntry(p.Answered(questionID).Questions, parts, p.Language), "\n\n"
		}
	}
	return strings.Join(texts, separator)
}

// writeEntry writes so that no answer is read back as another question's.
func writeEntry(questions []posting.Question, parts []application.Part, language string) string {
	var lines, written []string
	for _, part := range parts {
		label, value := part.Label, strings.ReplaceAll(strings.Join(part.Values, "\n"), "\n", "\n"+indent)
		alike, _ := labelled(questions, label+":")
		if _, asked := posting.FindQuestion(questions, part.ID); !asked {
			label, alike = phrase.New("%s (removed question)", label).In(language), nil
		}
		// Questions with one label are told apart by their order, so those before this one need a line too.
		for _, id := range alike[:max(0, slices.Index(alike, part.ID))] {
			if !slices.Contains(written, id) {
				lines, written = append(lines, label+":"), append(written, id)
			}
		}
		// With the start of its value, a label could spell a longer one.
		firstLine, _, _ := strings.Cut(label+": "+value, "\n")
		gap := " "
		if named, _ := labelled(questions, firstLine); alike != nil && !slices.Equal(named, alike) {
			gap = "\n" + indent
		}
		lines, written = append(lines, label+":"+gap+value), append(written, part.ID)
	}
	return strings.Join(lines, "\n")
}

// readEntries reads a group's cell. A label that comes again also begins a new entry.
func (l *layout) readEntries(group posting.Question, text string) (entries []string, err error) {
	var texts []map[string]string
	last := "" // the question that the line before answered
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		if more, indented := strings.CutPrefix(line, indent); indented && last != "" {
			texts[len(texts)-1][last] += "\n" + more
			continue
		}
		if strings.TrimSpace(line) == "" {
			last = ""
			continue
		}
		named, value := labelled(group.Questions, line)
		if len(named) == 0 {
			return nil, usererr.Invalid("not_entries", "Begin each line with one of this group's questions, such as “%s: …”, and leave an empty line between entries.", group.Questions[0].Label)
		}
		next := slices.IndexFunc(named, func(id string) bool {
			if last == "" {
				return false
			}
			_, taken := texts[len(texts)-1][id]
			return !taken
		})
		if next < 0 {
			texts, next = append(texts, map[string]string{}), 0
		}
		last = named[next]
		texts[len(texts)-1][last] = value
	}
	for _, given := range texts {
		entry := application.Answers{}
		for _, q := range group.Questions {
			if value := strings.TrimSpace(given[q.ID]); value != "" {
				if entry[q.ID], err = l.typedAnswer(q, sheet.Cell{Text: value, Stored: value}, -1); err != nil {
					return nil, err
				}
			}
		}
		entries = append(entries, entry.Entry())
	}
	return entries, nil
}

// labelled returns the questions with the longest label that begins a line, and what follows it. A label that is
// spelled exactly wins over those that are only alike.
func labelled(questions []posting.Question, line string) (ids []string, value string) {
	for end := len(line); ; {
		if end = strings.LastIndex(line[:min(end, 4*maxHeader+1)], ":"); end < 0 {
			return nil, ""
		}
		for _, form := range []func(string) string{func(exact string) string { return exact }, loose} {
			for _, q := range questions {
				if form(q.Label) == form(line[:end]) {
					ids = append(ids, q.ID)
				}
			}
			if ids != nil {
				return ids, line[end+1:]
			}
		}
	}
}
