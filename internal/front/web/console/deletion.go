package console

import (
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// seenStages returns, by id, the stage in which the page showed each of those ticked.
func (v visit) seenStages() map[string]string {
	seen := map[string]string{}
	for _, id := range v.Form["id"] {
		seen[id] = v.Form.Get("seen." + id)
	}
	return seen
}

var errMovedSince = refusal.Conflict("stale", "Someone has moved one of them to another stage meanwhile. Check the stages, and confirm again.")

type deletePage struct {
	Names  names
	Filter string
}

type deleteForm struct {
	IDs       []string `form:"id"`
	Confirmed bool     `form:"confirmed"`
}

// deleteApplicants names who was selected, and deletes them once that is confirmed.
func deleteApplicants(v visit, form deleteForm) error {
	switch n := len(form.IDs); {
	case n == 0:
		return v.retry(refusal.Invalid("nobody_selected", "Select at least one applicant."), listApplicants)
	case n > pageSize:
		return refusal.Invalid("too_many", "Give at most %s.", pageSize)
	}
	labels, err := applicant.Labels(v.ctx, v.actor, form.IDs)
	switch {
	case err != nil:
		return err
	case len(labels) == 0:
		return refusal.NotFound("applicant_not_found", "There is no such applicant.")
	}
	confirm := func(v visit) error {
		return v.show("delete", phrase.New("Delete applicants"), deletePage{Names: labels, Filter: v.filtered()})
	}
	seen := v.seenStages()
	for id, label := range labels {
		if seen[id] != "" && seen[id] != label.Stage.ID {
			return v.retry(errMovedSince, confirm)
		}
	}
	if !form.Confirmed {
		return confirm(v)
	}
	for id := range labels {
		if err := privacy.DeleteApplicant(v.ctx, v.actor, id, seen[id]); err != nil && !refusal.Is(err, refusal.KindNotFound) {
			return v.retry(err, confirm)
		}
		delete(labels, id)
	}
	return v.done("/applicants"+v.filtered(), removed)
}
