package messages

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Quota is what is known of the stack's daily quota at SOLAPI. All companies share it.
type Quota struct {
	Daily   int       `json:"daily,omitempty"` // 0 until SOLAPI has said
	AskedAt time.Time `json:"asked_at,omitzero"`
	Day     time.Time `json:"day,omitzero"` // the day that Used and UsedUp are about
	Used    int       `json:"used,omitempty"`
	UsedUp  bool      `json:"used_up,omitempty"` // SOLAPI has said so; others may send from the same account
}

// SmallestQuota is the daily quota of a new account.
const SmallestQuota = 50

var QuotaType = &table.Type[Quota]{Name: "alimtalk_quota"}

func QuotaItem() table.Item[Quota] { return QuotaType.At("stack", "alimtalk_quota") }

// quotaShards is how many items count the day's messages. The first is [QuotaItem]; the others have only Day and Used.
const quotaShards = 4

func quotaItems() []table.Item[Quota] {
	items := []table.Item[Quota]{QuotaItem()}
	for n := 1; n < quotaShards; n++ {
		items = append(items, QuotaType.At(fmt.Sprint("stack", n), QuotaItem().Sort))
	}
	return items
}

// at is a stored quota as it stands at a time. SOLAPI's day is taken to begin at 09:00 in Korea, which is midnight in UTC.
func (q *Quota) at(now time.Time) (current Quota) {
	if q != nil {
		current = *q
	}
	if today := now.UTC().Truncate(24 * time.Hour); !current.Day.Equal(today) {
		current.Day, current.Used, current.UsedUp = today, 0, false
	}
	return current
}

// ReadQuota returns the quota as it stands now.
func ReadQuota(ctx context.Context, db *table.DB) (Quota, error) {
	shards, err := table.GetAll(ctx, db, quotaItems())
	if err != nil {
		return Quota{}, err
	}
	now := db.Now()
	q := shards[0].at(now)
	for _, shard := range shards[1:] {
		q.Used += shard.at(now).Used
	}
	return q, nil
}

// ChangeQuota changes what is known of the quota, apart from its count, and returns the whole.
func ChangeQuota(ctx context.Context, db *table.DB, change func(*Quota)) (Quota, error) {
	if err := changeShard(ctx, db, QuotaItem(), change); err != nil {
		return Quota{}, err
	}
	return ReadQuota(ctx, db)
}

// CountAgainstQuota counts one message that was sent.
func CountAgainstQuota(ctx context.Context, db *table.DB) error {
	return changeShard(ctx, db, quotaItems()[rand.IntN(quotaShards)], func(q *Quota) { q.Used++ })
}

func changeShard(ctx context.Context, db *table.DB, item table.Item[Quota], change func(*Quota)) error {
	return db.Update(ctx, func(tx *table.Tx) error {
		stored, err := item.Get(ctx, tx)
		q := stored.at(tx.Now())
		change(&q)
		item.Put(tx, &q)
		return err
	})
}

// Spent reports whether no more messages can go today.
func (q Quota) Spent() bool { return q.UsedUp || q.Daily > 0 && q.Used >= q.Daily }

// Left is how many more messages can go today, if the daily number is known.
func (q Quota) Left() int {
	if q.Spent() {
		return 0
	}
	return q.Daily - q.Used
}

func (q Quota) Tomorrow() time.Time { return q.Day.AddDate(0, 0, 1) }

// QuotaReason is why a message waits.
var QuotaReason = phrase.Coded(outcome.DailyQuota, "Today's quota for AlimTalk is used up. It waits for the next day.")

// Delayed reports whether an effect waits for the next day's quota. r may be nil.
func Delayed(r *outbox.Row) bool {
	return r != nil && !r.Finished() && r.Reason.Code == QuotaReason.Code
}

// QuotaWarning warns if sending that many messages would exceed today's quota. It is zero if not.
func QuotaWarning(ctx context.Context, db *table.DB, messages int) (phrase.Phrase, error) {
	if messages == 0 {
		return phrase.Phrase{}, nil
	}
	q, err := ReadQuota(ctx, db)
	switch known := q.Daily > 0 || q.UsedUp; {
	case known && messages > q.Left():
		return phrase.Coded(QuotaReason.Code,
			"AlimTalk messages: %s. Left of today's quota at SOLAPI: %s. The rest wait for the next days, while mail leaves at once.",
			messages, q.Left()), err
	case !known && messages > SmallestQuota:
		return phrase.Coded(QuotaReason.Code,
			"AlimTalk messages: %s. The daily quota at SOLAPI is not known yet, and may be only %s. Any more wait for the next days.",
			messages, SmallestQuota), err
	}
	return phrase.Phrase{}, err
}

// QuotaNotice says that some messages are waiting. It is zero for none.
func QuotaNotice(waiting int) phrase.Phrase {
	if waiting == 0 {
		return phrase.Phrase{}
	}
	return phrase.Coded(QuotaReason.Code, "Today's quota for AlimTalk is used up. Messages that wait for the next day: %s.", waiting)
}
