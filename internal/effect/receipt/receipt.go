// Package receipt tells an applicant that the application arrived, by mail and by AlimTalk.
package receipt

import (
	"context"
	"strings"

	"jiwon/internal/company"
	"jiwon/internal/effect"
	"jiwon/internal/effect/letter"
	"jiwon/internal/effect/runner"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// Letter writes the receipt mail, in the posting's language.
func Letter(ctx context.Context, claim *runner.Claim) (letter.Letter, error) {
	s, err := claim.Subject(ctx)
	if err != nil {
		return letter.Letter{}, err
	}
	if s.Applicant.Email == "" {
		return letter.Letter{}, effect.NoAddress()
	}
	if err := claim.Spend(ctx, runner.Receipts, mailbox(s.Applicant.Email)); err != nil {
		return letter.Letter{}, err
	}
	return letter.To(ctx, claim.DB, s, func(ts company.Templates) company.Template { return ts.Receipt(s.Posting.Language) })
}

// AlimTalk returns the effect that sends the receipt to a phone. client is nil if the
// stack no longer has AlimTalk.
func AlimTalk(client *alimtalk.Client) runner.Call {
	return func(ctx context.Context, claim *runner.Claim) error {
		s, err := claim.Subject(ctx)
		switch {
		case err != nil:
			return runner.Unsent(err)
		case client == nil:
			return outcome.Skip("alimtalk_off", "AlimTalk is not set up.")
		case !normal.KoreanMobile(s.Applicant.Phone):
			return outcome.Skip("no_korean_mobile", "The applicant has no Korean mobile number.")
		}
		if err := claim.Spend(ctx, runner.Receipts, s.Applicant.Phone); err != nil {
			return runner.Unsent(err)
		}
		return client.Send(ctx, claim.ID, s.Applicant.Phone, map[string]string{"name": s.Applicant.MailedName(phrase.Korean), "posting": s.Posting.Title, "company": s.Company.Name})
	}
}

// mailbox is where an address leads: providers pass over a +tag, and Gmail over dots too.
func mailbox(email string) string {
	local, domain, _ := strings.Cut(email, "@")
	local, _, _ = strings.Cut(local, "+")
	if domain == "gmail.com" || domain == "googlemail.com" {
		return strings.ReplaceAll(local, ".", "") + "@gmail.com"
	}
	return local + "@" + domain
}
