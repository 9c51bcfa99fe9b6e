package portal

import (
	"context"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// MailLinks enqueues mail to an address with the link of each of its latest applications to a company. The result does
// not reveal whether there are any.
func MailLinks(ctx context.Context, actor access.Actor, companyID, email string) error {
	auth, err := actor.May(access.Apply, "")
	if err != nil {
		return err
	}
	var problems usererr.Fields
	if email, err = normal.RequiredEmail(email); err != nil {
		problems.Check("email", err)
		return problems.Err()
	}
	if _, err := company.Find(ctx, auth.DB, companyID); err != nil {
		return err
	}
	found, err := duplicates.Latest(ctx, auth.DB, companyID, email)
	if err != nil {
		return err
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		messages.LinksAsked.Raise(tx, auth.Follows, messages.LinksAsked.Event(companyID, "", tx.Now()), found)
		return nil
	})
}
