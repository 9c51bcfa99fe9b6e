package send

import (
	"context"
	"strings"

	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/message"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/alimtalk"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// Receipt writes the receipt mail, in the posting's language.
func Receipt(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := applicant.SubjectOf(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	if s.Applicant.Email == "" {
		return Letter{}, message.NoAddress()
	}
	if err := receipts.spend(ctx, claim, mailbox(s.Applicant.Email)); err != nil {
		return Letter{}, err
	}
	return fill(ctx, claim.DB, s, func(ts company.Templates) company.Template { return ts.Receipt(s.Posting.Language) })
}

// AlimTalk returns the work of sending the receipt to a phone. client is nil if the
// stack no longer has AlimTalk.
func AlimTalk(client *alimtalk.Client) func(context.Context, *outbox.Claim, outbox.None) error {
	return func(ctx context.Context, claim *outbox.Claim, _ outbox.None) error {
		s, err := applicant.SubjectOf(ctx, claim)
		switch {
		case err != nil:
			return outbox.Unsent(err)
		case client == nil:
			return outcome.Skip("alimtalk_off", "AlimTalk is not set up.")
		case !normal.KoreanMobile(s.Applicant.Phone):
			return outcome.Skip("no_korean_mobile", "The applicant has no Korean mobile number.")
		}
		if err := receipts.spend(ctx, claim, s.Applicant.Phone); err != nil {
			return outbox.Unsent(err)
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
