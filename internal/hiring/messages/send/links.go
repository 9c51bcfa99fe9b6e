package send

import (
	"cmp"
	"context"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// Links writes the mails that carry an applicant's link. Each takes the address and the token from the same
// read of the applicant, so that a new link never goes to a former address.
type Links struct{ BaseURL string }

func (l Links) of(a *application.Applicant) string { return l.BaseURL + a.Token().Page(a.ID) }

// subject returns the effect's subject with a token, and counts the mail against its address's allowance.
func (Links) subject(ctx context.Context, claim *outbox.Claim) (application.Subject, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err == nil && s.Applicant.Email != "" {
		s.Applicant, err = application.WithToken(ctx, claim.DB, s.Applicant)
	}
	switch {
	case err != nil:
		return s, err
	case s.Applicant.Email == "":
		return s, messages.NoAddress()
	}
	return s, spendReceipt(ctx, claim, s.Applicant.Email)
}

// signed ends a letter with the applicant's number and link.
func (l Links) signed(s application.Subject, letter Letter) Letter {
	letter.Body += "\n\n" + phrase.New("Application number: %s\nSee, correct or withdraw your application here. Keep this link to yourself.\n%s", s.Applicant.Number, l.of(s.Applicant)).In(s.Language())
	return letter
}

func letterTo(s application.Subject, to string, subject, body phrase.Phrase) Letter {
	l := Letter{Company: s.Company, To: to, Subject: subject.In(s.Language()), Body: body.In(s.Language())}
	if to == s.Applicant.Email {
		l.Applicant = s.Applicant
	}
	return l
}

func (l Links) Receipt(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := l.subject(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	templates, err := posting.Wordings(ctx, claim.DB, s.Posting)
	return l.signed(s, l.fill(s, templates.Receipt(s.Language()), s.Blanks())), err
}

// fill fills in a template, with the applicant's real link.
func (l Links) fill(s application.Subject, t company.Template, b company.Blanks) Letter {
	b.Link = l.of(s.Applicant)
	filled := t.Fill(b)
	return Letter{Company: s.Company, To: s.Applicant.Email, Applicant: s.Applicant, Subject: filled.Subject, Body: filled.Body}
}

func (l Links) NewAddress(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := l.subject(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	b := s.Blanks()
	return l.signed(s, letterTo(s, s.Applicant.Email, phrase.New("[%s] Your new link for %s", b.Company, b.Posting),
		phrase.New("Hello %s,\n\nMail about your application for %s now comes to this address. Earlier links no longer work.", b.Name, b.Posting))), nil
}

// OldAddress tells an address that it was replaced. It may be a stranger's, so it learns no name and no new address.
func OldAddress(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	former, err := application.FormerAddressItem(s.Company.ID, s.Applicant.ID, claim.Event.ID).Get(ctx, claim.DB)
	if former == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	return letterTo(s, former.Email, phrase.New("[%s] The address of your application was changed", s.Company.Name),
		phrase.New("The email address of application %s, for %s, was changed. Mail about it no longer comes here, and earlier links no longer work.\n\nIf you did not expect this, please contact %s.",
			s.Applicant.Number, s.Posting.Title, s.Company.Name)), spendReceipt(ctx, claim, former.Email)
}

// FileRejected says why a file was not accepted, unless it has been replaced since.
func (l Links) FileRejected(ctx context.Context, claim *outbox.Claim, about messages.AboutFile) (Letter, error) {
	s, err := l.subject(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	for slot, file := range s.Applicant.Files {
		if file.Revision() != about.Revision {
			continue
		}
		// A file's name is a stranger's text, so the mail names only its place on the form.
		place, b := phrase.New("Résumé").In(s.Language()), s.Blanks()
		if slot.Kind() == application.Photo {
			place = phrase.New("Photo").In(s.Language())
		} else if file.Question != "" {
			place = s.Posting.Answered(file.Question).Label
		}
		next := phrase.New("You can send another on your application's page.")
		if !s.Posting.Accepts(claim.DB.Now()) {
			next = phrase.New("The posting has closed, so please contact %s to send another.", b.Company)
		}
		return l.signed(s, letterTo(s, s.Applicant.Email, phrase.New("[%s] We could not accept a file for %s", b.Company, b.Posting),
			phrase.New("Hello %s,\n\nWe have your application for %s, but could not accept one of its files.\n\n%s: %s\n\n%s", b.Name, b.Posting, place, file.Reason.In(s.Language()), next.In(s.Language())))), nil
	}
	return Letter{}, outcome.Skip("file_replaced", "The file was replaced or removed before the mail left.")
}

// LostLink writes the mail that someone asked for.
func (l Links) LostLink(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	a, err := table.Or(application.Item(claim.Event.Tenant, claim.Subject()).Get(ctx, claim.DB))
	if err != nil || claim.Subject() == "" || a.Transfer.Unannounced {
		return Letter{}, cmp.Or(err, outcome.Skip("no_application", "This address has no application."))
	}
	s, err := l.subject(ctx, claim)
	if err != nil {
		return Letter{}, err
	}
	b := s.Blanks()
	return l.signed(s, letterTo(s, s.Applicant.Email, phrase.New("[%s] The link to your application for %s", b.Company, b.Posting),
		phrase.New("Hello %s,\n\nHere is the link to your application for %s. If you did not ask for it, you can ignore this mail.", b.Name, b.Posting))), nil
}
