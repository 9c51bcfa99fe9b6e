// Package page is how a list is asked for and answered, a page at a time.
package page

import "jiwon/internal/platform/refusal"

// Request asks for one page of a list.
type Request struct {
	Cursor string
	Limit  int
}

// List is one page. The last has no cursor.
type List[T any] struct {
	Items []*T
	Next  string
}

// ErrCursor refuses a cursor that the list did not give.
var ErrCursor = refusal.At("cursor", "bad_cursor", "This is not a cursor of this list. Send the next_cursor of the page before, with the same filters, or none for the first page.")
