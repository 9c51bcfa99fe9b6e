package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"jiwon/internal/front/web"
)

// rowList is one of the ordered lists in a posting's editor.
type rowList[T any] struct {
	prefix     string // of its parts' keys
	orderLabel string
	describe   func(T) web.Part // with the row's id for a key, which is empty for a new one
}

func (l rowList[T]) parts(rows []T) (parts []web.Part) {
	for i, row := range rows {
		p := l.describe(row)
		p.Key = l.prefix + cmp.Or(p.Key, "+"+strconv.Itoa(i))
		parts = append(parts, p)
	}
	return parts
}

func (l rowList[T]) keys(rows []T) (keys []string) {
	for _, p := range l.parts(rows) {
		keys = append(keys, p.Key)
	}
	return keys
}

// merge returns the form's rows (mine) with the changes that only the stored rows (theirs) have. seen is
// the keys as the form was opened. A new order is listed among the page's changes.
func (l rowList[T]) merge(v visit, mine, theirs []T, seen []string, onlyTheirs map[string]bool) (merged []T) {
	myKeys, theirKeys := l.keys(mine), l.keys(theirs)
	order := weave(myKeys, theirKeys)
	if reordered(theirKeys, seen) && reordered(theirKeys, myKeys) {
		change := web.Change{Label: l.orderLabel, Theirs: l.listed(theirs), Mine: l.listed(mine), Both: reordered(myKeys, seen)}
		v.Changes = append(v.Changes, change)
		if !change.Both {
			order = weave(theirKeys, myKeys)
		}
	}
	for _, key := range order {
		rows, keys := mine, myKeys
		if onlyTheirs[key] {
			rows, keys = theirs, theirKeys
		}
		if i := slices.Index(keys, key); i >= 0 {
			merged = append(merged, rows[i])
		}
	}
	return merged
}

func (l rowList[T]) listed(rows []T) string {
	var lines []string
	for _, p := range l.parts(rows) {
		lines = append(lines, p.Words)
	}
	return strings.Join(lines, "\n")
}

// reordered reports whether the keys that two lists share stand in different orders.
func reordered(a, b []string) bool {
	shared := func(keys, others []string) []string {
		return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(others, key) })
	}
	return !slices.Equal(shared(a, b), shared(b, a))
}

// weave adds to an order the keys that it lacks, each after the one that it follows in the other.
func weave(order, other []string) []string {
	order, next := slices.Clone(order), 0
	for _, key := range other {
		if !slices.Contains(order, key) {
			order = slices.Insert(order, next, key)
		}
		next = slices.Index(order, key) + 1
	}
	return order
}
