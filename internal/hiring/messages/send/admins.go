package send

import (
	"cmp"
	"context"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

// ErasureWarning writes the mail that comes before an erasure. It names no applicant.
func ErasureWarning(baseURL string) Writer[privacy.Warning] {
	return toAdmin(func(s application.Subject, w privacy.Warning) (subject, body phrase.Phrase) {
		first := s.Company.Day(w.First, s.Company.Language)
		list := baseURL + "/console/applicants?posting_id=" + s.Posting.ID + "&erased_by=" + w.Last.In(s.Company.Zone()).Format(time.DateOnly)
		return phrase.New("[%s] Applicants to be erased from %s: %s", s.Posting.Title, first, w.Count),
			phrase.New("Retention is about to end for applicants of %s.\n\nApplicants: %s\nThe first: %s\nThe last: %s\n\nThey will be erased for good, with their files. To keep someone, put them on hold.\n\n%s",
				s.Posting.Title, w.Count, first, s.Company.Day(w.Last, s.Company.Language), list)
	})
}

// Undecided writes the mail about applicants without a final decision, whom retention cannot erase.
func Undecided(baseURL string) Writer[privacy.Warning] {
	return toAdmin(func(s application.Subject, w privacy.Warning) (subject, body phrase.Phrase) {
		return phrase.New("[%s] Applicants without a final decision: %s", s.Posting.Title, w.Count),
			phrase.New("%s closed long ago, and some of its applicants have no final decision. They are kept until they get one.\n\nApplicants: %s\n\n%s",
				s.Posting.Title, w.Count, baseURL+"/console/applicants?posting_id="+s.Posting.ID+"&outcome=in_process&in_round=true")
	})
}

func toAdmin(word func(application.Subject, privacy.Warning) (subject, body phrase.Phrase)) Writer[privacy.Warning] {
	return func(ctx context.Context, claim *outbox.Claim, w privacy.Warning) (Letter, error) {
		s, member, err := ofMember(ctx, claim, w.MemberID)
		if err != nil || member.Role != access.Admin {
			return Letter{}, cmp.Or(err, outcome.Skip("no_longer_admin", "This person is no longer an admin."))
		}
		subject, body := word(s, w)
		return toMember(s, member, subject, body), nil
	}
}

// Withdrawal writes the mail that tells staff of a withdrawal. It names the applicant only if they are not erased.
func Withdrawal(baseURL string) Writer[privacy.WithdrawalTo] {
	return func(ctx context.Context, claim *outbox.Claim, to privacy.WithdrawalTo) (Letter, error) {
		s, err := application.SubjectOf(ctx, claim)
		if s.Posting.Gone() || err != nil && (to.Hire || !messages.Skipped(err)) {
			return Letter{}, err
		}
		address, who, err := staffRecipient(ctx, claim, s, to)
		if err != nil {
			return Letter{}, err
		}
		p, language := s.Posting, s.Company.Language
		subject := phrase.New("[%s] An applicant has withdrawn", p.Title)
		body := phrase.New("An applicant for %s has withdrawn, and had their application erased.\n\nStage: %s", p.Title, p.StageName(to.Stage))
		if a := s.Applicant; !a.Gone() && !a.VisibleTo(who, p) {
			return Letter{}, errOtherPosition
		} else if !a.Gone() {
			name, link := a.SeenBy(who, p).MailedName(language), baseURL+"/console/applicants/"+a.ID
			body = phrase.New("%s has withdrawn their application for %s.\n\nStage: %s\n\n%s", name, p.Title, p.StageName(to.Stage), link)
			if to.Hire {
				subject = phrase.New("[%s] A hire has asked to be erased", p.Title)
				body = phrase.New("%s, who was told that they are hired for %s, has asked for their application to be erased. That happens on %s, with all notes, reviews and files.\n\nTo keep it, put them on hold before then.\n\n%s",
					name, p.Title, s.Company.Day(a.WaitsUntil(), language), link)
			}
		}
		return Letter{Company: s.Company, To: address, Subject: subject.In(language), Body: body.In(language)}, nil
	}
}

func staffRecipient(
	ctx context.Context, claim *outbox.Claim, s application.Subject, to privacy.WithdrawalTo,
) (string, access.Identity, error) {
	if to.Follower != "" {
		return follower(ctx, claim, s, to.Follower)
	}
	member, err := access.MemberItem(s.Company.ID, to.MemberID).Get(ctx, claim.DB)
	if member == nil || member.Identity(s.Company.ID).RoleIn(s.Posting.PostingTeam) == "" {
		return "", access.Identity{}, cmp.Or(err, errNotOnPosting)
	}
	return member.Email, member.Identity(s.Company.ID), nil
}
