// Package page has the request and the response of a paginated list.
package page

import (
	"bytes"
	"encoding/json"

	"jiwon/internal/platform/usererr"
)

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
var ErrCursor = usererr.At("cursor", "bad_cursor", "This is not a cursor of this list. Send the next_cursor of the page before, with the same filters, or none for the first page.")

// MaxBytes is the most that a page's items may take of a reply. Lambda passes none above 6 MB.
const MaxBytes = 5_000_000

// Size is how many bytes a value adds to a reply: its JSON, escaped once more inside Lambda's JSON response.
func Size(value any) int {
	encoded, _ := json.Marshal(value) // a value that fails here also fails as the reply, which reports it
	return len(encoded) + bytes.Count(encoded, []byte(`"`)) + bytes.Count(encoded, []byte(`\`)) + len(",")
}

// Fit returns how many of the first items fit one page. That is at least one, so that paging always advances.
func Fit[T any](items []T) int {
	total := 0
	for i, item := range items {
		if total += Size(item); total > MaxBytes && i > 0 {
			return i
		}
	}
	return len(items)
}
