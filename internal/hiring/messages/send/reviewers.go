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
		return toMember(s, member, subject, body), nil
	}
}

// Mention writes to a member whom a note names, if they may still read it. The note's text stays out of the mail, which
// no erasure would reach.
func Mention(baseURL string) Writer[messages.InNote] {
	return func(ctx context.Context, claim *outbox.Claim, in messages.InNote) (Letter, error) {
		s, member, err := ofMember(ctx, claim, in.MemberID)
		if err != nil {
			return Letter{}, err
		}
		who := member.Identity(s.Company.ID)
		note, err := application.NoteItem(s.Company.ID, s.Applicant.ID, in.Number).Get(ctx, claim.DB)
		if note == nil || note.ID != in.Note || !note.ReadBy(who, s.Applicant, s.Posting) {
			return Letter{}, cmp.Or(err, outcome.Skip("note_changed", "The note was deleted, or this person may no longer read it."))
		}
		author, about := note.Author, s.Applicant.SeenBy(who, s.Posting).MailedName(s.Company.Language)
		writer, err := access.MemberItem(s.Company.ID, note.AuthorID).Get(ctx, claim.DB)
		if writer != nil {
			author = writer.Called()
		}
		return toMember(s, member, phrase.New("[%s] %s mentioned you in a note", s.Posting.Title, author),
			phrase.New("%s mentioned you in a note on %s.\n\n%s", author, about, baseURL+"/console/applicants/"+s.Applicant.ID+"#notes")), err
	}
}
