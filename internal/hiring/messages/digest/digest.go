// Package digest gathers what happens in a posting, and sends it at intervals: to the posting's followers as a
// digest, and to its Slack channel. Each piece of news is a separate item, so a rush never contends for one item.
package digest

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Audience is who receives a posting's news.
type Audience string

const (
	Followers Audience = "followers"
	Slack     Audience = "slack"
)

// What is a kind of news.
type What string

// Followers are told only of Applied and Reviewed.
const (
	Applied   What = "applied"
	Reviewed  What = "reviewed"
	Booked    What = "booked"
	Cancelled What = "cancelled"
	Failed    What = "failed"
)

// News is one thing that happened, stored until the next flush.
type News struct {
	Audience  Audience `json:"audience"`
	What      What     `json:"what"`
	Count     int      `json:"count"`
	Applicant string   `json:"applicant,omitempty"`
}

const shards = 8

var NewsType = &table.Type[News]{Name: "news"}

func newsPartition(postingID string, to Audience) string {
	return table.Partition("news", hiring.CompanyOf(postingID), postingID, string(to))
}

func waiting(postingID string, to Audience) table.Range[News] {
	return table.In(NewsType, table.Shards(newsPartition(postingID, to), shards)...)
}

// Gather stores a piece of news for the next flush.
var Gather = outbox.Kind[News]{Spec: outbox.Spec{
	Name: "gather", Queue: hiring.RecordsQueue, Label: phrase.New("Gather news for a digest or Slack"),
}}

func enqueue(event outbox.Event, p *posting.Posting, news News) (rows []*outbox.Row) {
	news.Audience = Followers
	if news.What == Applied && p.Digest != "" && len(p.Followers) > 0 {
		rows = Gather.Always(event, news)
	}
	news.Audience = Slack
	if p.Slack != nil {
		rows = append(rows, Gather.New(event, news))
	}
	return rows
}

// PlanArrival enqueues the news of a new applicant who is not part of a batch.
func PlanArrival(event outbox.Event, cause application.Cause) []*outbox.Row {
	if cause.Bulk {
		return nil
	}
	return enqueue(event, cause.Posting, News{What: Applied, Count: 1, Applicant: cause.Changes[0].After.ID})
}

// PlanBatch enqueues one piece of news for a whole batch.
func PlanBatch(event outbox.Event, batch application.Batch) []*outbox.Row {
	if batch.Count == 0 {
		return nil
	}
	return enqueue(event, batch.Posting, News{What: Applied, Count: batch.Count})
}

// PlanReview enqueues the news of a submitted review, for a digest only.
func PlanReview(event outbox.Event, o application.Occurrence) []*outbox.Row {
	if o.Posting.Digest == "" || len(o.Posting.Followers) == 0 {
		return nil
	}
	return Gather.Always(event, News{Audience: Followers, What: Reviewed, Count: 1, Applicant: o.ApplicantID})
}

// PlanBookings enqueues the news of each booking that was made, changed or cancelled.
func PlanBookings(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		for _, r := range c.Rebookings() {
			what := Cancelled
			if r.After.Booked {
				what = Booked
			}
			rows = append(rows, enqueue(event, cause.Posting, News{What: what, Count: 1, Applicant: c.After.ID})...)
		}
	}
	return rows
}

// Stuck is an [outbox.Stuck]. A failure to reach Slack is not told to Slack.
func Stuck(ctx context.Context, tx *table.Tx, row *outbox.Row) error {
	if row.Event.Scope == "" || slices.Contains([]outbox.KindName{Gather.Name, Flush.Name, Post.Name}, row.Kind) {
		return nil
	}
	found, err := table.GetReadable(ctx, tx, []table.Item[posting.Posting]{posting.Item(row.Event.Scope)})
	if err == nil && !found[0].Gone() {
		event := outbox.NewEvent("effect.stuck", row.Event.Tenant, row.Event.Scope, tx.Now())
		outbox.Save(tx, enqueue(event, found[0], News{What: Failed, Count: 1})...)
	}
	return err
}

// Add runs [Gather]. It schedules a flush only if none is coming in time.
func Add(ctx context.Context, tx *table.Tx, row *outbox.Row, news News) error {
	item := flushScheduleItem(row.Event.Scope, news.Audience)
	p, c, err := posting.WithCompany(ctx, tx, row.Event.Scope, item.Key)
	if err != nil {
		return err
	} else if p.Gone() {
		return hiring.Deleted()
	}
	NewsType.At(table.Shard(newsPartition(p.ID, news.Audience), row.ID, shards), row.Event.ID+"#"+row.ID).Put(tx, &news)
	b, err := table.Or(item.Get(ctx, tx))
	if at := next(p, c, news.Audience, tx.Now()); b.Flush == "" || b.Due.After(at) {
		b.schedule(tx, row, news.Audience, at)
	}
	return err
}

// morning is the hour of a daily digest, in the company's time zone.
const morning = 9

// next is when an audience's next flush is due.
func next(p *posting.Posting, c *company.Company, to Audience, now time.Time) time.Time {
	local := now.In(c.Zone())
	at := time.Date(local.Year(), local.Month(), local.Day(), morning, 0, 0, 0, c.Zone())
	switch {
	case to == Slack:
		return now.Add(time.Minute)
	case p.Digest != posting.Daily:
		return now.Truncate(time.Hour).Add(time.Hour)
	case at.After(now):
		return at
	}
	return at.AddDate(0, 0, 1)
}
