package console

import (
	"errors"
	"maps"
	"slices"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/applicant"
	"jiwon/internal/hiring/move"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// noticesWatched is how long after a move its page keeps counting notices. One that is skipped
// never arrives in the count.
const noticesWatched = 15 * time.Minute

// remarksShown is how many of the skipped, and of the unreachable, a page names.
const remarksShown = 200

type moveForm struct {
	IDs       []string `form:"id"`
	FromStage string   `form:"from_stage"`
	ToStage   string   `form:"to_stage"`
	Notify    bool     `form:"notify"`
}

func previewMove(v visit, o opening) error {
	form, err := web.Bind[moveForm](v.Form)
	if err != nil {
		return err
	}
	request := move.Request{PostingID: o.ID, IDs: form.IDs, FromStage: form.FromStage, ToStage: form.ToStage, Seen: v.seenStages()}
	if len(request.IDs) == 0 && request.FromStage == "" {
		return v.retry(refusal.Invalid("nobody_selected", "Select at least one applicant."), listApplicants)
	}
	if request.ToStage == "" {
		return v.retry(refusal.Invalid("stage_required", "Choose the stage to move them to."), listApplicants)
	}
	return v.preview(request, listApplicants)
}

// preview leads to a dry run, whose page shows the number and the notice.
func (v visit) preview(request move.Request, form func(visit) error) error {
	request.DryRun, request.Notify = true, true
	id, err := move.Start(v.ctx, v.actor, request, "")
	return v.finish(err, form, "/moves/"+id+v.filteredFrom(v.Path("applicant")), "")
}

// filteredFrom is the filter, with the applicant whose page the move began on, if any.
func (v visit) filteredFrom(applicantID string) string {
	filter := maps.Clone(v.parameters)
	if applicantID != "" {
		filter.Set("from", applicantID)
	}
	return web.QueryString(filter)
}

type movePage struct {
	Move                 *move.Report
	Posting              opening
	Taken                []string // the first of those whom a preview would move
	Unreachable, Skipped []move.Remark
	Names                names
	Filter               string
	From, To             string // the stages' names
	Wording              string // the name of the notice's template
	Reachable            int
	Sending              bool
}

func showMove(v visit) error {
	m, err := move.Get(v.ctx, v.actor, v.Path("move"))
	if err != nil {
		return err
	}
	o, err := v.posting(m.PostingID)
	if err != nil {
		return err
	}
	unreachable, skipped := m.Unreachable[:min(len(m.Unreachable), remarksShown)], m.Skipped[:min(len(m.Skipped), remarksShown)]
	taken := m.IDs[:min(len(m.IDs), pageSize)]
	if !m.DryRun {
		taken = nil
	}
	ids := slices.Clone(taken)
	for _, u := range slices.Concat(unreachable, skipped) {
		ids = append(ids, u.ApplicantID)
	}
	names, err := applicant.Labels(v.ctx, v.actor, ids)
	if err != nil {
		return err
	}
	if v.Query("reworded") != "" && m.DryRun {
		v.Alert = v.Say(refusal.As(move.ErrWordsChanged).Reason)
	}
	to, _ := o.Stage(m.ToStage)
	name := "move"
	if m.DryRun {
		name = "move-preview"
	}
	return v.show(name, phrase.New("Move applicants"), movePage{
		Move: m, Taken: taken, Posting: o, Unreachable: unreachable, Skipped: skipped, Names: names, Filter: v.filtered(), Reachable: m.Total - len(m.Unreachable),
		From: stageName(o.Posting, m.FromStage), To: to.Name, Wording: to.TemplateName(),
		Sending: m.Notify && m.Notified+len(m.Unreachable) < m.Moved && v.actor.Now().Sub(m.EndedAt) < noticesWatched,
	})
}

func confirmMove(v visit, form moveForm) error {
	id, err := move.Start(v.ctx, v.actor, move.Request{Preview: v.Path("move"), Notify: form.Notify}, "")
	if errors.Is(err, move.ErrWordsChanged) {
		id, err = move.Start(v.ctx, v.actor, move.Request{Preview: v.Path("move"), Notify: true, DryRun: true}, "")
		v.parameters.Set("reworded", "yes")
	}
	return v.finish(err, showMove, "/moves/"+id+v.filteredFrom(v.Query("from")), "")
}
