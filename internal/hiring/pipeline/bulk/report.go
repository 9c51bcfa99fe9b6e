package bulk

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

// Report is some work as it stands.
type Report struct {
	*Work
	Posting *posting.Posting // nil once it is erased
	IDs     []string         // the selected applicants
	Seen    []Run            // the stages that they were in
	Skipped []Remark

	// Confirmed is the id of the work that a preview has become, if it has.
	Confirmed string
}

// Confirmable reports whether it is a preview that takes someone, and has not been confirmed.
func (r *Report) Confirmable() bool { return r.DryRun && r.Total > 0 && r.Confirmed == "" }

// Stages counts the selected applicants by the stage in which they were seen.
func (r *Report) Stages() map[string]int {
	counts := map[string]int{}
	for _, run := range r.Seen {
		counts[run.Stage] += run.Count
	}
	return counts
}

// Remark says why an applicant was skipped or not reached.
type Remark struct {
	ApplicantID string
	Reason      phrase.Phrase
}

// Get returns the record of some work, and whom it left alone.
func (a Action[T, P]) Get(ctx context.Context, actor access.Actor, id string) (P, *Report, error) {
	auth, err := actor.May(a.Needs, "")
	if err != nil {
		return nil, nil, err
	}
	return a.Report(ctx, auth, id)
}

// Report is [Action.Get] for another command.
func (a Action[T, P]) Report(ctx context.Context, auth access.Authorized, id string) (P, *Report, error) {
	task, err := a.Read(ctx, auth, auth.DB, id)
	if err != nil {
		return nil, nil, err
	}
	selection, err := table.Or(Item(auth.CompanyID, id).Get(ctx, auth.DB))
	if err != nil {
		return nil, nil, err
	}
	r := &Report{Work: task.work(), IDs: selection.IDs, Seen: selection.Seen}
	if r.Posting, err = posting.Item(r.PostingID).Get(ctx, auth.DB); err != nil {
		return nil, nil, err
	}
	r.Skipped = remarks(task, cmp.Or(r.Posting, &posting.Posting{}), selection)
	if r.DryRun {
		record, err := a.confirmation(auth, id, nil).Record(ctx, auth.DB)
		if record == nil {
			return nil, nil, err
		}
		r.Confirmed = cmp.Or(record.IDs...)
	}
	return task, r, nil
}

func commonReason(why Why) (phrase.Phrase, bool) {
	reason, has := map[Why]phrase.Phrase{
		Withdrawn: phrase.Coded("withdrawn", "They have withdrawn."),
		OpenOffer: usererr.As(application.ErrOpenOffer).Reason,
		PoolOnly:  phrase.Coded("pool_only", "They stay only for the talent pool."),
		Arrived:   phrase.Coded("arrived_meanwhile", "They applied after you opened the list."),
		Damaged:   phrase.Coded("damaged", "Their record is damaged, so they were left out. Tell whoever runs Jiwon."),
	}[why]
	return reason, has
}

// remarks lists the skipped applicants. Those moved by someone else come first, since the requester may not know of it.
func remarks(task Task, p *posting.Posting, selection Selection) []Remark {
	left := map[Why][]string{}
	maps.Copy(left, selection.Left)
	for why, places := range task.work().Skipped {
		for _, place := range places {
			if place < len(selection.IDs) { // the selection expires at the same moment as the work
				left[why] = append(left[why], selection.IDs[place])
			}
		}
	}
	var moved, deleted, others []Remark
	for _, why := range slices.Sorted(maps.Keys(left)) {
		stage, _ := p.Stage(string(why))
		list, reason := &moved, phrase.Coded("moved_meanwhile", "Someone moved them to %s meanwhile.", stage.Name)
		if common, has := commonReason(why); has {
			list, reason = &others, common
		} else if own, has := task.Explain(why, p); has {
			list, reason = &others, own
		} else if why == Deleted {
			list, reason = &deleted, phrase.Coded("deleted", "They were deleted meanwhile.")
		}
		for _, id := range left[why] {
			*list = append(*list, Remark{id, reason})
		}
	}
	return slices.Concat(moved, deleted, others)
}

// NamesOfDamaged returns, by id, the names in the posting's list of the applicants whose own record is unreadable.
func NamesOfDamaged(ctx context.Context, actor access.Actor, postingID string, remarks []Remark) (map[string]string, error) {
	var items []table.Item[search.Summary]
	for _, remark := range remarks {
		if remark.Reason.Code == "damaged" {
			items = append(items, search.SummaryItem(postingID, remark.ApplicantID))
		}
	}
	if len(items) == 0 {
		return nil, nil
	}
	auth, err := actor.May(access.Export, postingID) // without this right, the actor could be a blind reviewer
	if err != nil {
		return nil, err
	}
	if err := posting.Admits(ctx, auth, auth.DB, postingID); err != nil {
		return nil, err
	}
	summaries, err := table.GetReadable(ctx, auth.DB, items)
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, s := range summaries {
		if s != nil {
			names[s.ID] = s.Name
		}
	}
	return names, auth.LogReading(ctx, access.Listed, postingID, "")
}
