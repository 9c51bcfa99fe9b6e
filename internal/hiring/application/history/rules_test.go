package history

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/posting"
)

func TestChangeIsRecordedWithItsOldValuesButNoOldAddress(t *testing.T) {
	before := &application.Applicant{Stage: "applied", Tags: []string{"go"}, Details: application.Details{Name: "Kim", Email: "a@example.com"}}
	for name, c := range map[string]struct {
		change func(*application.Applicant)
		want   []Step
	}{
		"nothing": {func(*application.Applicant) {}, nil},
		"name": {
			func(a *application.Applicant) { a.Name = "Lee" },
			[]Step{{Type: Edited, Fields: []string{"name"}, Changes: []Change{{Field: "name", From: []string{"Kim"}}}}},
		},
		"email": {func(a *application.Applicant) { a.Email = "b@example.com" }, []Step{{Type: Edited, Fields: []string{"email"}}}},
		"stage": {
			func(a *application.Applicant) { a.Stage = "offer" },
			[]Step{{Type: Moved, From: []string{"applied"}, To: []string{"offer"}}},
		},
	} {
		after := before.Next()
		c.change(after)
		if diff := cmp.Diff(c.want, between(before, after)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEachEditShowsTheValueThatItLedTo(t *testing.T) {
	named := func(name string) *application.Applicant {
		return &application.Applicant{Details: application.Details{Name: name}}
	}
	renamed := func(from string) Line { return Line{Step: edit(named(from), []string{"name"})} }
	var got []string
	for _, line := range withNewValues([]Line{renamed("Kim"), renamed("Lee")}, named("Park")) {
		got = slices.Concat(got, line.Changes[0].From, line.Changes[0].To)
	}
	if want := []string{"Kim", "Lee", "Lee", "Park"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReviewersSeeNoOldValueAndNoLineAboutWhatIsHiddenFromThem(t *testing.T) {
	p := &posting.Posting{Questions: []posting.Question{{ID: "pay", Audience: posting.Recruiters}}}
	kim := application.Details{Name: "Kim"}
	for i, viewer := range []application.Viewer{application.Recruiters, application.Reviewers, application.BlindReviewers} {
		for name, c := range map[string]struct {
			step Step
			want [3]bool // for recruiters, reviewers and blind reviewers
		}{
			"a move":           {Step{Type: Moved}, [3]bool{true, true, true}},
			"a new name":       {edit(&application.Applicant{Details: kim}, []string{"name"}), [3]bool{true, true, false}},
			"a private answer": {edit(&application.Applicant{Details: kim}, []string{"answers.pay"}), [3]bool{true, false, false}},
			"a private file":   {Step{Type: Filed, Private: true}, [3]bool{true, false, false}},
			"a message":        {Step{Type: Messaged}, [3]bool{true, false, false}},
			"a hold":           {Step{Type: Held}, [3]bool{true, false, false}},
		} {
			line := Line{Step: c.step}
			if got := line.limitTo(viewer, p); got != c.want[i] {
				t.Errorf("%s is shown to viewer %d: got %t, want %t", name, i, got, c.want[i])
			}
			if got, want := len(line.Changes) > 0, viewer == application.Recruiters && line.Type == Edited; got != want {
				t.Errorf("%s has old values for viewer %d: got %t, want %t", name, i, got, want)
			}
		}
	}
}
