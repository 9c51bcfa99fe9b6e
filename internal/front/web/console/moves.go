package console

import (
	"slices"
	"time"

	"jiwon/internal/desk"
	"jiwon/internal/front/web"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// noticesWatched is how long after a move its page keeps counting notices. One that is skipped
// never arrives in the count.
const noticesWatched = 15 * time.Minute

// remarksShown is how many of the skipped, and of the unreachable, a page names.
const remarksShown = 200

func previewMove(v visit, o opening) error {
	request := desk.MoveRequest{PostingID: o.ID, IDs: v.Form["id"], FromStage: v.Form.Get("from_stage"), ToStage: v.Form.Get("to_stage"), Seen: v.seenStages()}
	if len(request.IDs) == 0 && request.FromStage == "" {
		return v.retry(refusal.Invalid("nobody_selected", "Select at least one applicant."), listApplicants)
	}
	if request.ToStage == "" {
		return v.retry(refusal.Invalid("stage_required", "Choose the stage to move them to."), listApplicants)
	}
	return v.preview(request, listApplicants)
}

// preview leads to a dry run, whose page shows the number and the notice.
func (v visit) preview(request desk.MoveRequest, form func(visit) error) error {
	request.DryRun, request.Notify = true, true
	id, err := v.staff.StartMove(v.ctx, request, "")
	return v.finish(err, form, "/moves/"+id+v.filteredFrom(v.Path("applicant")), "")
}

// filteredFrom is the filter, with the applicant whose page the move began on, if any.
func (v visit) filteredFrom(applicantID string) string {
	filter := v.filter()
	if applicantID != "" {
		filter.Set("from", applicantID)
	}
	return web.QueryString(filter)
}

func showMove(v visit) error {
	m, err := v.staff.Move(v.ctx, v.Path("move"))
	if err != nil {
		return err
	}
	o, err := v.posting(m.PostingID)
	if err != nil {
		return err
	}
	unreachable, skipped := m.Unreachable[:min(len(m.Unreachable), remarksShown)], m.Skipped[:min(len(m.Skipped), remarksShown)]
	var ids []string
	for _, u := range slices.Concat(unreachable, skipped) {
		ids = append(ids, u.ApplicantID)
	}
	names, err := v.staff.Labels(v.ctx, ids)
	if err != nil {
		return err
	}
	to, _ := o.Stage(m.ToStage)
	page := "move"
	if m.DryRun {
		page = "move-preview"
	}
	return v.show(page, phrase.New("Move applicants"), data{
		"Move": m, "Posting": o, "Unreachable": unreachable, "Skipped": skipped, "Names": names, "Filter": v.filtered(), "Reachable": m.Total - len(m.Unreachable),
		"From": stageName(o.Posting.Posting, m.FromStage), "To": to.Name, "Wording": to.TemplateName(),
		"Sending": m.Notify && m.Notified+len(m.Unreachable) < m.Moved && v.staff.DB.Now().Sub(m.EndedAt) < noticesWatched,
	})
}

func confirmMove(v visit) error {
	id, err := v.staff.ConfirmMove(v.ctx, v.Path("move"), v.Checked("notify"))
	return v.finish(err, showMove, "/moves/"+id+v.filteredFrom(v.Query("from")), "")
}
