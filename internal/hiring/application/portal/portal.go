// Package portal lets an applicant read, correct and withdraw their application, and book an interview. The token in
// their link is their only credential, and a wrong token is answered as "not found".
package portal

import (
	"context"
	"errors"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

// Link is an application's id and the token that opens it.
type Link struct {
	ID    string
	Token application.Token
}

// authorize gives the public's rights, in the company that the token names.
func (l Link) authorize(actor access.Actor) (access.Authorized, error) {
	auth, err := actor.May(access.Apply, "")
	auth.CompanyID = l.Token.CompanyID()
	if err == nil && (!ident.Valid(string(l.Token)) || !ident.Valid(auth.CompanyID) || !ident.Valid(l.ID)) {
		err = application.ErrNotFound
	}
	return auth, err
}

// Application is all that an applicant may know. It reveals nothing that staff do: no unannounced stage, no note,
// score, tag or staff file, and not the version, which counts moves.
type Application struct {
	Link
	application.Details
	Company           *company.Company
	Posting           *posting.Posting
	Number            string // the reference number
	Language          string
	AppliedAt         time.Time
	Files             []File // a replacement comes after the file that it replaces
	Open              bool   // it can be corrected
	Locked            bool   // but only in its email and phone, since they have been notified of a later stage
	AgreedToSensitive bool
	WithdrawnAt       time.Time
	Notified          *posting.Stage // the last stage that they were notified of
	Position          string         // another than they chose, once they have been told of it
	Interview         *Interview
	Offered           bool // see [GetOffer]
	Copies            []Copy
	PooledUntil       time.Time // zero unless they are in the talent pool
	PoolOnly          bool      // it is kept only for the talent pool
	ErasedAt          time.Time // when a delayed erasure is due, or zero
}

// File is a file that the applicant sent.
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
	app := &Application{
		Link: Link{a.ID, a.Token()}, Number: a.Number, WithdrawnAt: a.WithdrawnAt, Locked: a.NotifiedOfLaterStage(),
		Details: a.Details, Company: c, Posting: p, Language: a.LanguageIn(p), AppliedAt: a.AppliedAt,
		Open: p.Accepts(now) && !a.Withdrawn() && !a.PoolOnly(), PoolOnly: a.PoolOnly(), Offered: len(a.Offers) > 0 && !a.PoolOnly(),
	}
	if a.Pooled(now) {
		app.PooledUntil = a.Pool.Until
	} else if a.ErasureRequested() || a.PoolOnly() && a.Held(now) && a.Pool.Until.IsZero() {
		app.ErasedAt = a.WaitsUntil()
	}
	app.Interview, app.AgreedToSensitive = interviewOf(a, p, now), a.Consent != nil && !a.Consent.SensitiveAt.IsZero()
	if known := a.KnownPosition(p); known != a.ChosenPosition(p) {
		app.Position = known
	}
	_, latest := a.Interviews.Latest()
	stage, _ := p.Stage(a.Notified.Stage)
	// A later interview invitation or offer takes a rejection back.
	if stage.ID != "" && (stage.Means() != posting.NotHired || !posting.Latest(latest.Since, a.Offers.Last().SentAt).After(a.Notified.At)) {
		app.Notified = &stage
	}
	for _, slot := range append([]application.FileKind{application.Photo, application.Resume}, a.OtherSlots()...) {
		if f, has := a.Files[slot]; has {
			app.Files = append(app.Files, File{slot.Kind(), f.Question, f.Filename, f.Status, f.Reason, f.Revision()})
		}
	}
	return app
}

// open returns the applicant whom the link opens.
func (l Link) open(ctx context.Context, actor access.Actor) (access.Authorized, *application.Applicant, *posting.Posting, error) {
	auth, err := l.authorize(actor)
	if err != nil {
		return auth, nil, nil, err
	}
	a, p, err := application.Read(ctx, auth, auth.DB, l.ID)
	if err == nil && !l.Token.Opens(a) {
		err = application.ErrNotFound
	}
	return auth, a, p, err
}

func Get(ctx context.Context, actor access.Actor, link Link) (*Application, error) {
	auth, a, p, err := link.open(ctx, actor)
	if err != nil {
		return nil, err
	}
	c, err := company.Item(auth.CompanyID).Get(ctx, auth.DB)
	if err != nil {
		return nil, err
	}
	app := show(a, p, c, auth.DB.Now())
	app.Copies, err = copiesOf(ctx, auth, a)
	return app, err
}

// Copy is an application that staff made from this one, and have announced.
type Copy struct {
	Link
	Title string
}

// copiesOf leaves out a copy whose address has changed, which may mean that it is someone else's.
func copiesOf(ctx context.Context, auth access.Authorized, a *application.Applicant) (shown []Copy, err error) {
	if !a.Copied {
		return nil, nil
	}
	copies, err := application.Copies(auth.CompanyID, a.ID).Collect(ctx, auth.DB)
	for _, c := range copies {
		switch other, p, err := application.Read(ctx, auth, auth.DB, c.ID); {
		case errors.Is(err, application.ErrNotFound):
		case err != nil:
			return nil, err
		case !other.Transfer.Unannounced && other.Email == a.Email:
			shown = append(shown, Copy{Link{other.ID, other.Token()}, p.Title})
		}
	}
	return shown, err
}
