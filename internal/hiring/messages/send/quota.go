package send

import (
	"context"
	"time"

	"jiwon/internal/hiring/messages"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/telemetry"
)

// quotaLife is how long SOLAPI's answer about the quota is relied on. The quota can be raised at any time.
const quotaLife = time.Hour

// awaitQuota postpones a message if today's quota is used up.
func (t AlimTalkSender) awaitQuota(ctx context.Context) error {
	q, err := messages.ReadQuota(ctx, t.DB)
	if err == nil && t.DB.Now().Sub(q.AskedAt) >= quotaLife {
		daily, unanswered := t.Client.Quota(ctx)
		if unanswered != nil {
			telemetry.Log(ctx).Warn("the quota for AlimTalk could not be read", "error", unanswered)
		}
		q, err = messages.ChangeQuota(ctx, t.DB, func(q *messages.Quota) {
			q.AskedAt = t.DB.Now()
			if unanswered == nil {
				q.Daily, q.UsedUp = daily, q.UsedUp && daily <= q.Daily
			}
		})
	}
	if err == nil && q.Spent() {
		return t.postponed(q)
	}
	return err
}

// countSent only logs a failure, since an error would send the message again. SOLAPI enforces the quota anyway.
func (t AlimTalkSender) countSent(ctx context.Context) {
	if err := messages.CountAgainstQuota(ctx, t.DB); err != nil {
		telemetry.Log(ctx).Warn("an AlimTalk message was not counted", "error", err)
	}
}

// refusedForQuota postpones a message that SOLAPI refused. If it was sent today, today's other messages wait too.
func (t AlimTalkSender) refusedForQuota(ctx context.Context, sentAt time.Time) error {
	q, err := messages.ChangeQuota(ctx, t.DB, func(q *messages.Quota) { q.UsedUp = q.UsedUp || !sentAt.Before(q.Day) })
	if err != nil {
		return err
	}
	return t.postponed(q)
}

func (t AlimTalkSender) postponed(q messages.Quota) error {
	until := t.DB.Now().Add(quotaLife)
	if q.Tomorrow().Before(until) {
		until = q.Tomorrow()
	}
	return &outcome.Result{Outcome: outcome.TooEarly, Until: until, Reason: messages.QuotaReason}
}
