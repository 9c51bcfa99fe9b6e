// Package screening is staff at work on one applicant: reading, correcting and moving them.
package screening

import (
	"context"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/duplicates"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
)

// Profile is all that is known of an applicant.
type Profile struct {
	*applicant.Applicant
	Posting   *posting.Posting
	Notes     []*applicant.Note
	Matches   []duplicates.Twin
	Effects   []*outbox.Row // oldest first
	Thumbnail string        // a short-lived link, if there is a photo
}

// View returns an applicant in full, and logs the view.
func View(ctx context.Context, actor access.Actor, id string) (*Profile, error) {
	d, err := actor.May(access.ReadApplicants, "")
	if err != nil {
		return nil, err
	}
	a, p, err := applicant.ReadLogged(ctx, d, access.Viewed, id)
	if err != nil {
		return nil, err
	}
	full := &Profile{Applicant: a, Posting: p, Notes: []*applicant.Note{}}
	if a.Notes > 0 {
		notes, err := applicant.Notes(d.CompanyID, id).Collect(ctx, d.DB)
		if err != nil {
			return nil, err
		}
		full.Notes = append(full.Notes, notes...)
	}
	if full.Matches, err = duplicates.Of(ctx, d, a); err != nil {
		return nil, err
	}
	if full.Thumbnail, err = files.Thumbnail(ctx, actor, catalog.Summarize(a, p)); err != nil {
		return nil, err
	}
	full.Effects, err = outbox.History(d.CompanyID, id).Collect(ctx, d.DB)
	return full, err
}
