package console

import (
	"strconv"
	"strings"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

var errMovedSince = usererr.Conflict("stale",
	"Someone has moved one of them to another stage meanwhile. Check the stages, and confirm again.")

var errSomeHeld = usererr.Conflict("on_hold", "Someone on hold cannot be deleted, so nobody was. Go back and leave them out, or have an admin end the hold.")

type deletePage struct {
	Names  names
	Also   []other
	Filter string
}

type deleteForm struct {
	IDs       []string `form:"id"`
	Confirmed bool     `form:"confirmed"`
	Asked     bool     `form:"at_their_request"`
}

// deleteApplicants names who was selected, and deletes them once that is confirmed. Up to a
// page of applicants is deleted directly, not as a job, since they may be of several postings.
func deleteApplicants(v visit, form deleteForm) error {
	switch n := len(form.IDs); {
	case v.Checked("all"), n > pageSize && v.listing.PostingID != "":
		return previewDeletion(v)
	case n == 0:
		return v.retry(errNobodySelected, listApplicants)
	case n > pageSize:
		return usererr.Invalid("too_many", "Give at most %s.", pageSize)
	}
	labels, err := application.Labels(v.ctx, v.actor, form.IDs)
	switch {
	case err != nil:
		return err
	case len(labels) == 0:
		return usererr.NotFound("applicant_not_found", "There is no such applicant.")
	}
	confirm := func(v visit) error {
		also, err := v.alsoOf(form.IDs, form.IDs)
		if err != nil {
			return err
		}
		return v.show("delete", phrase.New("Delete applicants"), deletePage{labels, also, v.filtered()})
	}
	seen := v.seenStages()
	for id, label := range labels {
		if seen[id] != "" && seen[id] != label.Stage.ID {
			return v.retry(errMovedSince, confirm)
		} else if label.Held {
			return v.retry(errSomeHeld, confirm)
		}
	}
	if !form.Confirmed {
		return confirm(v)
	}
	for id := range labels {
		err := privacy.DeleteApplicant(v.ctx, v.actor, id, seen[id], privacy.Why{AtTheirRequest: form.Asked})
		if err != nil && !usererr.Is(err, usererr.KindNotFound) {
			return v.retry(err, confirm)
		}
		delete(labels, id)
	}
	return v.done("/applicants"+v.filteredWith("at", ""), removed)
}

func previewDeletion(v visit) error {
	who, err := v.selected(v.listing.PostingID)
	var id string
	if err == nil {
		id, err = privacy.StartDeletion(v.ctx, v.actor, list.Everyone, privacy.Request{Request: who}, "")
	}
	return v.finish(err, listApplicants, "/deletions/"+id+v.filtered(), "")
}

type deletionPage struct {
	workPage
	Also []other
}

func showDeletion(v visit) error {
	_, r, err := privacy.Deletions.Get(v.ctx, v.actor, v.Path("deletion"))
	if err != nil {
		return err
	}
	d, err := v.workPage(r)
	if err != nil {
		return err
	}
	also, err := v.alsoOf(d.Taken, r.IDs)
	if err != nil {
		return err
	}
	return v.show("deletion", phrase.New("Delete applicants"), deletionPage{d, also})
}

// confirmDeletion wants the number typed, so that no stray click erases a whole round.
func confirmDeletion(v visit) error {
	_, shown, err := privacy.Deletions.Get(v.ctx, v.actor, v.Path("deletion"))
	if err != nil {
		return err
	}
	if strings.ReplaceAll(strings.TrimSpace(v.Form.Get("count")), ",", "") != strconv.Itoa(shown.Total) {
		return v.retry(usererr.At("count", "wrong_count", "Type %s to delete them.", shown.Total), showDeletion)
	}
	request := privacy.Request{Request: bulk.Request{Preview: shown.ID}, Why: privacy.Why{AtTheirRequest: v.Checked("at_their_request")}}
	id, err := privacy.StartDeletion(v.ctx, v.actor, list.Everyone, request, "")
	return v.finish(err, showDeletion, "/deletions/"+id+v.filtered(), "")
}
