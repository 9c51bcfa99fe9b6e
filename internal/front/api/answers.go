package api

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
)

// Answer is text, a number, a list of options, or a group's list of entries.
type Answer struct {
	Values  []string
	Entries []Answers
	Type    posting.QuestionType // decides the JSON form
}

// UnmarshalJSON takes any form of answer, or null. A number keeps the digits that it was written with.
func (a *Answer) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		a.Values = make([]string, 1)
		return json.Unmarshal(data, &a.Values[0])
	case '[', 'n':
		a.Type = posting.Choices
		if json.Unmarshal(data, &a.Values) == nil {
			return nil
		}
		a.Values = nil
		return json.Unmarshal(data, &a.Entries)
	}
	var number json.Number
	err := json.Unmarshal(data, &number)
	a.Values, a.Type = []string{number.String()}, posting.Number
	return err
}

// MarshalJSON gives the form that suits both the answer and its question, whose type may have changed.
func (a Answer) MarshalJSON() ([]byte, error) {
	switch {
	case a.Entries != nil:
		return json.Marshal(a.Entries)
	case len(a.Values) != 1 || a.Type == posting.Choices:
		return json.Marshal(a.Values)
	}
	if number, err := normal.Number(a.Values[0]); a.Type == posting.Number && err == nil && number == a.Values[0] {
		return []byte(number), nil
	}
	return json.Marshal(a.Values[0])
}

func (Answer) Schema(huma.Registry) *huma.Schema {
	plain := func() []*huma.Schema {
		return []*huma.Schema{
			{Type: huma.TypeString, Nullable: true},
			{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}},
			{Type: huma.TypeNumber},
		}
	}
	entry := &huma.Schema{Type: huma.TypeObject, AdditionalProperties: &huma.Schema{OneOf: plain()}}
	schema := &huma.Schema{OneOf: append(plain(), &huma.Schema{Type: huma.TypeArray, MinItems: new(1), Items: entry})}
	schema.PrecomputeMessages()
	return schema
}

// Answers maps a question's id to its answer.
type Answers map[string]Answer

// Domain converts the answers for the hiring packages.
func (as Answers) Domain() application.Answers {
	out := application.Answers{}
	for id, answer := range as {
		out[id] = answer.Values
		for _, entry := range answer.Entries {
			out[id] = append(out[id], entry.Domain().Entry())
		}
	}
	return out
}

// AnswersOf converts stored answers to their JSON form.
func AnswersOf(answers application.Answers, p *posting.Posting) Answers {
	out := Answers{}
	for id, values := range answers {
		field, _ := p.StaffField(id)
		answer := Answer{Values: values, Type: cmp.Or(field.Type, p.Answered(id).Type)}
		for _, value := range values {
			entry := Answers{}
			for _, part := range application.PartsOf(p, id, value) {
				entry[strings.TrimPrefix(part.ID, posting.PartID(id, ""))] = Answer{Values: part.Values, Type: part.Type}
			}
			if len(entry) > 0 {
				answer.Entries = append(answer.Entries, entry)
			}
		}
		out[id] = answer
	}
	return out
}

// StaffFieldsOf converts the values of staff fields to their JSON form.
func StaffFieldsOf(values application.Values, p *posting.Posting) Answers {
	answers := application.Answers{}
	for id, value := range values.All() {
		answers[id] = []string{value}
	}
	return AnswersOf(answers, p)
}
