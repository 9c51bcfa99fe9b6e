// Package profile lets staff read, correct and move one applicant, and manage their notes and files.
package profile

import (
	"context"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/usererr"
)

// Profile is all that is known of an applicant.
type Profile struct {
	*application.Applicant
	Posting         *posting.Posting
	Notes           []Note
	Matches         []duplicates.LikelyDuplicate
	Effects         []*outbox.Row          // oldest first
	Text            application.TextStatus // of the résumé
	ErasureSchedule search.ErasureSchedule // zero for a reviewer
	PositionUntold  bool                   // false for a reviewer
	Thumbnail       string                 // a short-lived link, if there is a photo
}

// forReviewers is the kinds of effect that a reviewer sees. Others could tell of an offer, a reply, a private note or
// another application.
var forReviewers = []outbox.KindName{
	files.Process.Name, files.ReadText.Name, files.Cleanup.Name, messages.Receipt.Name, messages.AlimTalk.Name, messages.FileRejected.Name,
	messages.Notice.Name, messages.NoticeAlimTalk.Name, interview.Mail.Name, interview.AlimTalk.Name,
}

// View returns all that the actor may see of an applicant, and logs the view.
func View(ctx context.Context, actor access.Actor, id string) (*Profile, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := application.ReadLogged(ctx, auth, access.Viewed, id)
	if err != nil {
		return nil, err
	}
	full := &Profile{Applicant: a, Posting: p.SeenBy(auth.Identity)}
	if auth.RoleIn(p.PostingTeam) != access.Reviewer {
		full.ErasureSchedule, full.PositionUntold = search.Summarize(a, p).ErasureSchedule(p), a.Repositioned(p)
	}
	if !a.PoolOnly() && (a.Notes > 0 || a.Redacted) {
		if full.Notes, err = notesOn(ctx, auth, a.Viewer(auth.Identity, p), id); err != nil {
			return nil, err
		}
	}
	if a.Redacted {
		return full, nil
	}
	if application.SeesDuplicates(auth.Identity, p) {
		if full.Matches, err = duplicates.Of(ctx, auth.DB, a); err != nil {
			return nil, err
		}
	}
	if full.Thumbnail, err = files.Thumbnail(ctx, actor, search.Summarize(a, p)); err != nil {
		return nil, err
	}
	if full.Text, err = list.TextStatus(ctx, auth, a); err != nil {
		return nil, err
	}
	full.Effects, err = outbox.History(auth.CompanyID, id).Collect(ctx, auth.DB)
	if application.ViewerOf(auth.Identity, p).Reviews() {
		full.Effects = slices.DeleteFunc(full.Effects, func(row *outbox.Row) bool {
			about, _ := files.Process.Args(row) // every file effect has the same arguments
			_, seen := a.SlotOf(about.UploadID)
			return about.UploadID != "" && !seen || about.CopyOf != "" || !slices.Contains(forReviewers, row.Kind)
		})
	}
	return full, err
}

// ResumeText returns the text of an applicant's résumé, and logs that as a download.
func ResumeText(ctx context.Context, actor access.Actor, id string) (string, error) {
	auth, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return "", err
	}
	a, _, err := application.ReadLogged(ctx, auth, access.Downloaded, id)
	if err != nil {
		return "", err
	}
	if a.Files[application.Resume].Text.Object == "" {
		return "", usererr.NotFound("text_not_found", "The résumé has no text, or has not been read yet.")
	}
	return texts.OfResume(ctx, auth.Bucket, a)
}
