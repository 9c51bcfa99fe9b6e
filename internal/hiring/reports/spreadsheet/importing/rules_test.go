package importing

import (
	"testing"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/spreadsheet"
	"jiwon/internal/hiring/search"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC) }

func TestImportOfOldDecisionsErasesNobodyForAWeek(t *testing.T) {
	p := &posting.Posting{Retention: company.Retention{DecisionDays: 10}}
	for decided, want := range map[int]int{1: 27, 16: 27, 17: 27, 18: 28} { // days of March; the import is on the 20th
		a := applicantOf(spreadsheet.Row{Stage: "rejected", DecidedAt: march(decided)}, p, "import", false, march(20))
		if got := search.Summarize(a, p).ErasureSchedule(p).Erased; !got.Equal(march(want)) {
			t.Errorf("rejected on March %d: erased on %v, want March %d", decided, got, want)
		}
	}
}

func TestWhoeverIsImportedIntoAFinalStageIsTakenToKnowOfIt(t *testing.T) {
	for _, c := range []struct {
		stage  string
		untold bool
		want   application.NoticeState
	}{
		{"rejected", false, application.NoticeGiven},
		{"hired", false, application.NoticeGiven},
		{"rejected", true, application.NoticeDue},
		{"interview", false, application.NoticeDue},
		{"", false, ""},
	} {
		a := applicantOf(spreadsheet.Row{Stage: c.stage}, &posting.Posting{}, "import", c.untold, march(20))
		if got := a.NoticeState(); got != c.want {
			t.Errorf("into %q with untold=%t: notified is %q, want %q", c.stage, c.untold, got, c.want)
		}
	}
}
