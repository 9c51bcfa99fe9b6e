package console

import (
	"cmp"
	"errors"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// noticesWatched is how long after a move its page keeps counting notices. A skipped notice
// is never counted.
const noticesWatched = 15 * time.Minute

type moveForm struct {
	ToStage           string `form:"to_stage"`
	Reason            string `form:"reason"`
	Notify            bool   `form:"notify"`
	IncludeUnreviewed bool   `form:"include_unreviewed"`
	CancelInterviews  bool   `form:"cancel_interviews"`
}

func previewMove(v visit, form moveForm) error {
	who, err := v.selected(v.Path("posting"))
	if err == nil && form.ToStage == "" {
		err = usererr.Invalid("stage_required", "Choose the stage to move them to.")
	}
	if err != nil {
		return v.retry(err, listApplicants)
	}
	return v.preview(move.Request{
		PostingID: who.PostingID, IDs: who.IDs, Filter: who.Filter, Seen: who.Seen, Narrowing: who.Narrowing, ToStage: form.ToStage,
	}, listApplicants)
}

// preview leads to a dry run, whose page shows the number and the notice. Its address keeps the
// applicant whose page the move began on, if any.
func (v visit) preview(request move.Request, form func(visit) error) error {
	request.DryRun, request.Notify = true, true
	id, err := move.Start(v.ctx, v.actor, list.Everyone, request, "")
	return v.finish(err, form, "/moves/"+id+v.filteredWith("from", v.Path("applicant")), "")
}

type movePage struct {
	workPage
	Move        *move.Report
	Unreachable []bulk.Remark
	From, To    string        // the stages' names
	Wording     string        // the name of the notice's template
	Reasons     []reasonGroup // nil unless it is a rejection
	Reachable   int
	Sending     bool
}

func showMove(v visit) error {
	m, err := move.Get(v.ctx, v.actor, v.Path("move"))
	if err != nil {
		return err
	}
	d := movePage{
		Move: m, Unreachable: m.Unreachable[:min(len(m.Unreachable), remarksShown)],
		Reachable: m.Total - len(m.Unreachable) - m.NotifiedBefore,
	}
	if d.workPage, err = v.workPage(&m.Report, d.Unreachable...); err != nil {
		return err
	}
	if v.Query("reworded") != "" && m.DryRun {
		v.Alert = v.Say(usererr.As(move.ErrWordsChanged).Reason)
	}
	to, _ := d.Posting.Stage(m.Move.ToStage)
	settings, settingsErr := company.GetSettings(v.ctx, v.actor)
	own, err := posting.GetNotices(v.ctx, v.actor, m.PostingID)
	if err = cmp.Or(settingsErr, err); err != nil {
		return err
	}
	d.From, d.To, d.Wording = d.Posting.Posting.StageName(m.Move.FromStage), to.Name, to.TemplateName()
	if to.Means() != posting.InProcess {
		d.Wording = to.NoticeName(own.Over(settings.Templates), d.Posting.Language)
	}
	if to.Means() == posting.NotHired {
		d.Reasons = v.reasons("")
		v.Form.Set("reason", cmp.Or(v.Form.Get("reason"), m.Move.Reason))
	}
	d.Sending = m.Move.Notify && m.Notified+m.NotifiedBefore+len(m.Unreachable) < m.Taken && v.actor.Now().Sub(m.EndedAt) < noticesWatched
	if m.DryRun {
		return v.show("move-preview", phrase.New("Move applicants"), d)
	}
	return v.show("move", phrase.New("Move applicants"), d)
}

func confirmMove(v visit, form moveForm) error {
	request := move.Request{Preview: v.Path("move"), Notify: form.Notify,
		Options: move.Options{CancelInterviews: form.CancelInterviews, Reason: form.Reason}}
	if form.IncludeUnreviewed { // the larger number is shown first
		request = move.Request{Preview: request.Preview, Notify: true, DryRun: true,
			Options: move.Options{IncludeUnreviewed: true, Reason: form.Reason}}
	}
	id, err := move.Start(v.ctx, v.actor, list.Everyone, request, "")
	if errors.Is(err, move.ErrWordsChanged) {
		again := move.Request{Preview: v.Path("move"), Notify: true, DryRun: true, Options: move.Options{Reason: form.Reason}}
		id, err = move.Start(v.ctx, v.actor, list.Everyone, again, "")
		v.parameters.Set("reworded", "yes")
	}
	return v.finish(err, showMove, "/moves/"+id+v.filteredWith("from", v.Query("from")), "")
}
