// Package intake shows a company's open postings to the public, and takes in new applicants: those who apply, and
// those whom staff register. It checks what they send, and saves them through package store.
package intake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/platform/usererr"
)

// MaxBatch is how many applicants one registration may hold.
const MaxBatch = 100

// Candidate is someone who is not an applicant yet.
type Candidate struct {
	application.Details
	Photo  string `json:"photo,omitempty"` // upload ids
	Resume string `json:"resume,omitempty"`

	application.SourcePatch // only when staff register them

	Shown []posting.Question `json:"-"` // the questions as a form showed them; nil skips the check
}

// Application is what a person sends for themselves.
type Application struct {
	PostingID string `json:"posting_id"`
	Candidate
	Consent          bool   `json:"consent"`
	ConsentVersion   int    `json:"consent_version,omitempty"` // the text that was shown; 0 is the current one
	Language         string `json:"language,omitempty"`        // by default the posting's
	Channel          string `json:"channel,omitempty"`
	Pool             bool   `json:"talent_pool,omitempty"`
	SensitiveConsent bool   `json:"sensitive_consent,omitempty"`
	Key              string `json:"-"`
	Periods          string `json:"-"` // the [Periods] that a form showed; empty skips the check
	// WhileItStands makes a repeat fail with [ErrErasedSince] if the application has been deleted, instead of returning the
	// first answer.
	WhileItStands bool `json:"-"`
	// SecretKey says that Key cannot be guessed. If that was also true of the first request, [once.ErrKeyReused] comes with
	// the first application's receipt.
	SecretKey bool `json:"-"`
}

// ErrErasedSince refuses the repeat of an application that is gone.
var ErrErasedSince = usererr.Conflict("erased_since", "This form was sent before, and that application has since been withdrawn or erased. Send it again to apply anew.")

type Receipt struct {
	ID     string
	Token  application.Token
	Number string
}

// Registration is applicants whom staff enter.
type Registration struct {
	PostingID   string      `json:"posting_id"`
	Candidates  []Candidate `json:"applicants"`
	Notify      bool        `json:"notify,omitempty"`
	Key         string      `json:"-"`
	AllowClosed bool        `json:"allow_closed,omitempty"`
}

// Apply registers one person, and gives them the token of their portal.
func Apply(ctx context.Context, actor access.Actor, a Application) (Receipt, error) {
	auth, err := actor.May(access.Apply, a.PostingID)
	if err != nil {
		return Receipt{}, err
	}
	r := &request{
		Registration: Registration{a.PostingID, []Candidate{a.Candidate}, true, a.Key, false},
		body:         a, topic: application.WasApplied, application: &a,
	}
	ids, err := register(ctx, auth, r)
	if len(ids) == 0 {
		return Receipt{}, err
	}
	return Receipt{ids[0], application.TokenOf(hiring.CompanyOf(a.PostingID), ids[0], r.first.Seed), r.first.Number}, err
}

// Register registers applicants for a company, and returns their ids in order. With an
// error it returns those that are known to have committed; the same request with the
// same key finishes the rest.
func Register(ctx context.Context, actor access.Actor, r Registration) ([]string, error) {
	auth, err := actor.May(access.Register, r.PostingID)
	switch {
	case err != nil:
		return nil, err
	case len(r.Candidates) == 0:
		return nil, usererr.At("applicants", "too_few", "Give at least one.")
	case len(r.Candidates) > MaxBatch:
		return nil, usererr.At("applicants", "too_many", "Give at most %s.", MaxBatch)
	case len(r.Candidates) > 1 && r.Key == "":
		return nil, usererr.At(once.Header, "required", "This is required for more than one applicant.")
	}
	return register(ctx, auth, &request{Registration: r, body: r, topic: application.WasRegistered})
}

type request struct {
	Registration
	body        any // what the key is tied to
	topic       *outbox.Topic[application.Cause]
	application *Application // nil if staff sent it
	taker       files.Taker
	first       *once.Record // the first try's number and token seed; a repeat must not learn a newer seed
}

