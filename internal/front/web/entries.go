package web

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

// The keys of a group's two empty entries: see Blank and Spare in [Question].
const (
	blankKey = "ENTRY" // a script replaces this key in each copy
	spareKey = "spare"
)

// Entry is one repetition of a group of questions, such as one past job.
type Entry struct {
	Group, Key string // its fields are named <group>[<key>].<question's id>
	Questions  []Question
	Kept       map[string][]string // stored answers to removed questions, by the names of their fields
}

// entries returns a group's entries, from the values that were sent. There is at least one.
func (v *Visit) entries(group posting.Question, sent []string) (all []Entry) {
	hidden := v.Form[hiddenPrefix+"answers."+group.ID]
	if len(sent) > 0 && len(sent) != len(hidden) {
		hidden = nil // the hidden values belong to other entries, as after a merge
	}
	at := func(values []string, i int) application.Answers {
		if i >= len(values) {
			return nil
		}
		answers, _ := application.EntryOf(values[i])
		return answers
	}
	for i := range min(max(1, len(sent), len(hidden)), 2*posting.MaxEntries) {
		all = append(all, v.entry(group, fmt.Sprint(i), at(sent, i), at(hidden, i)))
	}
	return all
}

func (v *Visit) entry(group posting.Question, key string, sent, hidden application.Answers) Entry {
	e := Entry{Group: "answers." + group.ID, Key: key, Kept: map[string][]string{}}
	prefix := e.Group + "[" + key + "]."
	for _, q := range group.Questions {
		v.Form[prefix+q.ID], v.Form[hiddenPrefix+prefix+q.ID] = sent[q.ID], hidden[q.ID]
	}
	if len(sent) == 0 {
		sent = hidden // the whole group was hidden
	}
	stored := v.storedEntries(group.ID)
	for id, values := range sent {
		_, asked := posting.FindQuestion(group.Questions, id)
		if !asked && slices.ContainsFunc(stored, func(was application.Answers) bool { return slices.Equal(was[id], values) }) {
			e.Kept[prefix+id] = values
		}
	}
	e.Questions = v.questions(group.Questions, prefix, group.ID, func(q posting.Question) bool {
		return sent.Predates(q) && slices.ContainsFunc(stored, func(was application.Answers) bool { return was.Predates(q) })
	})
	return e
}

func (v *Visit) storedEntries(groupID string) (entries []application.Answers) {
	for _, value := range v.storedAnswers()[groupID] {
		entry, _ := application.EntryOf(value)
		entries = append(entries, entry)
	}
	return entries
}

// gatherEntries packs each entry's fields into one value under its group's name, as a stored answer has it. It does the
// same for hidden fields. The form lists the entries' keys, in order, under <group>[].
func (v *Visit) gatherEntries() {
	entries := map[string]application.Answers{} // by <group>[<key>
	for name, values := range v.Form {
		if entry, id, inEntry := strings.Cut(name, "]."); inEntry && strings.HasPrefix(strings.TrimPrefix(name, hiddenPrefix), "answers.") {
			if entries[entry] == nil {
				entries[entry] = application.Answers{}
			}
			for _, value := range values {
				entries[entry][id] = append(entries[entry][id], strings.ReplaceAll(value, "\r\n", "\n"))
			}
		}
	}
	gather := func(group string, keys []string) {
		// A form that is sent a second time, as after signing in again, already has packed values.
		v.Form[group] = slices.DeleteFunc(v.Form[group], func(value string) bool {
			_, isEntry := application.EntryOf(value)
			return isEntry || value == ""
		})
		for _, key := range keys {
			if entry := entries[group+"["+key].Entry(); entry != "" || key != spareKey {
				v.Form.Add(group, entry)
			}
			delete(entries, group+"["+key)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Form)) {
		switch group, isGroup := strings.CutSuffix(name, "[]"); {
		case isGroup && strings.HasPrefix(group, "answers."):
			gather(group, v.Form[name])
			gather(hiddenPrefix+group, v.Form[name])
		case isGroup && strings.HasPrefix(group, hiddenPrefix+"answers."):
			gather(group, v.Form[name])
		}
	}
}
