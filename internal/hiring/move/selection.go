package move

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/platform/table"
)

// selected returns who would move and who would be left, each once.
func selected(ctx context.Context, d access.Desk, r Request) (*Selection, error) {
	find := chosen
	if r.FromStage != "" {
		find = wholeStage
	}
	stages, err := find(ctx, d, r)
	if err != nil {
		return nil, err
	}
	selection, taken := &Selection{Left: map[string][]string{}}, map[string][]string{}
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
			selection.Seen = append(selection.Seen, Run{Stage: stage, Count: len(taken[stage])})
		}
	}
	return selection, nil
}

func (r Request) expected(id string) string { return cmp.Or(r.Seen[id], r.ExpectStage) }

// wholeStage returns the stage of everyone in the request's, by id.
func wholeStage(ctx context.Context, d access.Desk, r Request) (map[string]string, error) {
	stages := map[string]string{}
	for entry, err := range catalog.Summaries(r.PostingID).Entries(ctx, d.DB) {
		if err != nil {
			return nil, err
		}
		summary, err := table.Or(entry.Value, nil)
		if entry.Unreadable { // nobody may be left behind unseen, so the applicant itself is asked
			var a applicant.Applicant
			a, err = table.Or(applicant.Item(d.CompanyID, entry.Key.Sort).Get(ctx, d.DB))
			summary.Stage = a.Stage
		}
		if err != nil {
			return nil, err
		}
		if summary.Stage == r.FromStage {
			stages[entry.Key.Sort] = summary.Stage
		}
		if len(stages) > MaxSize {
			return nil, refusal.At("from_stage", "too_many", "One move takes at most %s applicants.", MaxSize)
		}
	}
	return stages, nil
}

// chosen returns the stage of each of the request's ids. Someone who was seen and is now missing
// has been deleted, and has the stage "".
func chosen(ctx context.Context, d access.Desk, r Request) (map[string]string, error) {
	summaries, err := table.GetAll(ctx, d.DB, table.Each(r.PostingID, r.IDs, catalog.SummaryItem))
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
