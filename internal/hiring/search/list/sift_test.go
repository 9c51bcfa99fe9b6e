package list

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/formats/fulltext"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/hiring/search/texts"
)

func TestSeveralCoresSiftAsOneDoes(t *testing.T) {
	job := posting.Question{ID: "job", Type: posting.Choice, Options: []string{"Backend", "Design"}}
	p := &posting.Posting{}
	p.Questions, p.PositionQuestion = []posting.Question{job}, job.ID
	rows, found := make([]*snapshot.Row, 3*fewRows+1), hits{}
	for n := range rows {
		stage := []string{"applied", "screening", "offer"}[n%3]
		scores := []application.Assignment{{Member: "kim", Score: float64(1 + n%5)}, {Member: "lee", Score: float64(1 + n%2)}}
		rows[n] = snapshot.NewRow(&search.Summary{
			ID: fmt.Sprintf("%05d", n), Stage: stage, Position: job.Options[n%2], Unread: n%11 == 0, Textless: n%13 == 0,
			Reviews: application.ReviewsByStage{stage: {Assignments: scores}},
		})
		if n%7 > 0 {
			found[rows[n].ID] = []*fulltext.Hit{{Source: fulltext.Source{Name: texts.Source{Kind: texts.Resume}.Name()}, Has: []bool{true}}}
		}
	}
	on := func(cores int) (counts Counts, keys []string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		c := &criteria{posting: p, postings: postings{"": p}, hasText: true, terms: make([]fulltext.Term, 1)}
		admin := access.Identity{Role: access.Admin}
		c.scorings, c.calibrations = c.postings.scorings(admin), newCalibrations(admin, c.postings, rows)
		m := &matches{criteria: c, order: measured("", c.adjustedScore, true), everyone: rows, hits: found}
		if err := m.sift(); err != nil {
			t.Fatal(err)
		}
		for _, e := range m.entries {
			keys = append(keys, fmt.Sprint(e.key, e.row.ID))
		}
		return m.Counts, keys
	}
	counts, keys := on(1)
	if counts.Total != len(found) || counts.Positions["Design"] == 0 || counts.Unindexed == 0 || counts.Textless == 0 {
		t.Fatalf("one core counts %+v", counts)
	}
	shared, sharedKeys := on(3)
	if diff := cmp.Diff(counts, shared) + cmp.Diff(keys, sharedKeys); diff != "" {
		t.Error(diff)
	}
}
