package desk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"jiwon/internal/bulk"
	"jiwon/internal/effect"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/store"
)

// MoveRequest asks for some applicants, or a whole stage, to be moved.
type MoveRequest struct {
	PostingID   string   `json:"posting_id"`
	IDs         []string `json:"ids,omitempty" doc:"Give these, or from_stage."`
	FromStage   string   `json:"from_stage,omitempty"`
	ExpectStage string   `json:"expect_stage,omitempty" doc:"With ids: whoever is no longer in this stage is left alone, and listed as skipped."`
	ToStage     string   `json:"to_stage"`
	Notify      bool     `json:"notify,omitempty" doc:"Mail each the stage's notice."`
	DryRun      bool     `json:"dry_run,omitempty" doc:"Move nobody, and show the number and the message."`

	Seen map[string]string `json:"-"` // an ExpectStage for each of the ids
}

// StartMove fixes who is moved, and returns the move's id. The rest is an effect. key is
// the Idempotency-Key, or empty.
func (s Staff) StartMove(ctx context.Context, r MoveRequest, key string) (string, error) {
	once := s.once(effect.ApplicantMoved, key, r)
	if r.DryRun {
		once.Key = "" // so that the real move may follow with the same key
	}
	return once.Create(ctx, s.DB, func(tx *store.Tx) (string, error) {
		event := s.event(tx, once.Scope, r.PostingID)
		return event.ID, s.stageMove(ctx, tx, event, r)
	})
}

func (s Staff) stageMove(ctx context.Context, tx *store.Tx, event effect.Event, r MoveRequest) error {
	p, err := s.posting(ctx, tx, r.PostingID)
	if err != nil {
		return err
	}
	if err := r.check(p); err != nil {
		return err
	}
	selection, err := s.selected(ctx, r)
	if err != nil {
		return err
	}
	m := &bulk.Move{
		Progress:  bulk.Progress{ID: event.ID, PostingID: p.ID, State: bulk.Running, Total: len(selection.IDs)},
		FromStage: r.FromStage, ToStage: r.ToStage, Notify: r.Notify, DryRun: r.DryRun,
	}
	if r.DryRun || m.Total == 0 {
		m.Finish(tx.Now())
	} else {
		store.Save(tx, effect.New(effect.Move, event, nil))
		if r.Notify {
			store.LatestMove(p.ID).Overwrite(tx, &bulk.LatestMove{ID: m.ID, At: tx.Now()})
		}
	}
	store.Move(s.CompanyID, m.ID).Put(tx, m)
	selection.ExpiresAt = m.Expiry()
	store.Selection(s.CompanyID, m.ID).Put(tx, selection)
	return nil
}

func (r MoveRequest) check(p *posting.Posting) error {
	var problems refusal.Fields
	if _, known := p.Stage(r.ToStage); !known {
		problems.Add("to_stage", "unknown_stage", "The posting has no such stage.")
	}
	switch _, known := p.Stage(r.FromStage); {
	case (len(r.IDs) == 0) == (r.FromStage == ""):
		problems.Add("ids", "ids_or_stage", "Choose either some applicants or a whole stage.")
	case len(r.IDs) > bulk.MaxMove:
		problems.Add("ids", "too_many", "Give at most %s.", bulk.MaxMove)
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

// selected returns who would move and who would be left, each once.
func (s Staff) selected(ctx context.Context, r MoveRequest) (*bulk.Selection, error) {
	find := s.chosen
	if r.FromStage != "" {
		find = s.wholeStage
	}
	stages, err := find(ctx, r)
	if err != nil {
		return nil, err
	}
	selection, taken := &bulk.Selection{Left: map[string][]string{}}, map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(stages)) {
		if stage := stages[id]; stage != "" && stage != r.ToStage && stage == cmp.Or(r.expected(id), stage) {
			taken[stage] = append(taken[stage], id)
		} else {
			selection.Left[stage] = append(selection.Left[stage], id)
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(taken)) {
		selection.IDs = append(selection.IDs, taken[stage]...)
		// A program that names no stage means them wherever they are. A preview shows where.
		if r.DryRun || r.ExpectStage != "" || r.Seen != nil {
			selection.Seen = append(selection.Seen, bulk.Run{Stage: stage, Count: len(taken[stage])})
		}
	}
	return selection, nil
}

func (r MoveRequest) expected(id string) string { return cmp.Or(r.Seen[id], r.ExpectStage) }

// wholeStage returns the stage of everyone in the request's, by id.
func (s Staff) wholeStage(ctx context.Context, r MoveRequest) (map[string]string, error) {
	stages := map[string]string{}
	for summary, err := range store.Summaries(r.PostingID).All(ctx, s.DB) {
		if err != nil {
			return nil, err
		}
		if summary.Stage == r.FromStage {
			stages[summary.ID] = summary.Stage
		}
		if len(stages) > bulk.MaxMove {
			return nil, refusal.At("from_stage", "too_many", "One move takes at most %s applicants.", bulk.MaxMove)
		}
	}
	return stages, nil
}

// chosen returns the stage of each of the request's ids. Someone who was seen and is now missing
// has been deleted, and has the stage "".
func (s Staff) chosen(ctx context.Context, r MoveRequest) (map[string]string, error) {
	summaries, err := store.GetAll(ctx, s.DB, store.Each(r.PostingID, r.IDs, store.Summary))
	if err != nil {
		return nil, err
	}
	stages := map[string]string{}
	var problems refusal.Fields
	for i, id := range r.IDs {
		switch {
		case summaries[i] != nil:
			stages[id] = summaries[i].Stage
		case r.expected(id) != "" && ident.Sortable(id):
			stages[id] = ""
		default:
			problems.Add(fmt.Sprintf("ids[%d]", i), "applicant_not_found", "There is no such applicant.")
		}
	}
	return stages, problems.Err()
}
