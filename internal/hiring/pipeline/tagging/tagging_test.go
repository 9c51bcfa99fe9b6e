package tagging

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestTaggingNeedsATagAndCannotBothAddAndRemoveIt(t *testing.T) {
	for name, c := range map[string]struct {
		tags Tags
		want string
	}{
		"only blanks":       {Tags{Add: []string{" "}}, "add required"},
		"only a removal":    {Tags{Remove: []string{"go"}}, ""},
		"added and removed": {Tags{Add: []string{"Go"}, Remove: []string{"go"}}, "remove added_and_removed"},
		"40 characters":     {Tags{Add: []string{strings.Repeat("가", 40)}}, ""},
		"41 characters":     {Tags{Add: []string{strings.Repeat("가", 41)}}, "add too_long"},
	} {
		if _, err := c.tags.normal(); usererrtest.Codes(err) != c.want {
			t.Errorf("%s: got %q, want %q", name, usererrtest.Codes(err), c.want)
		}
	}
}

func TestTaggingSkipsWhoeverHasTwentyTagsOrIsPoolOnly(t *testing.T) {
	twenty := strings.Split("abcdefghijklmnopqrst", "")
	for name, c := range map[string]struct {
		applicant application.Applicant
		want      bulk.Why
	}{
		"19 tags":   {application.Applicant{Tags: twenty[:19]}, ""},
		"20 tags":   {application.Applicant{Tags: twenty}, tooMany},
		"pool only": {application.Applicant{PoolOnlySince: march(1)}, bulk.PoolOnly},
	} {
		next, why := Taggings.Change(&Tagging{Tags: Tags{Add: []string{"new"}}}, nil, &c.applicant, 0)
		if tagged := next != nil && slices.Contains(next.Tags, "new"); why != c.want || tagged != (c.want == "") {
			t.Errorf("%s: tagged is %t for the reason %q, want the reason %q", name, tagged, why, c.want)
		}
	}
}

func TestPreviewCountsAsUnchangedExactlyThoseWhomTheTaggingLeaves(t *testing.T) {
	some := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"go", "Go", "java", "JAVA", "신입"}), strings.ToLower)
	rapid.Check(t, func(t *rapid.T) {
		had, add := some.Draw(t, "had"), some.Draw(t, "add")
		remove := slices.DeleteFunc(some.Draw(t, "remove"), func(tag string) bool { return application.HasTag(add, tag) })
		tagging := &Tagging{Tags: Tags{Add: add, Remove: remove}}
		next, why := Taggings.Change(tagging, nil, &application.Applicant{Tags: had}, 0)
		if unchanged := tagging.alreadyOn([]*search.Summary{{Tags: had}}) == 1; why != "" || unchanged != (next == nil) {
			t.Fatalf("the preview says unchanged is %t, but the tagging gives %+v and %q", unchanged, next, why)
		}
	})
}
