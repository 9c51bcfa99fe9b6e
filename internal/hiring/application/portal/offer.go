package portal

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// JobOffer is the latest offer that the applicant was sent, in the version that was sent.
type JobOffer struct {
	ID          string                 `json:"id"`
	Version     int                    `json:"version" doc:"Send it and the id with the answer, to get 409 if another has been sent since."`
	State       application.OfferState `json:"state" enum:"sent,accepted,declined,expired,revoked"`
	Terms       offer.JobTerms         `json:"terms"`
	Position    string                 `json:"position,omitempty"`
	Letter      string                 `json:"letter"`
	ReplyBy     time.Time              `json:"reply_by"`
	AnsweredAt  time.Time              `json:"answered_at,omitzero"`
	Attachments []files.Enclosed       `json:"attachments" nullable:"false"`
}

// GetOffer returns [offer.ErrNotFound] until one has been sent.
func GetOffer(ctx context.Context, actor access.Actor, link Link) (*JobOffer, error) {
	auth, a, p, err := link.open(ctx, actor)
	if err != nil {
		return nil, err
	}
	o := a.Offers.Sent().Last()
	if o.ID == "" || a.PoolOnly() {
		return nil, offer.ErrNotFound
	}
	v, err := offer.ReadVersion(ctx, auth.DB, auth.CompanyID, o.ID, o.Version)
	if err != nil {
		return nil, err
	}
	shown := &JobOffer{
		ID: o.ID, Version: o.Version, State: o.StateAt(auth.DB.Now()), Terms: v.Terms, Position: v.Position,
		Letter:  Unlinked(v.Letter.Body, a.LanguageIn(p)),
		ReplyBy: v.ReplyBy, AnsweredAt: o.AnsweredAt,
	}
	shown.Attachments, err = files.Enclosures(ctx, auth, a, v.Enclosures)
	return shown, err
}

// Answer is what the applicant says to an offer.
type Answer struct {
	Accept  bool   `json:"accept"`
	Comment string `json:"comment,omitempty" doc:"For the recruiters, in up to 2,000 characters."`
	ID      string `json:"id,omitempty" doc:"Of the offer that you read."`
	Version int    `json:"version,omitempty" doc:"The same."`
}

// AnswerOffer accepts or declines, once (G17). Accepting moves them to hired. A repeat changes nothing.
func AnswerOffer(ctx context.Context, actor access.Actor, link Link, answer Answer) error {
	auth, err := link.authorize(actor)
	if err != nil {
		return err
	}
	return link.change(ctx, auth, application.WasOffered, func(
		_ *table.Tx, commit *store.Commit, a *application.Applicant,
	) (*application.Applicant, error) {
		var problems usererr.Fields
		comment, err := normal.Paragraphs(answer.Comment, maxComment)
		if problems.Check("comment", err); err != nil {
			return nil, problems.Err()
		}
		if sent := a.Offers.Sent().Last(); cmp.Or(answer.ID, sent.ID) != sent.ID {
			return nil, offer.ErrStale
		}
		return offer.Answered(commit, a, answer.Accept, comment, answer.Version)
	})
}

// Unlinked returns a stored letter as the applicant's own page shows it.
func Unlinked(text, language string) string {
	return strings.ReplaceAll(text, application.DescribedLink.In(language), phrase.New("(this page)").In(language))
}
