// Package portal is an applicant at their own application: reading, correcting and withdrawing it, and booking
// an interview. The token is all that they show, and a wrong one is as good as no application.
package portal

import (
	"context"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

// Link names an application, and opens it.
type Link struct {
	ID    string
	Token application.Token
}

// desk is the public's, in the company that the token names.
func (l Link) authorize(actor access.Actor) (access.Authorized, error) {
	auth, err := actor.May(access.Apply, "")
	if auth.CompanyID = l.Token.CompanyID(); err == nil && (!ident.Valid(string(l.Token)) || !ident.Valid(auth.CompanyID) || !ident.Valid(l.ID)) {
		err = application.ErrNotFound
	}
	return auth, err
}

// Application is all that an applicant may know. It is built from what is allowed, so nothing that staff
// do shows here: no stage but one that was announced, no note, score, tag or file of theirs, and not the version, which counts moves.
type Application struct {
	Link
	application.Details
	Company           *company.Company
	Posting           *posting.Posting
	Number            string // that they quote, and staff search for
	Language          string
	AppliedAt         time.Time
	Files             []File // any that is to replace another comes after it
	Open              bool   // it can be corrected
	Locked            bool   // but only in its email and phone, since they have been told of a later stage
	AgreedToSensitive bool
	WithdrawnAt       time.Time
	Notified          *posting.Stage // the last that they were told of
	Interview         *Interview
	PooledUntil       time.Time // zero unless they are in the talent pool
	PoolOnly          bool      // nothing else keeps it
	ErasedAt          time.Time // zero unless they have asked for that, and it waits
}

// File is one that the applicant sent.
type File struct {
	Kind     application.FileKind
	Question string
	Filename string
	Status   application.FileStatus
	Reason   phrase.Phrase
	Revision string
}

// Revision changes with what the applicant sees of their details and files, and with nothing else.
func (app *Application) Revision() string {
	parts := []string{app.Name, app.Email, app.Phone, app.Answers.Entry()}
	for _, f := range app.Files {
		parts = append(parts, f.Revision)
	}
	slices.Sort(parts[4:])
	return ident.Hash(parts...)[:12]
}

func show(a *application.Applicant, p *posting.Posting, c *company.Company, now time.Time) *Application {
	a = a.For(application.TheApplicant, p)
	app := &Application{Link: Link{a.ID, a.Token()}, Number: a.Number, WithdrawnAt: a.WithdrawnAt, Locked: a.NotifiedOfLaterStage(), Details: a.Details, Company: c, Posting: p, Language: a.LanguageIn(p), AppliedAt: a.AppliedAt, Open: p.Accepts(now) && !a.Withdrawn() && !a.PoolOnly(), PoolOnly: a.PoolOnly()}
	if a.Pooled(now) {
		app.PooledUntil = a.Pool.Until
	} else if a.ErasureRequested() || a.PoolOnly() && a.Held(now) && a.Pool.Until.IsZero() {
		app.ErasedAt = a.WaitsUntil()
	}
	app.Interview, app.AgreedToSensitive = interviewOf(a, now), a.Consent != nil && !a.Consent.SensitiveAt.IsZero()
	_, latest := a.Interviews.Latest()
	if stage, _ := p.Stage(a.Notified.Stage); stage.ID != "" && (stage.Means() != posting.NotHired || !latest.Since.After(a.Notified.At)) { // an interview takes a rejection back
		app.Notified = &stage
	}
	for _, slot := range append([]application.FileKind{application.Photo, application.Resume}, a.OtherSlots()...) {
		if f, has := a.Files[slot]; has {
			app.Files = append(app.Files, File{slot.Kind(), f.Question, f.Filename, f.Status, f.Reason, f.Revision()})
		}
	}
	return app
}

// Get returns an application.
func Get(ctx context.Context, actor access.Actor, link Link) (*Application, error) {
	auth, err := link.authorize(actor)
	if err != nil {
		return nil, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, link.ID)
	if err != nil {
		return nil, err
	}
	if !link.Token.Opens(a) {
		return nil, application.ErrNotFound
	}
	c, err := company.Item(auth.CompanyID).Get(ctx, auth.DB)
	return show(a, p, c, auth.DB.Now()), err
}
