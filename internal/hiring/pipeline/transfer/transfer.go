// Package transfer copies applicants to another posting, and usually ends their first application. A copy is an
// application of its own, with its own files. The applicant does not know of it until staff get in touch about it.
package transfer

import (
	"context"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/duplicates"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/application/store"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// maxDescent is how often a copy can be copied again.
const maxDescent = 10

// Terms is what a transfer asks for.
type Terms struct {
	ToPosting string `json:"to_posting" required:"false" doc:"Required, unless preview is given."`
	Stage     string `json:"stage,omitempty" doc:"There. By default its first. It cannot be a final one."`
	Keep      bool   `json:"keep,omitempty" doc:"Leave the first application open. Otherwise it ends, without mail, with the reason transferred."`
}

type Transfer struct {
	bulk.Work
	Terms
	Dropped map[string]int `json:"dropped,omitempty"` // by question: how many answers have found no place so far

	there map[string]bool // the match keys of those in the other posting; set only while starting
	from  *posting.Posting
	now   time.Time
}

const (
	alreadyThere bulk.Why = "!already_there"
	unready      bulk.Why = "!file_processing"
	targetGone   bulk.Why = "!target_changed"
	copiedOften  bulk.Why = "!copied_too_often"
	booked       bulk.Why = "!booked"
	hired        bulk.Why = "!hired"
)

var Transfers = bulk.Chain[Transfer, *Transfer]{
	Action: bulk.Action[Transfer, *Transfer]{
		Needs: access.Move, LoggedAction: access.Edited, Type: &table.Type[Transfer]{Name: "transfer"},
		Requested: &outbox.Topic[outbox.None]{Name: "transfer.requested"},
		NotFound:  usererr.NotFound("transfer_not_found", "There is no such transfer."),
	},
	Part: outbox.Kind[outbox.None]{Spec: outbox.Spec{
		Name: "transfer", Queue: hiring.RecordsQueue, Essential: true, Label: phrase.New("Transfer applicants"),
	}},
	Happens:    application.WasEdited,
	ChangeWith: take,
}

// take writes one applicant's copy, and returns what the first application becomes.
func take(
	ctx context.Context, env *hiring.Env, tx *table.Tx, t *Transfer, commit *store.Commit, a *application.Applicant,
) (*application.Applicant, bulk.Why, error) {
	from, now := commit.Posting, tx.Now()
	adding, err := store.Prepare(ctx, tx, application.WasRegistered, application.WasRegistered.Event(commit.Company.ID, t.ToPosting, now))
	if err != nil {
		return nil, "", err
	}
	if why, err := t.refuses(ctx, env.DB, tx, a, from, adding.Posting); why != "" || err != nil {
		return nil, why, err
	}
	next, step := a.Next(), history.Step{Type: history.Transferred, To: []string{"copied"}}
	if !t.Keep && from.OutcomeOf(a.Stage) == posting.InProcess {
		reason, _ := commit.Company.Reason(company.Transferred)
		commit.Topic, step.To = application.WasMoved, []string{"moved"}
		next = next.Move(from, application.Move{To: from.NotHiredStage(), Event: commit.Event.ID, At: now, Reason: reason})
	}
	next.Copied = true
	commit.Also = func(tx *table.Tx, c application.Change) {
		history.Record(tx, commit.By, application.Change{Before: c.After, After: c.After}, step)
	}
	made, dropped := copyOf(next, from, adding.Posting, t.Stage, now)
	made.Transfer.Extra = commit.Topic != application.WasMoved || a.ExtraCopy()
	for _, origin := range made.Transfer.From {
		application.CopyItem(commit.Company.ID, origin, made.ID).Put(tx, &application.Copy{ID: made.ID, PostingID: made.PostingID})
	}
	for _, id := range dropped {
		if t.Dropped == nil {
			t.Dropped = map[string]int{}
		}
		t.Dropped[id]++
	}
	adding.Bulk, adding.By = true, commit.By
	_, err = adding.Write(ctx, env, tx, application.Change{After: made})
	return next, "", err
}

// refuses checks an applicant, and the other posting, as they are now.
func (t *Transfer) refuses(
	ctx context.Context, db *table.DB, tx *table.Tx, a *application.Applicant, from, to *posting.Posting,
) (bulk.Why, error) {
	t.from, t.now = from, tx.Now()
	if to.Gone() || t.check(from, to, t.now) != nil {
		return targetGone, nil
	} else if why := t.Refuses(search.Summarize(a, from)); why != "" {
		return why, nil
	}
	for slot, file := range a.Files {
		if file.Status == application.Processing && !slot.OfMail() {
			return unready, nil
		}
	}
	same, err := duplicates.Of(ctx, tx, &application.Applicant{PostingID: to.ID, Details: a.Details})
	if err != nil || len(same) > 0 {
		return alreadyThere, err
	}
	// Duplicate groups follow a moment later, and miss someone without an email or a phone.
	copies, err := application.Copies(hiring.CompanyOf(to.ID), a.ID).Collect(ctx, db)
	for _, c := range copies {
		if other, err := application.Item(hiring.CompanyOf(to.ID), c.ID).Get(ctx, tx); err != nil || c.PostingID == to.ID && !other.Gone() {
			return alreadyThere, err
		}
	}
	return "", err
}

// Refuses implements [bulk.Task].
func (t *Transfer) Refuses(s *search.Summary) bulk.Why {
	for key := range duplicates.KeysOf(t.ToPosting, s.Name, s.Email, s.Phone) {
		if t.there[key] {
			return alreadyThere
		}
	}
	switch {
	case !t.Keep && s.HasOpenOffer(t.now):
		return bulk.OpenOffer
	case !t.Keep && t.from.OutcomeOf(s.Stage) == posting.Hired:
		return hired
	case !t.Keep && t.now.Before(s.BookedFor):
		return booked
	case s.Transfer != nil && len(s.Transfer.From) >= maxDescent:
		return copiedOften
	}
	return bulk.Out(s.RetentionDates)
}

// Explain implements [bulk.Task].
func (*Transfer) Explain(why bulk.Why, _ *posting.Posting) (phrase.Phrase, bool) {
	reason, own := map[bulk.Why]phrase.Phrase{
		alreadyThere: phrase.Coded("already_there", "They have an application in that posting already."),
		unready:      phrase.Coded("file_processing", "One of their files is still being checked. Try again in a moment."),
		targetGone:   phrase.Coded("target_changed", "That posting, or its stage, no longer takes applicants."),
		copiedOften:  phrase.Coded("copied_too_often", "This application has been passed on too often."),
		booked:       phrase.Coded("booked", "They have an interview to come here. Cancel it first, or only copy them."),
		hired:        phrase.Coded("hired", "They are hired here, so they can only be copied."),
	}[why]
	return reason, own
}

// End implements [bulk.Task].
func (t *Transfer) End(tx *table.Tx, _ *hiring.Env) {
	if t.Taken > 0 {
		privacy.StartWatch(tx, t.ToPosting)
	}
}
