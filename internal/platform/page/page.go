// Package page is how a list is asked for and answered, a page at a time.
package page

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
