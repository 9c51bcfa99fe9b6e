package send

import (
	"cmp"
	"context"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
)

var errNotOnPosting = outcome.Skip("not_on_posting", "This person may not see the posting.")

// Assigned writes the mail that tells a reviewer of their share. It names no applicant.
func Assigned(baseURL string) Writer[messages.ToReviewer] {
	return toReviewer(func(p *posting.Posting, stage string, count int) (subject, body phrase.Phrase) {
		return phrase.New("[%s] Applicants for you to review: %s", p.Title, count),
			phrase.New("You have been asked to review applicants for %s.\n\nStage: %s\nApplicants: %s\n\n%s",
				p.Title, stage, count, baseURL+"/console/reviews")
	})
}

// Reminder writes the mail to a reviewer who is behind.
func Reminder(baseURL string) Writer[messages.ToReviewer] {
	return toReviewer(func(p *posting.Posting, stage string, count int) (subject, body phrase.Phrase) {
		return phrase.New("[%s] Still waiting for your review: %s", p.Title, count),
			phrase.New("Applicants for %s are still waiting for your review.\n\nStage: %s\nApplicants: %s\n\n%s",
				p.Title, stage, count, baseURL+"/console/reviews")
	})
}

// ofMember returns an effect's subject and a member who may see its posting.
func ofMember(ctx context.Context, claim *outbox.Claim, id string) (application.Subject, *access.Member, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err != nil {
		return s, nil, err
	}
	member, err := access.MemberItem(s.Company.ID, id).Get(ctx, claim.DB)
	if member == nil || member.Identity(s.Company.ID).RoleIn(s.Posting.PostingTeam) == "" {
		return s, member, cmp.Or(err, errNotOnPosting)
	}
	return s, member, nil
}

func toReviewer(word func(p *posting.Posting, stage string, count int) (subject, body phrase.Phrase)) Writer[messages.ToReviewer] {
	return func(ctx context.Context, claim *outbox.Claim, args messages.ToReviewer) (Letter, error) {
		s, member, err := ofMember(ctx, claim, args.MemberID)
		if err != nil {
			return Letter{}, err
		}
		stage, _ := s.Posting.Stage(args.Stage)
		subject, body := word(s.Posting, stage.Name, args.Count)
		return Letter{Company: s.Company, To: member.Email, Subject: subject.In(s.Company.Language), Body: body.In(s.Company.Language)}, nil
	}
}
