package job

import (
	"testing"
	"time"

	"jiwon/internal/platform/phrase"
)

func march(day int) time.Time { return time.Date(2027, time.March, day, 9, 0, 0, 0, time.UTC) }

func TestRecordIsKeptWhileItRunsAndForThirtyDaysAfter(t *testing.T) {
	for state, c := range map[State]struct {
		end  func(*Progress)
		want time.Time
	}{
		Running: {func(*Progress) {}, time.Time{}},
		Done:    {func(p *Progress) { p.Finish(march(1)) }, march(31)},
		Failed:  {func(p *Progress) { p.Fail(phrase.Phrase{Code: "deleted"}, march(1)) }, march(31)},
	} {
		p := &Progress{State: Running}
		c.end(p)
		if p.State != state || !p.Expiry().Equal(c.want) {
			t.Errorf("got %s until %v, want %s until %v", p.State, p.Expiry(), state, c.want)
		}
	}
}
