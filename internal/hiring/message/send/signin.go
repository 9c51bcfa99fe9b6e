package send

import (
	"context"
	"time"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/company"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Anyone can ask for a link. The window is a link's life, so whoever is refused one
// has a live one already.
var links = allowance{5, access.LinkLife}

// SignIn writes the mail with a link to the console. The link is made here, so that its secret is never stored.
func SignIn(baseURL string) Writer[access.ForMember] {
	return func(ctx context.Context, claim *outbox.Claim, args access.ForMember) (Letter, error) {
		companyID, db := claim.Event.Tenant, claim.DB
		member, err := access.MemberItem(companyID, args.MemberID).Get(ctx, db)
		switch {
		case err != nil:
			return Letter{}, err
		case member == nil:
			return Letter{}, outcome.Skip("no_longer_member", "This person is no longer a member.")
		}
		c, err := company.Item(companyID).Get(ctx, db)
		if err != nil {
			return Letter{}, err
		}
		if err := links.spend(ctx, claim, member.Email); err != nil {
			return Letter{}, err
		}
		token := access.NewToken(companyID)
		body := phrase.New("Open this link to sign in to %s. It works once, for %s minutes.\n\n%s\n\nIf you did not ask for it, you can ignore this mail.",
			c.Name, int(access.LinkLife/time.Minute), access.SignInURL(baseURL, token))
		l := Letter{Company: c, To: member.Email, Subject: phrase.New("Sign in to %s", c.Name).In(c.Language), Body: body.In(c.Language)}
		return l, db.Update(ctx, func(tx *table.Tx) error {
			access.LinkItem(token).Put(tx, member.Pass(tx.Now().Add(access.LinkLife)))
			return nil
		})
	}
}
