package send

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/mail"
	"jiwon/internal/platform/outcome"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
)

// attachmentWait is how long a mail waits for its attachments to be published before it leaves that to the next sweep.
const attachmentWait = 3 * time.Second

// enclose gives a letter its attachments, and the thread of the reply that it answers.
func (o Notices) enclose(ctx context.Context, claim *outbox.Claim, kept *history.Letter, l *Letter) error {
	if kept.Answers != "" {
		reply, err := table.Or(conversation.ReplyItem(l.Company.ID, l.Applicant.ID, kept.Answers).Get(ctx, claim.DB))
		if err != nil {
			return err
		} else if !reply.Doubtful() {
			l.References = reply.Thread
		}
	}
	attached, err := published(ctx, claim, l.Applicant, kept.Attachments)
	for i := 0; err == nil && i < len(attached); i++ {
		if attached[i].Status != application.Ready {
			return outcome.Permanent("attachment_missing", "An attachment was not accepted, or is gone, so the mail was not sent.")
		}
		one := mail.Attachment{Filename: attached[i].Filename, ContentType: attached[i].ContentType}
		one.Data, err = o.Bucket.Get(ctx, attached[i].Object)
		l.Attachments = append(l.Attachments, one)
	}
	return err
}

// published returns some attachments once none of them is being processed. That usually takes a moment.
func published(ctx context.Context, claim *outbox.Claim, a *application.Applicant, uploadIDs []string) ([]application.File, error) {
	for pause, waited := 50*time.Millisecond, time.Duration(0); waited < attachmentWait; pause, waited = 2*pause, waited+pause {
		attached, err := files.Attached(ctx, claim.DB, a, uploadIDs)
		if err != nil || !slices.ContainsFunc(attached, func(f application.File) bool { return f.Status == application.Processing }) {
			return attached, err
		}
		time.Sleep(pause)
		if a, err = application.Item(claim.Event.Tenant, a.ID).Get(ctx, claim.DB); a.Gone() {
			return nil, cmp.Or(err, hiring.Deleted())
		}
	}
	return nil, outcome.Until(claim.DB.Now())
}

// Answer writes what a recruiter has typed for one applicant.
func (o Notices) Answer(ctx context.Context, claim *outbox.Claim, _ outbox.None) (Letter, error) {
	s, err := application.SubjectOf(ctx, claim)
	if err == nil {
		s.Applicant, err = application.WithToken(ctx, claim.DB, s.Applicant)
	}
	if err != nil || s.Applicant.Email == "" {
		return Letter{}, cmp.Or(err, messages.NoAddress())
	}
	kept, err := history.LetterItem(s.Company.ID, claim.ID).Get(ctx, claim.DB)
	if kept == nil {
		return Letter{}, cmp.Or(err, hiring.Deleted())
	}
	l := Letter{Company: s.Company, To: s.Applicant.Email, Applicant: s.Applicant, Signer: kept.By.Member, Subject: kept.Subject}
	l.Body = kept.Body[:strings.LastIndex(kept.Body, "\n")+1] + o.of(s.Applicant) // its last line stands for the link
	err = o.enclose(ctx, claim, kept, &l)
	return l, err
}

// ReplyNews tells a recruiter that an applicant has written. The text stays out of the mail, which no erasure would reach.
func ReplyNews(baseURL string) Writer[access.ForMember] {
	return func(ctx context.Context, claim *outbox.Claim, to access.ForMember) (Letter, error) {
		s, member, err := ofMember(ctx, claim, to.MemberID)
		if err != nil || !application.ViewerOf(member.Identity(s.Company.ID), s.Posting).Sees("Conversation") {
			return Letter{}, cmp.Or(err, errNotOnPosting)
		}
		name, link := s.Applicant.MailedName(s.Company.Language), baseURL+"/console/applicants/"+s.Applicant.ID+"#conversation"
		return toMember(s, member, phrase.New("[%s] %s has written", s.Posting.Title, name),
			phrase.New("%s has written about their application for %s. Read and answer it here:\n%s", name, s.Posting.Title, link)), nil
	}
}
