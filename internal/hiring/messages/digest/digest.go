// Package digest gathers what happens in a posting, and passes it on now and then: to its followers as
// a digest, and to its Slack channel. Each piece of news is an item of its own, so a rush makes none hot.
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

// Audience is who reads a feed.
type Audience string

// The audiences.
const (
	Followers Audience = "followers"
	Slack     Audience = "slack"
)

// What is a sort of news.
type What string

// The sorts. Followers hear only of the first.
const (
	Applied   What = "applied"
	Booked    What = "booked"
	Cancelled What = "cancelled"
	Failed    What = "failed"
)

// News is one piece.
type News struct {
	Audience  Audience `json:"audience"`
	What      What     `json:"what"`
	Count     int      `json:"count"`
	Applicant string   `json:"applicant,omitempty"`
}

const shards = 8

// NewsType is the type of a piece that waits.
var NewsType = &table.Type[News]{Name: "news"}

func pile(postingID string, to Audience) string {
	return table.Partition("news", hiring.CompanyOf(postingID), postingID, string(to))
}

func waiting(postingID string, to Audience) table.Range[News] {
	return table.In(NewsType, table.Shards(pile(postingID, to), shards)...)
}

// Gather adds a piece to its feed.
var Gather = outbox.Kind[News]{Spec: outbox.Spec{Name: "gather", Queue: hiring.RecordsQueue, Label: phrase.New("Gather news for a digest or Slack")}}

func enqueue(event outbox.Event, p *posting.Posting, news News) (rows []*outbox.Row) {
	if news.Audience = Followers; news.What == Applied && p.Digest != "" && len(p.Followers) > 0 {
		rows = Gather.Always(event, news)
	}
	if news.Audience = Slack; p.Slack != nil {
		rows = append(rows, Gather.New(event, news))
	}
	return rows
}

// PlanArrival is for an applicant who came alone.
func PlanArrival(event outbox.Event, cause application.Cause) []*outbox.Row {
	if cause.Bulk {
		return nil
	}
	return enqueue(event, cause.Posting, News{What: Applied, Count: 1, Applicant: cause.Changes[0].After.ID})
}

// PlanBatch is for a whole batch.
func PlanBatch(event outbox.Event, batch application.Batch) []*outbox.Row {
	if batch.Count == 0 {
		return nil
	}
	return enqueue(event, batch.Posting, News{What: Applied, Count: batch.Count})
}

// PlanBookings is for each that was made, changed or cancelled.
func PlanBookings(event outbox.Event, cause application.Cause) (rows []*outbox.Row) {
	for _, c := range cause.Changes {
		for _, r := range c.Rebookings() {
			rows = append(rows, enqueue(event, cause.Posting, News{What: map[bool]What{true: Booked, false: Cancelled}[r.After.Booked], Count: 1, Applicant: c.After.ID})...)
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
		outbox.Save(tx, enqueue(outbox.NewEvent("effect.stuck", row.Event.Tenant, row.Event.Scope, tx.Now()), found[0], News{What: Failed, Count: 1})...)
	}
	return err
}

// Add does [Gather]. It writes the bell only if no flush is coming in time.
func Add(ctx context.Context, tx *table.Tx, row *outbox.Row, news News) error {
	item := flushScheduleItem(row.Event.Scope, news.Audience)
	p, c, err := posting.WithCompany(ctx, tx, row.Event.Scope, item.Key)
	if err != nil {
		return err
	} else if p.Gone() {
		return hiring.Deleted()
	}
	NewsType.At(table.Shard(pile(p.ID, news.Audience), row.ID, shards), row.Event.ID+"#"+row.ID).Put(tx, &news)
	b, err := table.Or(item.Get(ctx, tx))
	if at := next(p, c, news.Audience, tx.Now()); b.Flush == "" || b.Due.After(at) {
		b.ring(tx, row, news.Audience, at)
	}
	return err
}

// morning is the hour of a daily digest, on the company's clock.
const morning = 9

// next is when an audience may hear again.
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
