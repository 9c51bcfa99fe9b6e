package table

import (
	"context"
	"encoding/base64"

	"jiwon/internal/platform/page"
)

// MaxExamined is how many entries one page of a list may look at. A filter that lets
// few through gives a short page and a cursor, so that no request grows with the table.
const MaxExamined = 1000

// CursorAfter asks for what follows a position.
func CursorAfter(position string) string {
	return base64.RawURLEncoding.EncodeToString([]byte("\x00" + position))
}

// List returns a page of the values that are wanted. wanted may be nil. A full page's cursor names its
// last value, and a short page's the last entry that was examined.
func (r Range[T]) List(ctx context.Context, db *DB, paging page.Request, wanted func(*T) bool) (page.List[T], error) {
	var list page.List[T]
	var after, lastShown string
	var bytes int
	if paging.Cursor != "" {
		raw, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
		if err != nil || len(raw) == 0 || raw[0] != 0 {
			return list, page.ErrCursor
		}
		after = string(raw[1:])
	}
	// One item more than the page holds shows whether there is another page.
	for size, examined := paging.Limit+1, 0; examined < MaxExamined; size = min(4*size, MaxExamined-examined) {
		entries, err := r.Page(ctx, db, after, size)
		if err != nil {
			return list, err
		}
		for _, entry := range entries {
			shown := entry.Value != nil && (wanted == nil || wanted(entry.Value))
			if shown {
				bytes += page.Size(entry.Value)
			}
			if shown && (len(list.Items) == paging.Limit || bytes > page.MaxBytes && len(list.Items) > 0) {
				list.Next = CursorAfter(lastShown)
				return list, nil
			}
			after = entry.Position
			if shown {
				list.Items, lastShown = append(list.Items, entry.Value), after
			}
		}
		examined += len(entries)
		if len(entries) < size {
			return list, nil
		}
	}
	list.Next = CursorAfter(after)
	if len(list.Items) == paging.Limit {
		list.Next = CursorAfter(lastShown)
	}
	return list, nil
}
