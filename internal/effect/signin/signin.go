// Package signin mails a member a link to the console.
package signin

import (
	"context"
	"time"

	"jiwon/internal/company"
	"jiwon/internal/effect/letter"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/store"
)

// Anyone can ask for a link. The window is a link's life, so whoever is refused one
// has a live one already.
var allowance = runner.Allowance{Limit: 5, Window: company.LinkLife}

// Letter writes the mail. The link is made here, so that its secret is never stored.
func Letter(baseURL string) letter.Writer {
	return func(ctx context.Context, claim *runner.Claim) (letter.Letter, error) {
		companyID, db := claim.Event.CompanyID, claim.DB
		member, err := store.Member(companyID, claim.Args["member"]).Get(ctx, db)
		switch {
		case err != nil:
			return letter.Letter{}, err
		case member == nil:
			return letter.Letter{}, outcome.Skip("no_longer_member", "This person is no longer a member.")
		}
		c, err := store.Company(companyID).Get(ctx, db)
		if err != nil {
			return letter.Letter{}, err
		}
		if err := claim.Spend(ctx, allowance, member.Email); err != nil {
			return letter.Letter{}, err
		}
		token := company.NewToken(companyID)
		body := phrase.New("Open this link to sign in to %s. It works once, for %s minutes.\n\n%s\n\nIf you did not ask for it, you can ignore this mail.",
			c.Name, int(company.LinkLife/time.Minute), company.SignInURL(baseURL, token))
		l := letter.Letter{Company: c, To: member.Email, Subject: phrase.New("Sign in to %s", c.Name).In(c.Language), Body: body.In(c.Language)}
		return l, db.Update(ctx, func(tx *store.Tx) error {
			store.Link(token).Put(tx, member.Pass(tx.Now().Add(company.LinkLife)))
			return nil
		})
	}
}
