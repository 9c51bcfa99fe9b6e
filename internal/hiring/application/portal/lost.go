package portal

import (
	"context"

	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxLinks is half of the mails that an address may get in a day.
const maxLinks = 5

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
	postingIDs, err := posting.IndexedIDs(ctx, auth.DB, companyID)
	if err != nil {
		return err
	}
	groupOf := func(companyID, postingID string) table.Item[duplicates.Group] {
		return duplicates.GroupItem(companyID, duplicates.EmailKey(postingID, email))
	}
	groups, err := table.GetReadable(ctx, auth.DB, table.Each(companyID, postingIDs, groupOf))
	if err != nil {
		return err
	}
	found := map[string]string{}
	for _, group := range groups { // the newest posting's first
		for i := 0; group != nil && i < len(group.Members) && len(found) < maxLinks; i++ {
			found[group.Members[len(group.Members)-1-i]] = group.PostingID
		}
	}
	return auth.DB.Update(ctx, func(tx *table.Tx) error {
		messages.LinksAsked.Raise(tx, auth.Follows, messages.LinksAsked.Event(companyID, "", tx.Now()), found)
		return nil
	})
}
