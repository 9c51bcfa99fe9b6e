// Package overview counts a company's hiring between two dates. Each applicant counts on the day on which a thing
// happened to them, whenever they applied. Those who were erased by retention or at their own request still count (G16).
package overview

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/reports/tally"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Period is two dates on the company's clock, both included. An empty one leaves that end open.
type Period struct {
	From string `query:"from" json:"from,omitempty" example:"2027-01-01"`
	To   string `query:"to" json:"to,omitempty" example:"2027-03-31"`
}

func (p Period) has(day string) bool {
	return day != "" && day >= p.From && (p.To == "" || day <= p.To)
}

// Normal returns the period as it is compared, or says what is wrong with it.
func (p Period) Normal(c *company.Company) (Period, error) {
	var problems usererr.Fields
	day := func(location, text string) string {
		if text == "" {
			return ""
		}
		at, _, err := c.Period(text)
		problems.Check(location, err)
		return c.Date(at)
	}
	if p.From, p.To = day("from", p.From), day("to", p.To); len(problems) == 0 && p.To != "" && p.To < p.From {
		problems.Add("to", "out_of_order", "The last day cannot be before the first.")
	}
	return p, problems.Err()
}

// Counts is how many people reached each step.
type Counts struct {
	Applied     int `json:"applied"`
	Interviewed int `json:"interviewed" doc:"They had an interview, or reached the stage interview."`
	Offered     int `json:"offered" doc:"They were sent an offer, or reached the stage offer."`
	Hired       int `json:"hired"`
}

// Add adds other counts to these.
func (c *Counts) Add(more Counts) {
	*c = Counts{c.Applied + more.Applied, c.Interviewed + more.Interviewed, c.Offered + more.Offered, c.Hired + more.Hired}
}

// Job is one posting's row.
type Job struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Target int    `json:"target" doc:"0 without one."`
	Erased bool   `json:"erased,omitempty"`
	Counts
	MedianDays *float64 `json:"median_days_to_hire" doc:"From the day of applying, of those hired in the period. Null without any."`

	days []int
}

// Channel is the counts of one channel, ignoring upper and lower case.
type Channel struct {
	Channel string `json:"channel" doc:"Empty for those of whom it is not known."`
	Counts
}

// Ending is how many applications ended for one reason.
type Ending struct {
	ID    string       `json:"id" doc:"Empty for those who were turned down without one."`
	Label string       `json:"label"`
	By    company.Side `json:"by" enum:"company,applicant"`
	Count int          `json:"count"`
}

// Offers counts the people who were first sent an offer in the period, and how they have answered.
type Offers struct {
	Sent     int `json:"sent"`
	Accepted int `json:"accepted"`
	Declined int `json:"declined"`
}

type Report struct {
	Period
	Total    Counts     `json:"total"`
	Postings []*Job     `json:"postings" nullable:"false" doc:"Those that were open in the period, or in which anything happened. Newest first."`
	Channels []*Channel `json:"channels" nullable:"false" doc:"The 100 largest, largest first."`
	Others   *Counts    `json:"other_channels,omitempty" doc:"Any further ones, together."`
	Reasons  []Ending   `json:"reasons" nullable:"false" doc:"The most frequent first."`
	Offers   Offers     `json:"offers"`
}

const maxChannels = 100

// counter is a report so far.
type counter struct {
	Report
	company  *company.Company
	now      time.Time
	postings map[string]*posting.Posting
	jobs     map[string]*Job
	channels map[string]*Channel
	reasons  map[string]int
}

func newCounter(c *company.Company, period Period, postings map[string]*posting.Posting, now time.Time) *counter {
	n := &counter{Report{Period: period}, c, now, postings, map[string]*Job{}, map[string]*Channel{}, map[string]int{}}
	for id, p := range postings {
		n.jobs[id] = &Job{ID: id, Title: p.Title, Target: p.Wanted(), Erased: p.Gone()}
	}
	return n
}

