package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"jiwon/internal/platform/page"
)

// Paging is the parameters of every list.
type Paging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"100" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

func (p Paging) Page() page.Request { return page.Request{Cursor: p.Cursor, Limit: p.Limit} }

// List is one page. With a filter it may be short, even empty, and yet not the last.
type List[T any] struct {
	Items      []T    `json:"items" nullable:"false"`
	NextCursor string `json:"next_cursor,omitempty" doc:"Absent on the last page."`
}

// ListOf converts a page of records into a reply.
func ListOf[From, To any](list page.List[From], show func(*From) To) *Reply[List[To]] {
	return &Reply[List[To]]{List[To]{Map(list.Items, show), list.Next}}
}

// Map converts each item. The result is never null in JSON.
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

// Clearable is a field of an edit that null sets to its zero value.
type Clearable[T any] struct{ Value *T }

// UnmarshalJSON is called only if the field is there.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Value = new(T)
	return json.Unmarshal(data, c.Value)
}

func (Clearable[T]) Schema(r huma.Registry) *huma.Schema {
	schema := r.Schema(reflect.TypeFor[T](), true, "")
	schema.Nullable = true
	return schema
}
