package digest

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
)

func TestDigestLeavesOnTheHourOrAtNineOnTheCompanysClock(t *testing.T) {
	for _, c := range []struct {
		to        Audience
		digest    posting.Digest
		now, want string
	}{
		{Followers, posting.Hourly, "2027-03-05T10:20:00-05:00", "2027-03-05T11:00:00-05:00"},
		{Followers, posting.Daily, "2027-03-05T08:59:00-05:00", "2027-03-05T09:00:00-05:00"},
		{Followers, posting.Daily, "2027-03-05T09:00:00-05:00", "2027-03-06T09:00:00-05:00"},
		{Followers, posting.Daily, "2027-03-13T12:00:00-05:00", "2027-03-14T09:00:00-04:00"}, // summer time begins
		{Slack, posting.Daily, "2027-03-05T10:20:00-05:00", "2027-03-05T10:21:00-05:00"},
	} {
		now, err := time.Parse(time.RFC3339, c.now)
		if err != nil {
			t.Fatal(err)
		}
		own := &company.Company{TimeZone: "America/New_York"}
		if got := next(&posting.Posting{Digest: c.digest}, own, c.to, now).In(own.Zone()).Format(time.RFC3339); got != c.want {
			t.Errorf("%s, %s, at %s: it leaves at %s, want %s", c.to, c.digest, c.now, got, c.want)
		}
	}
}

func TestDigestCountsEveryoneAndNamesTheFirstTwenty(t *testing.T) {
	var tally Tally
	var ids []string
	for i := range 21 {
		ids = append(ids, strconv.Itoa(i))
		tally.add(&News{What: Applied, Count: 1, Applicant: ids[i]})
	}
	tally.add(&News{What: Applied, Count: 100}) // an import
	if tally.Applied != 121 || !slices.Equal(tally.Named(Applied), ids[:20]) {
		t.Errorf("it counts %d and names %v, want 121 and %v", tally.Applied, tally.Named(Applied), ids[:20])
	}
}
