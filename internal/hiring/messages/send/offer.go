package send

import (
	"cmp"
	"context"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

var errOfferChanged = outcome.Skip("offer_changed", "The offer changed, or ended, before this left.")

// ofOffer returns an effect's subject, and the version of the offer that it is about.
func ofOffer(ctx context.Context, claim *outbox.Claim, about offer.About) (application.Subject, *offer.Version, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return s, nil, err
	} else if s.Applicant.PoolOnly() {
		return s, nil, errOfferChanged
	}
	v, err := offer.ReadVersion(ctx, claim.DB, s.Company.ID, about.Offer, about.Version)
	return s, v, err
}

// ofSentOffer is [ofOffer] for a mail to the applicant. Only the version that they can answer leaves (G17).
func ofSentOffer(ctx context.Context, claim *outbox.Claim, about offer.About) (application.Subject, *offer.Version, error) {
	s, v, err := ofOffer(ctx, claim, about)
	if err == nil {
		s.Applicant, err = application.WithToken(ctx, claim.DB, s.Applicant)
	}
	if err != nil {
		return s, nil, err
	}
	switch sent := s.Applicant.Offers.Sent().Last(); {
	case sent.ID != about.Offer, sent.Version != about.Version, !sent.Open(claim.DB.Now()):
		return s, nil, errOfferChanged
	case s.Applicant.Email == "":
		return s, nil, messages.NoAddress()
	}
	return s, v, nil
}

// Offer writes the letter with its terms, and stores it as the history will show it.
func (o Notices) Offer(ctx context.Context, claim *outbox.Claim, about offer.About) (Letter, error) {
	s, v, err := ofSentOffer(ctx, claim, about)
	if err != nil {
		return Letter{}, err
	}
	language, described := s.Language(), s.Blanks().Link
	answer := phrase.New("Please accept or decline on your own page by %s. Keep this link to yourself.", s.Company.When(v.ReplyBy, language))
	parts := []string{v.Letter.Body, termsIn(language, v, s.Applicant), answer.In(language) + "\n" + described}
	kept := &history.Letter{Subject: v.Letter.Subject, Body: strings.Join(parts, "\n\n"), By: v.Author()}
	letter := Letter{Company: s.Company, To: s.Applicant.Email, Applicant: s.Applicant, Signer: kept.By.Member, Subject: kept.Subject}
	letter.Body = strings.ReplaceAll(kept.Body, described, o.of(s.Applicant))
	return letter, claim.DB.Update(ctx, func(tx *table.Tx) error {
		history.LetterItem(s.Company.ID, claim.ID).Overwrite(tx, kept)
		return nil
	})
}

func termsIn(language string, v *offer.Version, a *application.Applicant) string {
	var lines []string
	add := func(line phrase.Phrase, value string) {
		if value != "" {
			lines = append(lines, line.In(language))
		}
	}
	add(phrase.New("Position: %s", v.Position), v.Position)
	add(phrase.New("Salary: %s", v.Terms.Pay()), v.Terms.Pay())
	add(phrase.New("Start date: %s", v.Terms.StartsOn), v.Terms.StartsOn)
	for _, slot := range v.Enclosures {
		add(phrase.New("Attached on your page: %s", a.Files[slot].Filename), a.Files[slot].Filename)
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n" + v.Terms.Text)
}

// OfferReminder writes to someone who has not answered yet.
func (l Links) OfferReminder(ctx context.Context, claim *outbox.Claim, about offer.About) (Letter, error) {
	s, v, err := ofSentOffer(ctx, claim, about)
	if err != nil {
		return Letter{}, err
	}
	b := s.Blanks()
	return letterTo(s, s.Applicant.Email, phrase.New("[%s] Our offer is waiting for your answer", b.Company),
		phrase.New("Hello %s,\n\nOur offer for %s is open until %s. You can read it, and accept or decline, here:\n%s\n\n%s",
			b.Name, b.Posting, s.Company.When(v.ReplyBy, s.Language()), l.of(s.Applicant), b.Company)), nil
}

// OfferApprover writes the mail that asks for an approval. It holds no terms.
func OfferApprover(baseURL string) Writer[offer.About] {
	return func(ctx context.Context, claim *outbox.Claim, about offer.About) (Letter, error) {
		s, v, err := ofOffer(ctx, claim, about)
		if err != nil {
			return Letter{}, err
		}
		if o := s.Applicant.Offers.Last(); o.ID != about.Offer || o.Version != about.Version || o.State != application.AwaitingApproval {
			return Letter{}, errOfferChanged
		}
		member, err := access.MemberItem(s.Company.ID, v.Approver).Get(ctx, claim.DB)
		if member == nil || !offer.MayApprove(member.Identity(s.Company.ID), s.Applicant, s.Posting) {
			return Letter{}, cmp.Or(err, errNotOnPosting)
		}
		return toMember(s, member, phrase.New("[%s] An offer waits for your approval", s.Posting.Title),
			phrase.New("An offer to %s, for %s, waits for your approval.\n\n%s",
				s.Applicant.MailedName(s.Company.Language), s.Posting.Title, baseURL+"/console/offers/"+about.Offer)), nil
	}
}

// OfferAuthor tells the author of a version what its approver or its applicant has decided. It holds no terms.
func OfferAuthor(baseURL string) Writer[offer.About] {
	return func(ctx context.Context, claim *outbox.Claim, about offer.About) (Letter, error) {
		_, v, err := ofOffer(ctx, claim, about)
		if err != nil {
			return Letter{}, err
		} else if v.Author().Member == "" {
			return Letter{}, outcome.Skip("no_author", "A program wrote the offer, so there is nobody to tell.")
		}
		s, member, err := ofMember(ctx, claim, v.Author().Member)
		if err != nil || application.ViewerOf(member.Identity(s.Company.ID), s.Posting).Reviews() {
			return Letter{}, cmp.Or(err, errNotOnPosting)
		}
		name := s.Applicant.MailedName(s.Company.Language)
		news := map[application.OfferState]phrase.Phrase{
			application.Approved: phrase.New("The offer to %s is approved, and ready to send", name),
			application.Revoked:  phrase.New("The approver has turned down the offer to %s", name),
			application.Accepted: phrase.New("%s has accepted the offer", name),
			application.Declined: phrase.New("%s has declined the offer", name),
		}[about.State].In(s.Company.Language)
		letter := Letter{Company: s.Company, To: member.Email, Subject: "[" + s.Posting.Title + "] " + news}
		letter.Body = news + "\n\n" + baseURL + "/console/offers/" + about.Offer
		return letter, nil
	}
}

func toMember(s application.Subject, to *access.Member, subject, body phrase.Phrase) Letter {
	return Letter{Company: s.Company, To: to.Email, Subject: subject.In(s.Company.Language), Body: body.In(s.Company.Language)}
}
