package move

import (
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/usererr/usererrtest"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestMoveSkipsThoseWhoAreOutOrWhoseNewStageIsGone(t *testing.T) {
	for name, c := range map[string]struct {
		applicant application.Applicant
		to        string
		want      bulk.Why
	}{
		"in process":    {application.Applicant{}, "offer", ""},
		"withdrawn":     {application.Applicant{WithdrawnAt: march(1)}, "offer", bulk.Withdrawn},
		"pool only":     {application.Applicant{PoolOnlySince: march(1)}, "offer", bulk.PoolOnly},
		"stage removed": {application.Applicant{}, "lunch", stageRemoved},
	} {
		commit := &store.Commit{Cause: application.Cause{Posting: &posting.Posting{Language: "en"}}}
		next, why := Moves.Change(&Move{ToStage: c.to}, commit, &c.applicant, 0)
		if moved := next != nil && next.Stage == c.to; why != c.want || moved != (c.want == "") {
			t.Errorf("%s: moved is %t for the reason %q, want the reason %q", name, moved, why, c.want)
		}
	}
}

func TestRejectionLeavesOutTheUnreviewedWhereOthersHaveReviews(t *testing.T) {
	reviews := application.ReviewsByStage{"screening": {Assignments: []application.Assignment{{Member: "me", Score: 2}}}}
	reviewed, overlooked := &search.Summary{Stage: "screening", Reviews: reviews}, &search.Summary{Stage: "screening"}
	for name, c := range map[string]struct {
		summary          *search.Summary
		include, leftOut bool
	}{
		"reviewed":                {reviewed, false, false},
		"unreviewed":              {overlooked, false, true},
		"unreviewed but included": {overlooked, true, false},
		"a stage without reviews": {&search.Summary{Stage: "applied"}, false, false},
	} {
		m := &Move{ToStage: "rejected", Options: Options{IncludeUnreviewed: c.include}}
		m.reviewing = search.ReviewingOf([]*search.Summary{reviewed, c.summary})
		if why := m.Refuses(c.summary); (why != "") != c.leftOut {
			t.Errorf("%s: got the reason %q, want left out to be %t", name, why, c.leftOut)
		}
	}
}

func TestSecondConfirmationMayNotAskForWhatTheFirstDidNotDo(t *testing.T) {
	for name, c := range map[string]struct {
		first  Move
		second Request
		want   string
	}{
		"the same":             {Move{Notify: true}, Request{Notify: true}, ""},
		"now with a notice":    {Move{}, Request{Notify: true}, "confirmed_before"},
		"now without a notice": {Move{Notify: true}, Request{}, "confirmed_before"},
		"now the unreviewed":   {Move{}, Request{Options: Options{IncludeUnreviewed: true}}, "confirmed_before"},
		"now the interviews":   {Move{}, Request{Options: Options{CancelInterviews: true}}, "confirmed_before"},
	} {
		if got := usererrtest.Codes(c.second.sameAs(&c.first)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
