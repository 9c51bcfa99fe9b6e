package runner

import (
	"context"
	"maps"
	"time"

	"jiwon/internal/platform/outcome"
	"jiwon/internal/store"
)

// Allowance is how many messages of one kind a public form may make a company send to
// one recipient within a window.
type Allowance struct {
	Limit  int
	Window time.Duration
}

// Receipts is the allowance of receipts, on each channel.
var Receipts = Allowance{10, 24 * time.Hour}

// Spend counts the effect against its recipient's allowance, once however often it is
// tried. If nothing is left, the error skips the effect.
func (c *Claim) Spend(ctx context.Context, a Allowance, recipient string) error {
	item := store.Allowance(c.Event.CompanyID, c.Kind, recipient)
	return c.DB.Update(ctx, func(tx *store.Tx) error {
		stored, err := store.Or(item.Get(ctx, tx))
		if err != nil {
			return err
		}
		sends := store.RecentSends{}
		maps.Copy(sends, stored)
		maps.DeleteFunc(sends, func(_ string, until time.Time) bool { return !until.After(tx.Now()) })
		if _, counted := sends[c.Event.ID+c.ApplicantID()]; counted {
			return nil
		}
		if len(sends) >= a.Limit {
			return outcome.Skip("recipient_limit", "This recipient has reached the limit of %s such messages for now.", a.Limit)
		}
		sends[c.Event.ID+c.ApplicantID()] = tx.Now().Add(a.Window)
		item.Put(tx, &sends)
		return nil
	})
}
