package console

import (
	"net/url"
	"strconv"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/move"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// opening is a posting as pages show it.
type opening struct {
	*posting.Counted
	Path    string // below the console's root
	Managed bool   // the viewer is more than its reviewer
}

func (v visit) opening(p *posting.Counted) opening {
	return opening{p, "/postings/" + p.ID, v.manages(p.Posting)}
}

func (v visit) posting(id string) (opening, error) {
	p, err := posting.Get(v.ctx, v.actor, id)
	if err != nil {
		return opening{}, err
	}
	return v.opening(p), nil
}

// postingPart is a page that needs no more than its posting.
type postingPart struct{ Posting opening }

// onPosting serves a page for those who manage the posting.
func onPosting(serve func(visit, opening) error) func(visit) error {
	return func(v visit) error {
		o, err := v.posting(v.Path("posting"))
		if err != nil {
			return err
		}
		if err := v.actor.CheckIn(access.EditPostings, o.ID, o.PostingTeam); err != nil {
			return err
		}
		return serve(v, o)
	}
}

// bar is one stage in the chart of a pipeline.
type bar struct {
	posting.Stage
	Count   int
	Percent int // of the fullest stage
}

// Chart returns the pipeline's bars. A stage with anyone in it gets a visible bar.
func (o opening) Chart() (bars []bar) {
	fullest := 1
	for _, count := range o.Counts {
		fullest = max(fullest, count)
	}
	for _, stage := range o.Pipeline() {
		count := o.Counts[stage.ID]
		bars = append(bars, bar{stage, count, max(100*count/fullest, 4*min(count, 1))})
	}
	return bars
}

func (v visit) careers() string { return v.Absolute("/careers/" + v.Company.ID) }

type postingPage struct {
	Posting      opening
	Address      string
	Link         string // the same, for the channel that was asked for
	Cautions     usererr.Fields
	Unnotified   []tab
	Scheduled    []*announce.Listed
	Held, Pooled int
}

func showPosting(v visit, o opening) (err error) {
	page := postingPage{Posting: o, Address: v.careers() + "/" + o.ID, Cautions: o.Cautions(&posting.Posting{})}
	if channel, err := normal.Line(v.Query("channel"), application.MaxChannel); err != nil {
		v.Refuse(err)
	} else if channel != "" {
		page.Link = page.Address + web.QueryString(url.Values{"channel": {channel}})
	}
	if page.Unnotified, _, err = v.unnotified(o); err != nil {
		return err
	}
	if page.Scheduled, err = v.scheduled(o); err != nil {
		return err
	}
	if page.Held, page.Pooled, err = privacy.Spared(v.ctx, v.actor, list.Everyone, o.ID); err != nil {
		return err
	}
	return v.Show("posting", o.Title, page)
}

func previewPosting(v visit) error {
	board, err := intake.Preview(v.ctx, v.actor, v.Path("posting"))
	if err != nil {
		return err
	}
	return v.asApplicant(v.Visit, board)
}

func copyPosting(v visit, o opening) error {
	made, err := posting.Copy(v.ctx, v.actor, o.ID, posting.Edit{}, v.Form.Get("key"), announce.CopyTemplates)
	if err != nil {
		return v.retry(err, with(showPosting, o))
	}
	return v.done("/postings/"+made.ID+"/edit", copied)
}

// previewMarkdown answers an editor's script.
func previewMarkdown(v visit) error {
	text, err := normal.Paragraphs(v.Form.Get("text"), posting.MaxDescription)
	if err != nil {
		return err
	}
	return v.show("markdown-preview", phrase.New("Preview"), text)
}

// viewPosting takes a reviewer to the posting's applicants.
func viewPosting(v visit) error {
	o, err := v.posting(v.Path("posting"))
	if err != nil {
		return err
	} else if !o.Managed {
		return v.Redirect("/applicants?posting_id=" + o.ID)
	}
	return showPosting(v, o)
}

// asSeen serves a form that acts on a posting as a whole, unless that has changed since its page showed it.
func asSeen(serve func(visit, opening) error) func(visit) error {
	return onPosting(func(v visit, o opening) error {
		if seen := v.Form.Get("version"); seen != "" && seen != strconv.Itoa(o.Version()) {
			return v.retry(posting.ErrStale, with(showPosting, o))
		}
		return serve(v, o)
	})
}

func removeStage(v visit, o opening) error {
	err := move.RemoveStage(v.ctx, v.actor, list.Everyone, o.ID, v.Path("stage"))
	return v.finish(err, with(showPosting, o), o.Path+"/edit#stages", removed)
}

func setStatus(v visit, o opening) error {
	_, err := posting.Update(v.ctx, v.actor, o.ID, posting.Edit{Version: o.Version(), Status: new(posting.Status(v.Form.Get("status")))})
	return v.finish(err, with(showPosting, o), o.Path, saved)
}

func erasePosting(v visit, o opening) error {
	regardless := privacy.Regardless{Force: v.Checked("force"), Override: v.Checked("override_holds")}
	return v.finish(privacy.ErasePosting(v.ctx, v.actor, list.Everyone, o.ID, regardless), with(showPosting, o), "", erasing)
}

func upload(v visit, o opening) error { return v.Upload(v.actor, o.ID) }
