package digest

import (
	"context"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/webhook"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Hook is the address of a posting's channel. Anyone who has it can post there, so no command returns it.
type Hook struct {
	URL string `json:"url"`
}

var HookType = &table.Type[Hook]{Name: "slack_hook"}

func HookItem(postingID string) table.Item[Hook] {
	return HookType.At(posting.Partition(postingID), "slack")
}

// SetSlack gives a posting a channel. An empty address keeps the present address.
func SetSlack(ctx context.Context, actor access.Actor, postingID, address string, settings posting.Slack) error {
	return changeSlack(ctx, actor, postingID, access.SlackSet, func(auth access.Authorized, tx *table.Tx, p *posting.Posting) error {
		if had := p.Slack != nil; address == "" && had {
			p.Slack = &settings
			return nil
		} else if address == "" {
			return usererr.At("url", "required", "This is required.")
		}
		checked, err := webhook.CheckAddress(address, auth.Guard)
		p.Slack = &settings
		HookItem(postingID).Overwrite(tx, &Hook{checked})
		return err
	})
}

// RemoveSlack forgets a posting's channel. Messages still to be sent there are skipped.
func RemoveSlack(ctx context.Context, actor access.Actor, postingID string) error {
	return changeSlack(ctx, actor, postingID, access.SlackRemoved, func(_ access.Authorized, tx *table.Tx, p *posting.Posting) error {
		p.Slack = nil
		HookItem(postingID).Delete(tx)
		return nil
	})
}

func changeSlack(
	ctx context.Context, actor access.Actor, postingID string, what access.Change,
	change func(access.Authorized, *table.Tx, *posting.Posting) error,
) error {
	auth, err := actor.May(access.ManageWebhooks, postingID)
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		p, err := posting.Read(ctx, auth, tx, postingID)
		if err != nil {
			return err
		}
		err = change(auth, tx, p)
		p.Edits++
		posting.Item(postingID).Put(tx, p)
		auth.LogChange(tx, postingID, access.Detail{Change: what})
		return err
	})
}
