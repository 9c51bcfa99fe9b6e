// Package team manages a company's members and API keys, and creates a new company.
package team

import (
	"context"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/search/snapshot"
	"jiwon/internal/platform/table"
)

// Founded is a new company, with the secrets that are shown only once.
type Founded struct {
	Company   *company.Company
	Key, Link access.Token
}

// Found makes a company with its first admin, API key and sign-in link.
func Found(ctx context.Context, db *table.DB, name, adminEmail string) (Founded, error) {
	now := db.Now()
	c, err := company.New(company.Edit{Name: &name}, now)
	if err != nil {
		return Founded{}, err
	}
	admin, err := access.NewMember(c.ID, adminEmail, "", access.Admin, now)
	if err != nil {
		return Founded{}, err
	}
	key, token, err := access.NewKey(c.ID, "first", access.Admin, now)
	if err != nil {
		return Founded{}, err
	}
	founded := Founded{c, token, access.NewToken(c.ID)}
	return founded, db.Update(ctx, func(tx *table.Tx) error {
		company.Item(c.ID).Put(tx, c)
		company.ConsentItem(c.ID, c.ConsentVersion).Put(tx, company.FirstConsent(now))
		access.KeyItem(c.ID, key.ID).Put(tx, key)
		access.LinkItem(founded.Link).Put(tx, admin.Pass(now.Add(access.LinkLife)))
		snapshot.HeadItem(c.ID).Put(tx, &snapshot.Head{})
		putMember(tx, c.ID, admin)
		return company.Enroll(ctx, tx, c.ID)
	})
}
