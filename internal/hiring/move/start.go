package move

import (
	"cmp"
	"context"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/outbox"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// Request asks for some applicants, or a whole stage, to be moved.
type Request struct {
	PostingID   string   `json:"posting_id" required:"false" doc:"Required, unless preview is given."`
	IDs         []string `json:"ids,omitempty" doc:"Give these, or from_stage."`
	FromStage   string   `json:"from_stage,omitempty"`
	ExpectStage string   `json:"expect_stage,omitempty" doc:"With ids: whoever is no longer in this stage is left alone, and listed as skipped."`
	ToStage     string   `json:"to_stage" required:"false" doc:"Required, unless preview is given."`
	Notify      bool     `json:"notify,omitempty" doc:"Mail each the stage's notice."`
	DryRun      bool     `json:"dry_run,omitempty" doc:"Move nobody, and show the number and the message."`
	Preview     string   `json:"preview,omitempty" doc:"A dry run's id. It moves exactly those whom that counted and who are still where they were, once, and needs no other field but notify."`

	Seen map[string]string `json:"-"` // an ExpectStage for each of the ids
}

func (r Request) check(p *posting.Posting) error {
	var problems refusal.Fields
	if _, known := p.Stage(r.ToStage); !known {
		problems.Add("to_stage", "unknown_stage", "The posting has no such stage.")
	}
	switch _, known := p.Stage(r.FromStage); {
	case (len(r.IDs) == 0) == (r.FromStage == ""):
		problems.Add("ids", "ids_or_stage", "Choose either some applicants or a whole stage.")
	case len(r.IDs) > MaxSize:
		problems.Add("ids", "too_many", "Give at most %s.", MaxSize)
	case r.FromStage != "" && !known:
		problems.Add("from_stage", "unknown_stage", "The posting has no such stage.")
	}
	switch _, known := p.Stage(r.ExpectStage); {
	case r.ExpectStage != "" && r.FromStage != "" && r.ExpectStage != r.FromStage:
		problems.Add("expect_stage", "ids_or_stage", "Choose either some applicants or a whole stage.")
	case r.ExpectStage != "" && !known:
		problems.Add("expect_stage", "unknown_stage", "The posting has no such stage.")
	}
	return problems.Err()
}

// Start fixes who is moved, and returns the move's id. The rest is an effect. key is the
// Idempotency-Key, or empty.
func Start(ctx context.Context, actor access.Actor, r Request, key string) (string, error) {
	d, err := actor.May(access.Move, r.PostingID)
	if err != nil {
		return "", err
	}
	request, prepare := d.Once(Requested.Name, key, r), r.fresh
	if r.Preview != "" {
		request, prepare = d.Once("move.confirmed", r.Preview, nil), r.previewed
	}
	if r.DryRun {
		request.Key = "" // so that the real move may follow with the same key
	}
	return request.Create(ctx, d.DB, func(tx *table.Tx) (string, error) {
		m, selection, err := prepare(ctx, d, tx)
		if err != nil {
			return "", err
		}
		event := Requested.Event(d.CompanyID, m.PostingID, tx.Now())
		m.ID, m.State, m.Total, m.Notify, m.DryRun = event.ID, job.Running, len(selection.IDs), r.Notify, r.DryRun
		if err := m.checkWords(ctx, d, tx); err != nil {
			return "", err
		}
		if m.DryRun || m.Total == 0 {
			m.Finish(tx.Now())
		} else if Requested.Raise(tx, d.Follows, event, outbox.None{}); m.Notify {
			latestItem(m.PostingID).Overwrite(tx, &Latest{ID: m.ID, At: tx.Now()})
		}
		selection.ExpiresAt = m.Expiry()
		moveItem(d.CompanyID, m.ID).Put(tx, m)
		selectionItem(d.CompanyID, m.ID).Put(tx, selection)
		return m.ID, nil
	})
}

// fresh finds whom the request takes.
func (r Request) fresh(ctx context.Context, d access.Desk, tx *table.Tx) (*Move, *Selection, error) {
	p, err := posting.Read(ctx, d, tx, r.PostingID)
	if err != nil {
		return nil, nil, err
	}
	if err := r.check(p); err != nil {
		return nil, nil, err
	}
	selection, err := selected(ctx, d, r)
	return &Move{Progress: job.Progress{PostingID: p.ID}, FromStage: r.FromStage, ToStage: r.ToStage}, selection, err
}

// previewed takes those whom a dry run counted, so that nobody gets a notice unseen.
func (r Request) previewed(ctx context.Context, d access.Desk, tx *table.Tx) (*Move, *Selection, error) {
	shown, err := read(ctx, d, tx, r.Preview)
	switch {
	case err != nil:
		return nil, nil, err
	case !shown.DryRun:
		return nil, nil, errNotFound
	case len(r.IDs) > 0 || r.FromStage != "" || r.ExpectStage != "" || cmp.Or(r.ToStage, shown.ToStage) != shown.ToStage || cmp.Or(r.PostingID, shown.PostingID) != shown.PostingID:
		return nil, nil, refusal.At("preview", "differs_from_preview", "A preview already says who is moved, and where.")
	}
	selection, err := table.Or(selectionItem(d.CompanyID, shown.ID).Get(ctx, tx))
	return &Move{
		Progress: job.Progress{PostingID: shown.PostingID}, FromStage: shown.FromStage, ToStage: shown.ToStage,
		ShownStage: shown.ShownStage, ShownNotice: shown.ShownNotice,
	}, &selection, err
}