func (r *request) once() once.Request {
	secret := r.application != nil && r.application.SecretKey
	return once.Request{Tenant: hiring.CompanyOf(r.PostingID), Scope: r.topic.Name, Key: r.Key, Body: r.body, SecretKey: secret}
}

func register(ctx context.Context, auth access.Authorized, r *request) ([]string, error) {
	if r.PostingID == "" {
		return nil, usererr.At("posting_id", "required", "This is required.")
	}
	r.taker.Bucket = auth.Bucket
	var committed []string
	for len(committed) < len(r.Candidates) {
		var written []string
		err := auth.DB.Update(ctx, func(tx *table.Tx) (err error) {
			written, err = writeNext(ctx, auth, tx, r, &committed)
			return err
		})
		if usererr.Is(err, usererr.KindInvalid) {
			// A concurrent repeat may have committed between our reads, so that we saw its upload claimed but not its record.
			if record, readErr := r.once().Record(ctx, auth.DB); readErr != nil {
				err = readErr
			} else if record.Committed > len(committed) {
				committed, r.first = record.IDs[:record.Committed], record
				continue
			}
		}
		if err != nil {
			return committed, err
		}
		for _, id := range written[len(committed):] {
			telemetry.Applicants.Emit(telemetry.With(ctx, "applicant_id", id), 1)
		}
		committed = written
	}
	return committed, nil
}

// writeNext writes the next chunk, and returns the ids that will then exist. It sets
// committed to those that an earlier try of the request left.
func writeNext(ctx context.Context, auth access.Authorized, tx *table.Tx, r *request, committed *[]string) ([]string, error) {
	companyID := hiring.CompanyOf(r.PostingID)
	keyed := r.once()
	p, c, err := posting.WithCompany(ctx, tx, r.PostingID, append(uploadKeys(companyID, r.Candidates), keyed.Keys()...)...)
	if err != nil {
		return nil, err
	}
	if p != nil {
		if err := auth.On(p.ID, p.PostingTeam); err != nil {
			return nil, err
		}
	}
	// Check for a repeat first, so that a request that was accepted once is never refused later.
	record, err := keyed.Record(ctx, tx)
	if err = cmp.Or(r.stillStands(ctx, tx, record), err); err != nil {
		if errors.Is(err, once.ErrKeyReused) && keyed.Proves(record) {
			*committed, r.first = record.IDs[:record.Committed], record
		}
		return nil, err
	}
	if record.Committed == 0 && r.application != nil {
		record.Seed, record.Number = ident.Secret(), application.NewCode()
	}
	*committed, r.first = record.IDs[:record.Committed], record
	switch {
	case record.Committed == len(r.Candidates):
		return record.IDs, nil
	case p.Gone():
		return nil, posting.ErrNotFound
	case record.Committed == 0 && r.application != nil && !p.Accepts(tx.Now()):
		return nil, p.Admit(tx.Now(), true)
	case record.Committed == 0 && p.AdmitStaff(tx.Now(), r.AllowClosed) != nil:
		return nil, p.AdmitStaff(tx.Now(), r.AllowClosed)
	case slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return c.Shown != nil && !p.Asks(c.Shown, c.Answers.WithParts()) }):
		return nil, posting.ErrQuestionsChanged
	}

	commit := store.Commit{
		Topic: r.topic, Event: r.topic.Event(companyID, p.ID, tx.Now()),
		Cause: application.Cause{Company: c, Posting: p, Notify: r.Notify, Bulk: len(r.Candidates) > 1},
	}
	for len(record.IDs) < len(r.Candidates) {
		record.IDs = append(record.IDs, ident.New(record.At))
	}
	changes, err := check(ctx, tx, commit.Cause, r, record)
	if err != nil {
		return nil, err
	}
	n, err := commit.Write(ctx, auth.Env, tx, changes...)
	if err != nil {
		return nil, err
	}
	if r.application == nil && record.Committed == 0 {
		auth.Log(tx, access.Added, p.ID, application.Only(record.IDs))
	}
	if record.Committed += n; commit.Bulk && record.Committed == len(r.Candidates) {
		commit.EndBatch(auth.Env, tx, record.Committed)
	}
	keyed.Save(tx, record)
	return record.IDs[:record.Committed], nil
}

