package duplicates

import (
	"slices"
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/search"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestDuplicatesShareAnEmailOrANameAndAPhone(t *testing.T) {
	const email, phone = "kim@example.com", "+821012345678"
	kim := KeysOf("acme_1", "Min Su Kim", email, phone)
	for name, c := range map[string]struct {
		a, b map[string]Match
		want []Match
	}{
		"email":                  {kim, KeysOf("acme_1", "Lee", email, ""), []Match{SameEmail}},
		"other case and spacing": {kim, KeysOf("acme_1", "minsu KIM", "", phone), []Match{SameNameAndPhone}},
		"phone alone":            {kim, KeysOf("acme_1", "Lee", "", phone), nil},
		"name alone":             {kim, KeysOf("acme_1", "Min Su Kim", "", "+821000000000"), nil},
		"another posting":        {kim, KeysOf("acme_2", "Min Su Kim", email, phone), nil},
		"blanks":                 {KeysOf("acme_1", "Kim", "", ""), KeysOf("acme_1", "Kim", "", ""), nil},
	} {
		var got []Match
		for key, match := range c.a {
			if c.b[key] != "" {
				got = append(got, match)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: they match on %q, want %q", name, got, c.want)
		}
	}
}

func TestDuplicatesConflictOnlyIfBothHaveAResultAndItDiffers(t *testing.T) {
	shared, withdrawn := []string{"key"}, application.RetentionDates{WithdrawnAt: march(1)}
	for name, c := range map[string]struct {
		other search.Summary
		want  []string
	}{
		"rejected":           {search.Summary{Stage: "rejected", Shared: shared}, []string{"a", "b"}},
		"hired too":          {search.Summary{Stage: "hired", Shared: shared}, nil},
		"in the first stage": {search.Summary{Stage: "applied", Shared: shared}, nil},
		"withdrawn":          {search.Summary{Stage: "rejected", Shared: shared, RetentionDates: withdrawn}, nil},
		"different people":   {search.Summary{Stage: "rejected", Shared: shared, Verdict: application.Distinct}, nil},
		"someone else's":     {search.Summary{Stage: "rejected", Shared: []string{"other"}}, nil},
	} {
		c.other.ID = "b"
		if got := Conflicts([]*search.Summary{&c.other, {ID: "a", Stage: "hired", Shared: shared}}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCheckIsPlannedOnlyWhenAMatchCouldChange(t *testing.T) {
	kim := &application.Applicant{ID: "a", PostingID: "acme_1", Details: application.Details{Name: "Kim", Email: "kim@example.com"}}
	moved, readdressed := kim.Next(), kim.Next()
	moved.Stage, readdressed.Email = "offer", "new@example.com"
	for name, c := range map[string]struct {
		change application.Change
		want   int
	}{
		"new":         {application.Change{After: kim}, 1},
		"moved":       {application.Change{Before: kim, After: moved}, 0},
		"new address": {application.Change{Before: kim, After: readdressed}, 1},
		"deleted":     {application.Change{Before: kim, After: kim.Tombstone(march(1))}, 1},
	} {
		event := application.WasEdited.Event("acme", "acme_1", march(1))
		if got := len(Plan(event, application.Cause{Changes: []application.Change{c.change}})); got != c.want {
			t.Errorf("%s: got %d checks, want %d", name, got, c.want)
		}
	}
}
