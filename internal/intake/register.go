package intake

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"jiwon/internal/applicant"
	"jiwon/internal/effect"
	"jiwon/internal/platform/blob"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/telemetry"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// MaxBatch is how many applicants one registration may hold.
const MaxBatch = 100

// Intake takes applicants and their uploads in.
type Intake struct {
	DB       *store.DB
	Bucket   *blob.Bucket
	AlimTalk bool // the stack can send AlimTalk
}

// Candidate is someone who is not an applicant yet.
type Candidate struct {
	applicant.Details
	Photo  string `json:"photo,omitempty"` // upload ids
	Resume string `json:"resume,omitempty"`

	Shown []posting.Question `json:"-"` // the questions as a form showed them; nil skips the check
}

// Application is what a person sends for themselves.
type Application struct {
	PostingID string `json:"posting_id"`
	Candidate
	Consent        bool   `json:"consent"`
	ConsentVersion int    `json:"consent_version,omitempty"` // the text that was shown; 0 is the current one
	Key            string `json:"-"`
}

// Registration is applicants whom staff enter.
type Registration struct {
	PostingID  string      `json:"posting_id"`
	Candidates []Candidate `json:"applicants"`
	Notify     bool        `json:"notify,omitempty"`
	Key        string      `json:"-"`
}

// Apply registers one person, and returns the applicant's id.
func (in *Intake) Apply(ctx context.Context, a Application) (string, error) {
	ids, err := in.register(ctx, request{
		Registration: Registration{a.PostingID, []Candidate{a.Candidate}, true, a.Key},
		body:         a, event: effect.ApplicantApplied, application: &a,
	})
	if err != nil {
		return "", err
	}
	return ids[0], nil
}

// Register registers applicants for a company, and returns their ids in order. With an
// error it returns those that are known to have committed; the same request with the
// same key finishes the rest.
func (in *Intake) Register(ctx context.Context, companyID string, r Registration) ([]string, error) {
	switch {
	case r.PostingID != "" && posting.CompanyOf(r.PostingID) != companyID:
		return nil, posting.ErrNotFound
	case len(r.Candidates) == 0:
		return nil, refusal.At("applicants", "too_few", "Give at least one.")
	case len(r.Candidates) > MaxBatch:
		return nil, refusal.At("applicants", "too_many", "Give at most %s.", MaxBatch)
	case len(r.Candidates) > 1 && r.Key == "":
		return nil, refusal.At(KeyHeader, "required", "This is required for more than one applicant.")
	}
	return in.register(ctx, request{Registration: r, body: r, event: effect.ApplicantRegistered})
}

type request struct {
	Registration
	body        any // what the key is tied to
	event       string
	application *Application // nil if staff sent it
	arrived     map[string]bool
}

func (r request) once() Once { return Once{posting.CompanyOf(r.PostingID), r.event, r.Key, r.body} }

func (in *Intake) register(ctx context.Context, r request) ([]string, error) {
	if r.PostingID == "" {
		return nil, refusal.At("posting_id", "required", "This is required.")
	}
	r.arrived = map[string]bool{}
	var committed []string
	for len(committed) < len(r.Candidates) {
		var staged []string
		err := in.DB.Update(ctx, func(tx *store.Tx) (err error) {
			staged, err = in.stageNext(ctx, tx, r, &committed)
			return err
		})
		if refusal.Is(err, refusal.KindInvalid) {
			// One read can see half of a twin request's commit: its upload taken, but no record.
			if record, readErr := r.once().Record(ctx, in.DB); readErr != nil {
				err = readErr
			} else if record.Committed > len(committed) {
				committed = record.IDs[:record.Committed]
				continue
			}
		}
		if err != nil {
			return committed, err
		}
		for _, id := range staged[len(committed):] {
			telemetry.Applicants.Emit(telemetry.With(ctx, "applicant_id", id), 1)
		}
		committed = staged
	}
	return committed, nil
}

