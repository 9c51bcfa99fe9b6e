package send

import (
	"context"
	"maps"
	"strings"
	"time"

	"jiwon/internal/hiring/messages"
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

// spend counts the effect against its recipient's allowance of a kind, once however often it is
// tried. If nothing is left, the error skips the effect.
func (a allowance) spend(ctx context.Context, c *outbox.Claim, kind outbox.KindName, recipient string) error {
	item, send := messages.RecentItem(c.Event.Tenant, kind, recipient), c.Event.ID+c.Subject()
	if kind != c.Kind {
		send = c.ID // one event may enqueue several such mails
	}
	return c.DB.Update(ctx, func(tx *table.Tx) error {
		stored, err := table.Or(item.Get(ctx, tx))
		if err != nil {
			return err
		}
		sends := messages.RecentSends{}
		maps.Copy(sends, stored)
		maps.DeleteFunc(sends, func(_ string, until time.Time) bool { return !until.After(tx.Now()) })
		if _, counted := sends[send]; counted {
			return nil
		}
		if len(sends) >= a.Limit {
			return outcome.Skip("recipient_limit", "This recipient has reached the limit of %s such messages for now.", a.Limit)
		}
		sends[send] = tx.Now().Add(a.Window)
		item.Put(tx, &sends)
		return nil
	})
}

// spendReceipt counts any mail that a stranger can cause.
func spendReceipt(ctx context.Context, c *outbox.Claim, email string) error {
	return receipts.spend(ctx, c, messages.Receipt.Name, mailbox(email))
}

// mailbox is the inbox that an address leads to: providers ignore a +tag, and Gmail ignores dots too.
func mailbox(email string) string {
	local, domain, _ := strings.Cut(email, "@")
	local, _, _ = strings.Cut(local, "+")
	if domain == "gmail.com" || domain == "googlemail.com" {
		return strings.ReplaceAll(local, ".", "") + "@gmail.com"
	}
	return local + "@" + domain
}
