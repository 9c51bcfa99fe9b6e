// Package screening is staff at work on one applicant: reading, correcting and moving them.
package screening

import (
	"context"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/catalog/list"
	"jiwon/internal/hiring/catalog/texts"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/refusal"
)

// Profile is all that is known of an applicant.
type Profile struct {
	*applicant.Applicant
	Posting   *posting.Posting
	Notes     []Note
	Matches   []duplicates.Twin
	Effects   []*outbox.Row        // oldest first
	Text      applicant.TextStatus // of the résumé
	Fate      catalog.Fate         // zero for a reviewer
	Thumbnail string               // a short-lived link, if there is a photo
}

// View returns all that the actor may see of an applicant, and logs the view.
func View(ctx context.Context, actor access.Actor, id string) (*Profile, error) {
	d, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := applicant.ReadLogged(ctx, d, access.Viewed, id)
	if err != nil {
		return nil, err
	}
	full := &Profile{Applicant: a, Posting: p}
	if d.RoleIn(p.Circle) != access.Reviewer {
		full.Fate = catalog.Summarize(a, p).Fate(p)
	}
	if !a.Retired() && (a.Notes > 0 || a.Veiled) {
		if full.Notes, err = notesOn(ctx, d, p, id); err != nil {
			return nil, err
		}
	}
	if a.Veiled {
		return full, nil
	}
	if full.Matches, err = duplicates.Of(ctx, d.DB, a); err != nil {
		return nil, err
	}
	if full.Thumbnail, err = files.Thumbnail(ctx, actor, catalog.Summarize(a, p)); err != nil {
		return nil, err
	}
	if full.Text, err = list.TextStatus(ctx, d, a); err != nil {
		return nil, err
	}
	full.Effects, err = outbox.History(d.CompanyID, id).Collect(ctx, d.DB)
	if applicant.ViewerOf(d.Identity, p).Reviews() {
		full.Effects = slices.DeleteFunc(full.Effects, func(row *outbox.Row) bool {
			about, _ := files.Process.Args(row) // any kind that is about a file names it so
			_, seen := a.SlotOf(about.UploadID)
			return about.UploadID != "" && !seen
		})
	}
	return full, err
}

// ResumeText returns the text of an applicant's résumé, and logs that as a download.
func ResumeText(ctx context.Context, actor access.Actor, id string) (string, error) {
	d, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return "", err
	}
	a, _, err := applicant.ReadLogged(ctx, d, access.Downloaded, id)
	if err != nil {
		return "", err
	}
	if a.Files[applicant.Resume].Text.Object == "" {
		return "", refusal.NotFound("text_not_found", "The résumé has no text, or has not been read yet.")
	}
	return texts.OfResume(ctx, d.Bucket, a)
}
