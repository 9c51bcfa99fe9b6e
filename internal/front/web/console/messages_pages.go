package console

import (
	"net/url"
	"slices"

	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/messages/notified"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type messagePage struct {
	workPage
	Report         *announce.Report
	Unreachable    []bulk.Remark
	Reachable      int
	Address, Query string     // the page's own, below the root
	Composed       url.Values // see [visit.composed]
	Tested         bool
}

func showMessage(v visit) error { return messageWith(v, false) }

func messageWith(v visit, tested bool) error {
	r, err := announce.Get(v.ctx, v.actor, v.Path("message"))
	if err != nil {
		return err
	}
	d := messagePage{
		Report: r, Unreachable: r.Unreachable[:min(len(r.Unreachable), remarksShown)],
		Reachable: r.Total - len(r.Unreachable), Address: "/messages/" + r.ID, Composed: v.composed(), Tested: tested,
	}
	d.Query = v.filteredWith("from", v.Query("from"))
	named := append([]bulk.Remark{}, d.Unreachable...)
	for _, sample := range r.Texts {
		named = append(named, bulk.Remark{ApplicantID: sample.ApplicantID})
	}
	if d.workPage, err = v.workPage(&r.Report, named...); err != nil {
		return err
	}
	title := phrase.New("Message")
	if r.Message.Invites != "" {
		title = phrase.New("Invitation to an interview")
	}
	if r.DryRun {
		return v.show("message-preview", title, d)
	}
	return v.show("message", title, d)
}

// confirmMessage refuses a button that contradicts the time, since results sent early cannot be recalled.
func confirmMessage(v visit) error {
	shown, _, err := announce.Messages.Get(v.ctx, v.actor, v.Path("message"))
	if err != nil {
		return err
	}
	var id string
	switch who, draft := (bulk.Request{Preview: shown.ID}), (announce.Draft{SendAt: v.Form.Get("send_at")}); {
	case v.Form.Get("when") == "now" && draft.SendAt != "":
		err = usererr.At("send_at", "time_given", "You have entered a time, so nothing was sent. Schedule it, or clear the time.")
	case v.Form.Get("when") != "now" && draft.SendAt == "":
		err = usererr.At("send_at", "bad_time", "Enter a date that exists, and a time.")
	case shown.Invites != "":
		id, err = announce.Invite(v.ctx, v.actor, list.Everyone, announce.Invitation{Request: who, Draft: draft}, "")
	default:
		id, err = announce.Send(v.ctx, v.actor, list.Everyone, announce.Request{Request: who, Draft: draft}, "")
	}
	return v.finish(err, showMessage, "/messages/"+id+v.filteredWith("from", v.Query("from")), "")
}

func testMessage(v visit) error {
	if _, err := announce.Test(v.ctx, v.actor, v.Path("message"), v.Form.Get("key")); err != nil {
		return v.retry(err, showMessage)
	}
	v.Form.Del("key")
	return messageWith(v, true)
}

func cancelMessage(v visit) error {
	_, err := announce.Cancel(v.ctx, v.actor, v.Path("message"))
	return v.finish(err, showMessage, "/messages/"+v.Path("message")+v.filteredWith("from", v.Query("from")), "")
}

type messagesPage struct {
	Posting    opening
	Unnotified []tab
	Planned    int
	Messages   []*announce.Listed
	Next       string
}

// unnotified returns tabs of the applicants who await their notice: all, and by stage.
// Scheduled notices are counted separately.
func (v visit) unnotified(o opening) (tabs []tab, planned int, err error) {
	found, err := list.Everyone(v.ctx, v.actor, search.Filter{PostingID: o.ID, Told: "false"})
	if err != nil {
		return nil, 0, err
	}
	schedule, err := announce.ScheduleOf(v.ctx, v.actor, found.Summaries...)
	counts := posting.Counts{}
	for _, s := range found.Summaries {
		if schedule.Notice(s) != nil {
			planned++
		} else {
			counts[s.Stage]++
		}
	}
	v.parameters = url.Values{"posting_id": {o.ID}, "told": {"false"}}
	return slices.DeleteFunc(v.tabs(o.Posting, counts), func(t tab) bool { return t.Count == 0 }), planned, err
}

// markNotified records that the viewer has notified an applicant in person, or takes that back.
func markNotified(v visit) (err error) {
	switch id, stage := v.Path("applicant"), v.Form.Get("stage"); {
	case v.Form.Has("sequence"):
		err = notified.MarkInterview(v.ctx, v.actor, id, stage, *whole(v.Form.Get("sequence")))
	case v.Checked("undo"):
		err = notified.Unmark(v.ctx, v.actor, id, stage)
	default:
		err = notified.Mark(v.ctx, v.actor, id, stage)
	}
	return v.finish(err, onApplicant(showApplicant), v.applicantPath(), saved)
}

func listMessages(v visit, o opening) error {
	found, err := announce.List(v.ctx, v.actor, o.ID, v.paging())
	if err != nil {
		return err
	}
	d := messagesPage{Posting: o, Messages: found.Items, Next: found.Next}
	if d.Unnotified, d.Planned, err = v.unnotified(o); err != nil {
		return err
	}
	return v.show("messages", phrase.New("Messages"), d)
}

// scheduled returns those of a posting's latest messages that wait for their time.
func (v visit) scheduled(o opening) (waiting []*announce.Listed, err error) {
	found, err := announce.List(v.ctx, v.actor, o.ID, v.paging())
	for _, m := range found.Items {
		if m.State == job.Scheduled {
			waiting = append(waiting, m)
		}
	}
	return waiting, err
}
