package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/page"
)

// Paging is the parameters of every list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"100" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

// Page is what the store takes.
func (p Paging) Page() page.Request { return page.Request{Cursor: p.Cursor, Limit: p.Limit} }

// List is one page. With a filter it may be short, even empty, and yet not the last.
type List[T any] struct {
	Items      []T    `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

// ListOf shows each item of a page.
func ListOf[From, To any](list page.List[From], show func(*From) To) *Reply[List[To]] {
	return &Reply[List[To]]{List[To]{Map(list.Items, show), list.Next}}
}

// Map shows each item. The result is never null in JSON.
func Map[From, To any](items []From, show func(From) To) []To {
	shown := make([]To, len(items))
	for i, item := range items {
		shown[i] = show(item)
	}
	return shown
}

// Created names what a request made.
type Created struct {
	ID string `json:"id"`
}

// Idempotent is the header that makes a request safe to repeat.
type Idempotent struct {
	Key string `header:"Idempotency-Key" doc:"The same key and body give the same answer for 7 days, and create nothing new."`
}

// Creating is a request that creates something.
type Creating[T any] struct {
	Idempotent
	Body T
}

// Answer is text or, for a "choices" question, a list of options.
type Answer struct {
	Values []string
	List   bool
}

// UnmarshalJSON takes text, a list or null.
func (a *Answer) UnmarshalJSON(data []byte) error {
	if a.List = data[0] != '"'; a.List {
		return json.Unmarshal(data, &a.Values)
	}
	a.Values = make([]string, 1)
	return json.Unmarshal(data, &a.Values[0])
}

// MarshalJSON gives text or a list.
func (a Answer) MarshalJSON() ([]byte, error) {
	if len(a.Values) == 1 && !a.List {
		return json.Marshal(a.Values[0])
	}
	return json.Marshal(a.Values)
}

// Schema implements huma.SchemaProvider.
func (Answer) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeString, Nullable: true}, {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}}}}
}

// Answers maps a question's id to its answer.
type Answers map[string]Answer

// Domain is the answers as the domain takes them.
func (as Answers) Domain() applicant.Answers {
	out := applicant.Answers{}
	for id, answer := range as {
		out[id] = answer.Values
	}
	return out
}

// AnswersOf shows answers to a posting's questions.
func AnswersOf(answers applicant.Answers, p *posting.Posting) Answers {
	out := Answers{}
	for id, values := range answers {
		out[id] = Answer{values, p.Answered(id).Type == posting.Choices}
	}
	return out
}

// Clearable is a field of an edit that null sets to its zero value.
type Clearable[T any] struct{ Value *T }

// UnmarshalJSON is called only if the field is there.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Value = new(T)
	return json.Unmarshal(data, c.Value)
}

// Schema implements huma.SchemaProvider.
func (Clearable[T]) Schema(r huma.Registry) *huma.Schema {
	schema := r.Schema(reflect.TypeFor[T](), true, "")
	schema.Nullable = true
	return schema
}
