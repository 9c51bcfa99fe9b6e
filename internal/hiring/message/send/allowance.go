package send

import (
	"context"
	"maps"
	"time"

	"jiwon/internal/hiring/message"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/table"
)

// allowance is how many messages of one kind a public form may make a company send to
// one recipient within a window.
type allowance struct {
	Limit  int
	Window time.Duration
}

// receipts is the allowance of receipts, on each channel.
var receipts = allowance{10, 24 * time.Hour}

// spend counts the effect against its recipient's allowance, once however often it is
// tried. If nothing is left, the error skips the effect.
func (a allowance) spend(ctx context.Context, c *outbox.Claim, recipient string) error {
	item := message.RecentItem(c.Event.Tenant, c.Kind, recipient)
	return c.DB.Update(ctx, func(tx *table.Tx) error {
		stored, err := table.Or(item.Get(ctx, tx))
		if err != nil {
			return err
		}
		sends := message.RecentSends{}
		maps.Copy(sends, stored)
		maps.DeleteFunc(sends, func(_ string, until time.Time) bool { return !until.After(tx.Now()) })
		if _, counted := sends[c.Event.ID+c.Subject()]; counted {
			return nil
		}
		if len(sends) >= a.Limit {
			return outcome.Skip("recipient_limit", "This recipient has reached the limit of %s such messages for now.", a.Limit)
		}
		sends[c.Event.ID+c.Subject()] = tx.Now().Add(a.Window)
		item.Put(tx, &sends)
		return nil
	})
}
