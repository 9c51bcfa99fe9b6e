package bulk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Request says who is meant: some ids, all who match a filter, or those of a preview.
type Request struct {
	PostingID   string         `json:"posting_id" required:"false" doc:"Required, unless preview is given."`
	IDs         []string       `json:"ids,omitempty" doc:"Give these, or filter."`
	Filter      *search.Filter `json:"filter,omitempty"`
	ExpectStage string         `json:"expect_stage,omitempty" doc:"Whoever is no longer in this stage is left alone, and listed as skipped."`
	DryRun      bool           `json:"dry_run,omitempty" doc:"Change nobody, and show the number."`
	Preview     string         `json:"preview,omitempty" doc:"A dry run's id. It takes exactly those whom that counted and who are still where they were, once, and needs no other field."`
	Narrowing

	Seen map[string]string `json:"-"` // an ExpectStage for each of the ids
}

// Narrowing limits a filter to the list that the sender saw.
type Narrowing struct {
	Except []string  `json:"except,omitempty" doc:"With a filter: ids to leave out."`
	AsOf   time.Time `json:"as_of,omitzero" doc:"When you read the list. Whoever has applied or changed stage since is left alone, and listed as skipped."`
}

// unseen returns a reason if the applicant arrived or moved after the sender read the list.
func (n Narrowing) unseen(s *search.Summary) Why {
	switch {
	case n.AsOf.IsZero():
	case s.AppliedAt.After(n.AsOf), s.ImportedAt.After(n.AsOf):
		return Arrived
	case s.MovedAt.After(n.AsOf):
		return Why(s.Stage)
	}
	return ""
}

// Finder returns everyone who matches a filter. It is list.Everyone, handed in so that the functions
// that only run a selection's effects link no text index.
type Finder func(context.Context, access.Actor, search.Filter) (search.Matches, error)

// ErrTooMany refuses a filter that lets more through than a selection holds.
var ErrTooMany = usererr.At("filter", "too_many", "At most %s applicants can be taken at once. Narrow the filter.", MaxSize)

// NamesSomeone reports whether the request says who is meant, other than by a preview.
func (r Request) NamesSomeone() bool { return r.IDs != nil || r.Filter != nil || r.ExpectStage != "" }

func (r Request) check(p *posting.Posting, problems *usererr.Fields) {
	switch {
	case (len(r.IDs) == 0) == (r.Filter == nil), r.IDs != nil && r.Filter != nil:
		problems.Add("ids", "ids_or_stage", "Choose either some applicants or a filter.")
	case len(r.IDs) > MaxSize:
		problems.Add("ids", "too_many", "Give at most %s.", MaxSize)
	case len(r.Except) > 0 && r.Filter == nil:
		problems.Add("except", "ids_or_stage", "Choose either some applicants or a filter.")
	case len(r.Except) > MaxSize:
		problems.Add("except", "too_many", "Give at most %s.", MaxSize)
	case r.Filter != nil && cmp.Or(r.Filter.PostingID, p.ID) != p.ID:
		problems.Add("filter.posting_id", "other_posting", "A selection is of one posting.")
	}
	if _, known := p.Stage(r.ExpectStage); r.ExpectStage != "" && !known {
		problems.Add("expect_stage", "unknown_stage", "The posting has no such stage.")
	}
}

func (r Request) expected(id string) string { return cmp.Or(r.Seen[id], r.ExpectStage) }

// divide splits the applicants into the selected and the skipped. A deleted applicant has an empty stage.
func (r Request) divide(found map[string]*search.Summary, task Task) *Selection {
	selection, taken := &Selection{Left: map[Why][]string{}}, map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(found)) {
		if stage := found[id].Stage; stage == "" || task.Leaves(stage) || stage != cmp.Or(r.expected(id), stage) {
			selection.Left[Why(stage)] = append(selection.Left[Why(stage)], id)
		} else if why := cmp.Or(r.unseen(found[id]), task.Refuses(found[id])); why != "" {
			selection.Left[why] = append(selection.Left[why], id)
		} else {
			taken[stage] = append(taken[stage], id)
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(taken)) {
		selection.IDs = append(selection.IDs, taken[stage]...)
		// A program that gives only ids means them wherever they are.
		if r.DryRun || r.Filter != nil || r.ExpectStage != "" || r.Seen != nil {
			selection.Seen = append(selection.Seen, Run{Stage: stage, Count: len(taken[stage])})
		}
	}
	return selection
}

// matching returns the applicants who match the request's filter, and records Unindexed, Tie and Swapped on the work.
func (r Request) matching(ctx context.Context, actor access.Actor, find Finder, w *Work) (map[string]*search.Summary, error) {
	filter := *r.Filter
	filter.PostingID = r.PostingID
	matches, err := find(ctx, actor, filter)
	if usererr.Is(err, usererr.KindInvalid) {
		var problems usererr.Fields
		problems.Check("filter", err)
		err = problems.Err()
	} else if len(matches.Summaries) > MaxSize {
		err = ErrTooMany
	}
	found := map[string]*search.Summary{}
	for _, s := range matches.Summaries {
		found[s.ID] = s
	}
	for _, id := range r.Except {
		delete(found, id)
	}
	w.Unindexed, w.Tie, w.Swapped = matches.Unindexed, matches.Tie, len(matches.Swap.In)
	return found, err
}

// named returns the summary of each of the request's ids. Someone who was seen and is now missing
// has been deleted, and has the stage "".
func (r Request) named(ctx context.Context, db *table.DB) (map[string]*search.Summary, error) {
	items := table.Each(r.PostingID, r.IDs, search.SummaryItem)
	summaries, err := table.GetAll(ctx, db, items)
	damaged := errors.Is(err, table.ErrUnreadable)
	if damaged {
		summaries, err = table.GetReadable(ctx, db, items)
	}
	if err != nil {
		return nil, err
	}
	found := map[string]*search.Summary{}
	var problems usererr.Fields
	for i, id := range r.IDs {
		summary := summaries[i]
		if summary == nil && damaged {
			if summary, err = search.Derive(ctx, db, items[i].Key); err != nil {
				return nil, err
			}
		}
		switch {
		case summary != nil:
			found[id] = summary
		case r.expected(id) != "" && ident.Sortable(id):
			found[id] = &search.Summary{}
		default:
			problems.Add(fmt.Sprintf("ids[%d]", i), "applicant_not_found", "There is no such applicant.")
		}
	}
	return found, problems.Err()
}