func (n *counter) addRow(s *search.Summary, zone *time.Location) {
	if p := n.postings[s.PostingID]; p != nil && !p.Gone() {
		n.add(p.ID, &tally.Entry{
			Outcome: s.Outcome(p), Channel: s.Channel, Day: s.AppliedAt.In(zone).Format(time.DateOnly),
			Milestones: tally.MilestonesOf(s, p, zone, n.now),
		})
	}
}

func (n *counter) add(postingID string, e *tally.Entry) {
	one := func(day string) int {
		if n.has(day) {
			return 1
		}
		return 0
	}
	job, counts := n.jobs[postingID], Counts{Applied: one(e.Day), Interviewed: one(e.InterviewedOn), Offered: one(e.OfferedOn)}
	if e.Outcome == posting.Hired && n.has(e.EndedOn) {
		if counts.Hired = 1; !e.CameDecided {
			job.days = append(job.days, daysBetween(e.Day, e.EndedOn))
		}
	} else if n.has(e.EndedOn) {
		n.reasons[e.Reason]++
	}
	n.Offers.Sent += one(e.SentOn)
	switch e.Answer {
	case application.Accepted:
		n.Offers.Accepted += one(e.SentOn)
	case application.Declined:
		n.Offers.Declined += one(e.SentOn)
	}
	if counts == (Counts{}) {
		return
	}
	key := strings.ToLower(e.Channel)
	if n.channels[key] == nil {
		n.channels[key] = &Channel{}
	}
	n.channels[key].Channel = max(n.channels[key].Channel, e.Channel) // so that its spelling does not depend on their order
	n.channels[key].Add(counts)
	job.Add(counts)
	n.Total.Add(counts)
}

func daysBetween(first, last string) int {
	from, _ := time.Parse(time.DateOnly, first) // a tally wrote both
	to, _ := time.Parse(time.DateOnly, last)
	return int(to.Sub(from) / (24 * time.Hour))
}

func (n *counter) report() *Report {
	r := &n.Report
	r.Postings, r.Reasons = []*Job{}, []Ending{}
	for _, id := range slices.Backward(slices.Sorted(maps.Keys(n.jobs))) {
		job := n.jobs[id]
		if slices.Sort(job.days); len(job.days) > 0 {
			job.MedianDays = new(float64(job.days[(len(job.days)-1)/2]+job.days[len(job.days)/2]) / 2)
		}
		if job.Counts != (Counts{}) || n.wasOpen(n.postings[id]) {
			r.Postings = append(r.Postings, job)
		}
	}
	r.Channels = append([]*Channel{}, slices.SortedFunc(maps.Values(n.channels), func(a, b *Channel) int {
		return cmp.Or(b.Applied-a.Applied, b.Hired-a.Hired, strings.Compare(a.Channel, b.Channel))
	})...)
	if len(r.Channels) > maxChannels {
		r.Others = &Counts{}
		for _, rest := range r.Channels[maxChannels:] {
			r.Others.Add(rest.Counts)
		}
		r.Channels = r.Channels[:maxChannels]
	}
	for id, count := range n.reasons {
		reason, _ := n.company.Reason(id)
		if id == "" {
			reason.Label = phrase.New("No reason given").In(n.company.Language)
		}
		r.Reasons = append(r.Reasons, Ending{id, reason.Label, cmp.Or(reason.By, company.ByCompany), count})
	}
	slices.SortFunc(r.Reasons, func(a, b Ending) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.ID, b.ID)) })
	return r
}

func (n *counter) wasOpen(p *posting.Posting) bool {
	began, ended := n.company.Date(posting.Latest(p.CreatedAt, p.OpensAt)), p.EndedAt()
	return !p.Gone() && !p.NeverOpen && (n.To == "" || began <= n.To) && (ended.IsZero() || n.company.Date(ended) >= n.From)
}
