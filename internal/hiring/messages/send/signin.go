package send

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Anyone can ask for a sign-in link. The window equals a link's lifetime, so a member who reaches
// the limit already has a working link.
var links = allowance{5, access.LinkLife}

func SignIn(baseURL string) Writer[access.LinkRequest] {
	return withLink(baseURL, access.LinkLife, func(c *company.Company, link string) (subject, body phrase.Phrase) {
		return phrase.New("Sign in to %s", c.Name),
			phrase.New("Open this link to sign in to %s. It works once, for %s minutes.\n\n%s\n\nIf you did not ask for it, you can ignore this mail.", c.Name, int(access.LinkLife/time.Minute), link)
	})
}

// Welcome writes a new member's invitation.
func Welcome(baseURL string) Writer[access.ForMember] {
	write := withLink(baseURL, access.InvitationLife, func(c *company.Company, link string) (subject, body phrase.Phrase) {
		return phrase.New("You are invited to hire with %s", c.Name),
			phrase.New("You have been added to the hiring team of %s. Open this link to sign in. It works once, for %s days.\n\n%s\n\nLater, sign in with this address at %s",
				c.Name, int(access.InvitationLife/(24*time.Hour)), link, baseURL+"/console")
	})
	return func(ctx context.Context, claim *outbox.Claim, to access.ForMember) (Letter, error) {
		return write(ctx, claim, access.LinkRequest{ForMember: to})
	}
}

// withLink makes the link as the mail is written, so that its secret is never stored.
func withLink(
	baseURL string, life time.Duration, word func(c *company.Company, link string) (subject, body phrase.Phrase),
) Writer[access.LinkRequest] {
	return func(ctx context.Context, claim *outbox.Claim, args access.LinkRequest) (Letter, error) {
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
		if err := links.spend(ctx, claim, claim.Kind, member.Email); err != nil {
			return Letter{}, err
		}
		token := access.NewToken(companyID)
		language := cmp.Or(args.Language, c.Language)
		subject, body := word(c, access.SignInURL(baseURL, token))
		letter := Letter{Company: c, To: member.Email, Subject: subject.In(language), Body: body.In(language)}
		return letter, db.Update(ctx, func(tx *table.Tx) error {
			access.LinkItem(token).Put(tx, member.Pass(tx.Now().Add(life)))
			return nil
		})
	}
}
