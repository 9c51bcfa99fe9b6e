package application

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/posting"
)

// Answers maps a question's id to its answer. A "choices" question has a value for each option, and a
// group one for each entry. A file's is its name or, on its way in, the id of its upload.
type Answers map[string][]string

// entryMark begins a value that holds a group's entry as JSON. Normal text has no control characters, so an entry is
// recognised even after its question has changed type.
const entryMark = "\x1e"

// Entry returns the answers to a group's questions as one value of the group's answer. It is empty
// if they are.
func (a Answers) Entry() string {
	given := Answers{}
	for id, values := range a {
		if values = slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }); len(values) > 0 {
			given[id] = values
		}
	}
	if len(given) == 0 {
		return ""
	}
	var entry strings.Builder
	encoder := json.NewEncoder(&entry)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(given) // strings always encode
	return entryMark + strings.TrimSpace(entry.String())
}

// EntryOf reads a value that [Answers.Entry] made. ok is false for any other.
func EntryOf(value string) (entry Answers, ok bool) {
	encoded, marked := strings.CutPrefix(value, entryMark)
	return entry, marked && json.Unmarshal([]byte(encoded), &entry) == nil
}

type Part struct {
	posting.Question
	Values []string
}

// PartsOf returns the answers in a group's entry in the order of its questions, and then those to
// questions since removed. It is nil for a value that is no entry.
func PartsOf(p *posting.Posting, groupID, value string) (parts []Part) {
	entry, _ := EntryOf(value)
	if len(entry) == 0 {
		return nil
	}
	for _, q := range p.Answered(groupID).Questions {
		if values := entry[q.ID]; len(values) > 0 {
			parts = append(parts, Part{q, values})
		}
		delete(entry, q.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(entry)) {
		parts = append(parts, Part{p.Answered(posting.PartID(groupID, id)), entry[id]})
	}
	return parts
}

// Words is an answer as plain text, without labels: a line for each entry of a group. It depends on
// the answer alone, so that a search's index need not follow the posting.
func Words(values []string) string {
	words, separator := slices.Clone(values), ", "
	for i, value := range values {
		if entry, ok := EntryOf(value); ok {
			var parts []string
			for _, id := range slices.Sorted(maps.Keys(entry)) {
				parts = append(parts, strings.Join(entry[id], ", "))
			}
			words[i], separator = strings.Join(parts, " · "), "\n"
		}
	}
	return strings.Join(words, separator)
}

// Line is [Words] with each entry in the order of its questions.
func Line(p *posting.Posting, questionID string, values []string) string {
	var lines []string
	for _, value := range values {
		var parts []string
		for _, part := range PartsOf(p, questionID, value) {
			parts = append(parts, strings.Join(part.Values, ", "))
		}
		if parts == nil {
			return Words(values)
		}
		lines = append(lines, strings.Join(parts, " · "))
	}
	return strings.Join(lines, "\n")
}

// WithParts adds the answers within entries, each under its [posting.PartID].
func (a Answers) WithParts() Answers {
	all := Answers{}
	for id, values := range a {
		all[id] = values
		for _, value := range values {
			entry, _ := EntryOf(value)
			for part, given := range entry {
				all[posting.PartID(id, part)] = append(all[posting.PartID(id, part)], given...)
			}
		}
	}
	return all
}

// Predates reports whether q is answered although its condition is not met. Among stored answers, that means that the
// condition was added later.
func (a Answers) Predates(q posting.Question) bool { return len(a[q.ID]) > 0 && !q.ShownAfter(a) }

// Size is the bytes that the answers take as JSON strings, escapes included.
func (a Answers) Size() int {
	size := 0
	for _, values := range a {
		for _, value := range values {
			size += len(value)
			for _, r := range value {
				switch r {
				case '"', '\\', '\n', '\t', '\f':
					size++
				case '\v', '\x1e', '\u2028', '\u2029':
					size += 5
				}
			}
		}
	}
	return size
}

// With returns a copy with an answer added, unless the question has an answer already.
func (a Answers) With(questionID, value string) Answers {
	next := Answers{questionID: {value}}
	maps.Copy(next, a)
	return next
}