func (r *request) stillStands(ctx context.Context, tx *table.Tx, record *once.Record) error {
	if r.application == nil || !r.application.WhileItStands || record == nil || record.Committed == 0 {
		return nil
	}
	a, err := application.Item(hiring.CompanyOf(r.PostingID), record.IDs[0]).Get(ctx, tx)
	if err == nil && a.Gone() {
		err = ErrErasedSince
	}
	return err
}

// check turns the candidates not yet committed into applicants, or returns a user error that lists all their problems.
func check(ctx context.Context, tx *table.Tx, cause application.Cause, r *request, record *once.Record) ([]application.Change, error) {
	var problems usererr.Fields
	var changes []application.Change
	attacher := store.Attacher{Taker: &r.taker, Tx: tx, Posting: cause.Posting, By: r.application != nil}
	for i := record.Committed; i < len(r.Candidates); i++ {
		candidate := r.Candidates[i]
		var invalid usererr.Fields
		details, err := candidate.Normal(attacher.By, cause.Posting, cause.Company.Region)
		invalid.Check("", err)
		a := application.New(cause.Posting.ID, details, application.Registered, record.At)
		a.ID, a.Seed, a.Number = record.IDs[i], record.Seed, cmp.Or(record.Number, a.Number)
		if err := attacher.Attach(ctx, a, nil, &candidate.Photo, &candidate.Resume, &invalid); err != nil {
			return nil, err
		}
		if r.application == nil {
			invalid.Check("", a.SetSource(candidate.SourcePatch))
			problems.Check(fmt.Sprintf("applicants[%d]", i), invalid.Err())
		} else {
			problems = r.application.complete(a, cause, invalid)
		}
		changes = append(changes, application.Change{After: a})
	}
	return changes, problems.Err()
}

// complete adds what only someone who applies for themselves must give.
func (app *Application) complete(a *application.Applicant, cause application.Cause, problems usererr.Fields) usererr.Fields {
	var err error
	a.Channel, err = normal.Line(app.Channel, application.MaxChannel)
	problems.Check("channel", err)
	if a.Language = app.Language; !slices.Contains([]string{"", phrase.Korean, phrase.English}, a.Language) {
		problems.Add("language", "unknown_value", "Choose one of: %s.", "ko, en")
	}
	if !app.Consent {
		problems.Add("consent", "consent_required", "Consent is required to apply.")
	}
	if app.ConsentVersion < 0 || app.ConsentVersion > cause.Company.ConsentVersion {
		problems.Add("consent_version", "out_of_range", "Enter a number from %s to %s.", 1, cause.Company.ConsentVersion)
	}
	a.Source = application.Applied
	a.Consent = &application.Consent{
		Version: cmp.Or(app.ConsentVersion, cause.Company.ConsentVersion), At: a.AppliedAt, Retention: cause.Posting.Retention,
	}
	problems.Check("", a.AgreeToSensitive(nil, app.SensitiveConsent, cause.Posting, a.AppliedAt))
	switch periods := Periods(cause.Company, cause.Posting); {
	case cmp.Or(app.Periods, periods) != periods:
		problems.Add("consent", "period_changed", "How long your data is kept has changed since you opened this page. Read it again, and tick the box if you agree.")
	case app.Pool && cause.Company.PoolDays == 0:
		problems.Add("talent_pool", "no_talent_pool", "This company has no talent pool.")
	case app.Pool:
		a.Pool = application.Pool{At: a.AppliedAt, Until: a.AppliedAt.AddDate(0, 0, cause.Company.PoolDays)}
	}
	return problems
}

func uploadKeys(companyID string, candidates []Candidate) (keys []table.Key) {
	for _, c := range candidates {
		for _, id := range []string{c.Photo, c.Resume} {
			if id != "" {
				keys = append(keys, files.UploadItem(companyID, id).Key)
			}
		}
	}
	return keys
}
