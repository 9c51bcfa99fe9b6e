package failures

import (
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/table"
)

// Outage is the messages that wait for a provider, and will be tried again without a person.
type Outage struct {
	Waiting int       `json:"waiting"`
	More    bool      `json:"more" doc:"Only the first 1,000 failures are looked at, and there are more."`
	NextTry time.Time `json:"next_try,omitzero" doc:"The earliest."`
}

// GetOutage counts the waiting messages in the actor's postings. It reads an index, so it lags by a moment.
func GetOutage(ctx context.Context, actor access.Actor) (o Outage, err error) {
	auth, err := actor.May(access.HandleFailures, "")
	if err != nil {
		return o, err
	}
	entries, err := outbox.Delayed(auth.CompanyID).Page(ctx, auth.DB, "", table.MaxExamined)
	if err != nil || len(entries) == 0 {
		return o, err
	}
	barred, err := posting.ForbiddenIDs(ctx, auth)
	if err != nil {
		return o, err
	}
	var rows []*outbox.Row
	for _, entry := range entries {
		if row := entry.Value; row != nil && waitsForProvider(row) && !slices.Contains(barred, row.Event.Scope) {
			rows = append(rows, row)
		}
	}
	rows, err = announce.Standing(ctx, auth.DB, rows)
	for _, row := range rows {
		at := row.Due
		if row.Active() || at.Before(auth.DB.Now()) {
			at = auth.DB.Now()
		}
		o.Waiting++
		if o.NextTry.IsZero() || at.Before(o.NextTry) {
			o.NextTry = at
		}
	}
	o.More = len(entries) == table.MaxExamined && o.Waiting > 0
	return o, err
}

func waitsForProvider(row *outbox.Row) bool {
	queues := []outbox.Queue{hiring.MailQueue, hiring.BulkMailQueue, hiring.AlimTalkQueue, hiring.BulkAlimTalkQueue}
	code := row.Reason.Code
	return !row.Finished() && !row.NeedsPerson() && slices.Contains(queues, row.Queue) &&
		(strings.HasPrefix(code, "provider_") || slices.Contains([]string{"throttled", "sending_paused", "timeout"}, code))
}
