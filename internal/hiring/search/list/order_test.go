package list

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestArrangingAPartGivesWhatSortingAllWould(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var entries []entry
		for n := range rapid.IntRange(0, 300).Draw(r, "size") {
			entries = append(entries, entry{key: key{number: rapid.Int64Range(0, 20).Draw(r, "number"), id: fmt.Sprint(n)}})
		}
		byKey := func(a, b entry) int { return ascending(a.key, b.key) }
		sorted := slices.SortedFunc(slices.Values(entries), byKey)
		low := rapid.IntRange(-1, len(entries)).Draw(r, "low")
		high := low + rapid.IntRange(1, 12).Draw(r, "width")
		order{compare: ascending}.arrange(entries, low, high)
		if from, to := max(low, 0), min(high, len(entries)); !slices.Equal(entries[from:to], sorted[from:to]) {
			r.Fatalf("got %v, want %v", entries[from:to], sorted[from:to])
		}
		if slices.SortFunc(entries, byKey); !slices.Equal(entries, sorted) {
			r.Fatal("an entry was lost")
		}
	})
}