// stageNext stages the next chunk, and returns the ids that will then exist. It sets
// committed to those that an earlier try of the request left.
func (in *Intake) stageNext(ctx context.Context, tx *store.Tx, r request, committed *[]string) ([]string, error) {
	companyID := posting.CompanyOf(r.PostingID)
	once := r.once()
	p, c, err := store.PostingAndCompany(ctx, tx, r.PostingID, append(uploadKeys(companyID, r.Candidates), once.Keys()...)...)
	if err != nil {
		return nil, err
	}
	// The record comes first: what was accepted once is never refused later.
	record, err := once.Record(ctx, tx)
	if err != nil {
		return nil, err
	}
	*committed = record.IDs[:record.Committed]
	switch {
	case record.Committed == len(r.Candidates):
		return record.IDs, nil
	case p.Gone():
		return nil, posting.ErrNotFound
	case record.Committed == 0 && !p.Accepts(tx.Now()):
		return nil, posting.ErrClosed
	case slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return c.Shown != nil && !p.Asks(c.Shown, c.Answers) }):
		return nil, posting.ErrQuestionsChanged
	}

	event := effect.NewEvent(r.event, companyID, p.ID, tx.Now())
	cause := effect.Cause{Event: event, Company: c, Posting: p, Notify: r.Notify, AlimTalk: in.AlimTalk, Bulk: len(r.Candidates) > 1}
	for len(record.IDs) < len(r.Candidates) {
		record.IDs = append(record.IDs, ident.New(record.At))
	}
	changes, err := in.check(ctx, tx, cause, r, record)
	if err != nil {
		return nil, err
	}
	n, err := Stage(ctx, tx, cause, changes...)
	if err != nil {
		return nil, err
	}
	if record.Committed += n; cause.Bulk && record.Committed == len(r.Candidates) {
		Summarize(tx, event, p, record.Committed)
	}
	once.Save(tx, record)
	return record.IDs[:record.Committed], nil
}

// check returns the candidates that are left as applicants, or a refusal that lists
// everything wrong with any of them.
func (in *Intake) check(ctx context.Context, tx *store.Tx, cause effect.Cause, r request, record *store.KeyedRequest) ([]effect.Change, error) {
	var problems refusal.Fields
	var changes []effect.Change
	taken := map[string]bool{}
	for i := record.Committed; i < len(r.Candidates); i++ {
		candidate := r.Candidates[i]
		var own refusal.Fields
		details, err := candidate.Normal(cause.Posting, cause.Company.Region)
		own.Check("", err)
		a := applicant.New(cause.PostingID, details, applicant.Registered, record.At)
		a.ID = record.IDs[i]
		if err := in.attach(ctx, tx, a, candidate, r.arrived, taken, &own); err != nil {
			return nil, err
		}
		if r.application == nil {
			problems.Check(fmt.Sprintf("applicants[%d]", i), own.Err())
		} else {
			problems = r.application.complete(a, cause, own)
		}
		changes = append(changes, effect.Change{After: a})
	}
	return changes, problems.Err()
}

// complete adds what only someone who applies for themselves must give.
func (app *Application) complete(a *applicant.Applicant, cause effect.Cause, found refusal.Fields) (problems refusal.Fields) {
	_, emailErr := normal.RequiredEmail(app.Email)
	for _, problem := range found {
		if problem.Location != "email" {
			problems = append(problems, problem)
		}
	}
	problems.Check("email", emailErr)
	if !app.Consent {
		problems.Add("consent", "consent_required", "Consent is required to apply.")
	}
	if app.ConsentVersion < 0 || app.ConsentVersion > cause.Company.ConsentVersion {
		problems.Add("consent_version", "out_of_range", "Enter a number from %s to %s.", 1, cause.Company.ConsentVersion)
	}
	a.Source = applicant.Applied
	a.Consent = &applicant.Consent{Version: cmp.Or(app.ConsentVersion, cause.Company.ConsentVersion), At: a.AppliedAt}
	return problems
}
