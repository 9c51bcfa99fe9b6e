package table

import (
	"context"
	"encoding/base64"

	"jiwon/internal/platform/page"
	"jiwon/internal/platform/refusal"
)

// MaxExamined is how many entries one page of a list may look at. A filter that lets
// few through gives a short page and a cursor, so that no request grows with the table.
const MaxExamined = 1000

var errCursor = refusal.At("cursor", "bad_cursor", "This is not a cursor of this list. Send the next_cursor of the page before, with the same filters, or none for the first page.")

// Sieve turns entries into the items that a list shows, with nil for those left out.
type Sieve[T, U any] func(context.Context, []Entry[T]) ([]*U, error)

// List returns a page of the values that are wanted. wanted may be nil.
func (r Range[T]) List(ctx context.Context, db *DB, paging page.Request, wanted func(*T) bool) (page.List[T], error) {
	return Sift(ctx, db, []Range[T]{r}, paging, func(_ context.Context, entries []Entry[T]) ([]*T, error) {
		values := make([]*T, len(entries))
		for i, entry := range entries {
			if entry.Value != nil && (wanted == nil || wanted(entry.Value)) {
				values[i] = entry.Value
			}
		}
		return values, nil
	})
}

// Cursor resumes a list after a position in the nth of its ranges.
func Cursor(n int, position string) string {
	return base64.RawURLEncoding.EncodeToString(append([]byte{byte(n)}, position...))
}

// Sift returns a page of what the sieve lets through, from one range after another.
func Sift[T, U any](ctx context.Context, db *DB, ranges []Range[T], paging page.Request, sieve Sieve[T, U]) (page.List[U], error) {
	var list page.List[U]
	n, after := 0, ""
	if paging.Cursor != "" {
		raw, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
		if err != nil || len(raw) == 0 || int(raw[0]) >= len(ranges) {
			return list, errCursor
		}
		n, after = int(raw[0]), string(raw[1:])
	}
	// One item more than the page holds shows whether there is another page.
	size := paging.Limit + 1
	for examined := 0; n < len(ranges); {
		if examined >= MaxExamined {
			list.Next = Cursor(n, after)
			break
		}
		entries, err := ranges[n].Page(ctx, db, after, size)
		if err != nil {
			return list, err
		}
		items, err := sieve(ctx, entries)
		if err != nil {
			return list, err
		}
		for i, item := range items {
			if item != nil && len(list.Items) == paging.Limit {
				list.Next = Cursor(n, after)
				return list, nil
			}
			if after = entries[i].Position; item != nil {
				list.Items = append(list.Items, item)
			}
		}
		if examined += len(entries); len(entries) < size {
			n, after = n+1, ""
		} else {
			size = max(1, min(4*size, MaxExamined-examined))
		}
	}
	return list, nil
}
