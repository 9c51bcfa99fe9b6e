// Package followers tells a posting's followers of a new applicant, or of a whole batch.
package followers

import (
	"context"
	"slices"

	"jiwon/internal/effect"
	"jiwon/internal/effect/letter"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/store"
)

// FanOut owes each follower a mail of their own, so that each is retried alone. A row
// names its follower by a hash.
func FanOut(ctx context.Context, tx *store.Tx, row *effect.Row) error {
	p, err := store.Posting(row.Event.PostingID).Get(ctx, tx)
	if err != nil {
		return err
	}
	if p.Gone() {
		return effect.Deleted()
	}
	for _, follower := range p.Followers {
		args := effect.Args{"follower": ident.Hash(p.ID, follower), "count": row.Args["count"]}
		store.Save(tx, row.Then(effect.FollowerMail, args, tx.Now(), row.Applicants...))
	}
	return nil
}

// Letter writes one follower's mail, with a link into the console at baseURL.
func Letter(baseURL string) letter.Writer {
	return func(ctx context.Context, claim *runner.Claim) (letter.Letter, error) {
		s, err := claim.Subject(ctx)
		if err != nil {
			return letter.Letter{}, err
		}
		p := s.Posting
		i := slices.IndexFunc(p.Followers, func(follower string) bool { return ident.Hash(p.ID, follower) == claim.Args["follower"] })
		if i < 0 {
			return letter.Letter{}, outcome.Skip("no_longer_follower", "This person no longer follows the posting.")
		}
		subject := phrase.New("[%s] %s new applicants", p.Title, claim.Args["count"])
		body := phrase.New("%s applicants were added to %s.\n\n%s", claim.Args["count"], p.Title, baseURL+"/console/applicants?posting_id="+p.ID)
		if a := s.Applicant; a != nil {
			name := a.MailedName(p.Language)
			subject = phrase.New("[%s] New applicant: %s", p.Title, name)
			body = phrase.New("%s applied for %s.\n\n%s", name, p.Title, baseURL+"/console/applicants/"+a.ID)
		}
		return letter.Letter{Company: s.Company, To: p.Followers[i], Subject: subject.In(p.Language), Body: body.In(p.Language)}, nil
	}
}
