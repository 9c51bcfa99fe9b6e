package list

import (
	"cmp"
	"encoding/base64"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/usererr"
)

// A key is an applicant's position in an order. It stays usable after the applicant has left the list.
type key struct {
	number   int64
	text, id string
}

// order is a way to sort a list. No two applicants tie in it.
type order struct {
	name    string // as it was asked for
	keyOf   func(*snapshot.Row) key
	compare func(a, b key) int
}

var sorts = map[string]func(*snapshot.Row) key{
	"applied_at":       func(row *snapshot.Row) key { return key{number: row.AppliedAt.UnixMilli(), id: row.ID} },
	"name":             func(row *snapshot.Row) key { return key{text: row.Person.SortName, id: row.ID} },
	"stage_changed_at": func(row *snapshot.Row) key { return key{number: row.StageChangedAt().UnixMilli(), id: row.ID} },
}

func compareValues(a, b key) int {
	if a.number != b.number {
		return cmp.Compare(a.number, b.number)
	}
	return strings.Compare(a.text, b.text)
}

func ascending(a, b key) int {
	if c := compareValues(a, b); c != 0 {
		return c
	}
	return strings.Compare(a.id, b.id)
}

// orderOf parses a sort. The default is the best search matches first, and then the newest.
func (c *criteria) orderOf(sort string) (order, error) {
	query := c.search
	name, descends := strings.CutPrefix(sort, "-")
	switch {
	case sort == "":
		return order{"", func(row *snapshot.Row) key {
			if query.Blank() {
				return key{id: row.ID}
			}
			class, text := query.Rank(&row.Person)
			return key{int64(class), text, row.ID}
		}, func(a, b key) int { return cmp.Or(compareValues(a, b), strings.Compare(b.id, a.id)) }}, nil
	case name == byScore:
		return measured(sort, c.score, descends), nil
	case name == byAdjustedScore:
		return measured(sort, c.adjustedScore, descends), nil
	case strings.HasPrefix(name, byField):
		return c.fieldOrder(sort)
	case sorts[name] == nil:
		known := append(slices.Sorted(maps.Keys(sorts)), byScore, byAdjustedScore, byField+"<id>")
		return order{}, usererr.At("sort", "unknown_value", "Choose one of: %s.", strings.Join(known, ", "))
	case descends:
		return order{sort, sorts[name], func(a, b key) int { return ascending(b, a) }}, nil
	}
	return order{sort, sorts[name], ascending}, nil
}

// arrange sorts just enough that entries[low:high] is what a full sort would give. It is a quicksort
// that skips everything outside that range, since a page needs 50 of 100,000.
func (o order) arrange(entries []entry, low, high int) {
	if high <= 0 || low >= len(entries) {
		return
	}
	if len(entries) <= 2*(high-low) {
		slices.SortFunc(entries, func(a, b entry) int { return o.compare(a.key, b.key) })
		return
	}
	last, picked := len(entries)-1, rand.IntN(len(entries))
	entries[picked], entries[last] = entries[last], entries[picked]
	before := 0
	for i := range entries[:last] {
		if o.compare(entries[i].key, entries[last].key) < 0 {
			entries[i], entries[before] = entries[before], entries[i]
			before++
		}
	}
	entries[before], entries[last] = entries[last], entries[before]
	o.arrange(entries[:before], low, high)
	o.arrange(entries[before+1:], low-before-1, high-before-1)
}

// A cursor asks for what comes after a key, or before it.
type cursor struct {
	key
	backwards bool
}

func (o order) encode(c cursor) string {
	direction := ">"
	if c.backwards {
		direction = "<"
	}
	parts := []string{direction, o.name, strconv.FormatInt(c.number, 36), c.id, c.text}
	return base64.RawURLEncoding.EncodeToString([]byte(strings.Join(parts, ",")))
}

func (o order) decode(text string) (cursor, error) {
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || len(raw) == 0 {
		return cursor{}, page.ErrCursor
	}
	parts := strings.SplitN(string(raw), ",", 5)
	if len(parts) < 5 || parts[0] != ">" && parts[0] != "<" || parts[1] != o.name {
		return cursor{}, page.ErrCursor
	}
	number, err := strconv.ParseInt(parts[2], 36, 64)
	if err != nil {
		return cursor{}, page.ErrCursor
	}
	return cursor{key{number, parts[4], parts[3]}, parts[0] == "<"}, nil
}
