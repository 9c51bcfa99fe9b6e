package list

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/snapshot"
)

// scoredRows returns applicants a, b, c and so on, who applied in that order. A score of 0 is none.
func scoredRows(scores ...float64) (rows []*snapshot.Row) {
	for i, score := range scores {
		reviews := application.ReviewsByStage{"applied": {Assignments: []application.Assignment{{Member: "kim", Score: score}}}}
		rows = append(rows, snapshot.NewRow(&search.Summary{ID: string(rune('a' + i)), Stage: "applied", Reviews: reviews}))
	}
	return rows
}

// listed returns the ids that a list shows, in their order.
func listed(t *testing.T, rows []*snapshot.Row, sort string, top int) (ids string, tie *search.Tie) {
	t.Helper()
	m := &matches{criteria: &criteria{top: top}, everyone: rows}
	m.calibrations = newCalibrations(access.Identity{}, nil, rows)
	var err error
	if m.order, err = m.orderOf(sort); err != nil {
		t.Fatal(err)
	}
	m.scorings = postings{"": {}}.scorings(m.Identity)
	if err := m.sift(); err != nil {
		t.Fatal(err)
	}
	m.arrange(m.entries, 0, m.Total)
	for _, e := range m.entries {
		ids += e.row.ID
	}
	return ids, m.Tie
}

func TestUnscoredComeLastAndEqualsInTheOrderThatTheyApplied(t *testing.T) {
	for sort, want := range map[string]string{"score": "bdca", "-score": "cbda", "": "dcba"} {
		if got, _ := listed(t, scoredRows(0, 3, 5, 3), sort, 0); got != want {
			t.Errorf("sort=%s gives %s, want %s", sort, got, want)
		}
	}
}

func TestTopTakesTheEarlierOfATieAndNobodyWhoWithdrew(t *testing.T) {
	rows := scoredRows(4, 5, 4, 4, 0, 5)
	rows[5].WithdrawnAt = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		top  int
		want string
		tie  *search.Tie
	}{
		{1, "b", nil},
		{2, "ba", &search.Tie{Score: 4, Inside: 1, Outside: 2}},
		{3, "bac", &search.Tie{Score: 4, Inside: 2, Outside: 1}},
		{4, "bacd", nil},
		{10, "bacd", nil},
	} {
		if got, tie := listed(t, rows, "-score", c.top); got != c.want || !cmp.Equal(tie, c.tie) {
			t.Errorf("top=%d gives %s with the tie %+v, want %s with %+v", c.top, got, tie, c.want, c.tie)
		}
	}
}

func TestTagsThatDifferOnlyInCaseAreOneUnderTheMostUsedSpelling(t *testing.T) {
	rows := scoredRows(0, 0, 0)
	rows[0].Tags, rows[1].Tags, rows[2].Tags = []string{"go", "AWS"}, []string{"go", "AWS"}, []string{"Go"}
	if diff := cmp.Diff([]Tag{{"go", 3}, {"AWS", 2}}, tagsOf(rows)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBlindReviewersRowHasTheCodeAndNothingThatNamesThePerson(t *testing.T) {
	p := &posting.Posting{ID: "p", PostingTeam: access.PostingTeam{Blind: true, Reviewers: []string{"kim"}}}
	for role, want := range map[access.Role][]string{
		access.Recruiter: {"Hong", "N12345", "hong@example.com", "referral", "senior"},
		access.Reviewer:  {"B67890", "B67890", "", ""},
	} {
		rows := []*snapshot.Row{snapshot.NewRow(&search.Summary{
			PostingID: "p", Name: "Hong", Email: "hong@example.com", Channel: "referral", Tags: []string{"senior"},
			Codes: application.Codes{Number: "N12345", BlindCode: "B67890"},
		})}
		m := &matches{criteria: &criteria{postings: postings{"p": p}}, everyone: rows}
		m.Identity = access.Identity{Role: role, MemberID: "kim"}
		m.scorings = m.postings.scorings(m.Identity)
		m.redact()
		got := append([]string{rows[0].Name, rows[0].Number, rows[0].Email, rows[0].Channel}, rows[0].Tags...)
		if !slices.Equal(got, want) {
			t.Errorf("a %s sees %q, want %q", role, got, want)
		}
	}
}
