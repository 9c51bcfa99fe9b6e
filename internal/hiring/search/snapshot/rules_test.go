package snapshot

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/search"
)

func TestEveryIDBelongsToTheLastBlockThatBeginsAtOrBeforeIt(t *testing.T) {
	blocks := []Block{{From: "c"}, {From: "m"}, {From: "t"}}
	for id, want := range map[string]int{"a": 0, "c": 0, "l": 0, "m": 1, "s": 1, "t": 2, "z": 2} {
		if got := Place(blocks, id); got != want {
			t.Errorf("%s is in block %d, want %d", id, got, want)
		}
	}
}

func TestListShowsPendingChangesInPlaceOfTheStoredRows(t *testing.T) {
	row := func(id, stage string) *Row { return NewRow(&search.Summary{ID: id, Stage: stage}) }
	blocks := [][]*Row{{row("kept", "applied"), row("moved", "applied")}, {row("deleted", "applied")}}
	blocks[0][1].Segment = 7
	var got []string
	for _, r := range overlay(blocks, map[string]*Row{"moved": row("moved", "hired"), "deleted": nil, "new": row("new", "applied")}) {
		got = append(got, fmt.Sprintf("%s, %s, segment %d", r.ID, r.Stage, r.Segment))
	}
	slices.Sort(got)
	want := []string{"kept, applied, segment 0", "moved, hired, segment 7", "new, applied, segment 0"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
