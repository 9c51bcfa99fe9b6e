package console

import (
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/pipeline/transfer"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
)

type transferFormPage struct {
	Posting          opening
	Filter           string
	Postings, Stages []web.Option
	Chosen           url.Values // the selection, to be sent again
}

// previewTransfer asks where to, and then leads to a dry run.
func previewTransfer(v visit, o opening) error {
	who, err := v.selected(o.ID)
	if err != nil {
		return v.retry(err, listApplicants)
	}
	postings, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	postings = slices.DeleteFunc(postings, func(p *posting.Posting) bool {
		return p.ID == o.ID || !v.manages(p) || p.AdmitStaff(v.actor.Now(), true) != nil
	})
	ask := func(v visit) error { return askWhereTo(v, o, postings) }
	if !v.Checked("asked") {
		return ask(v)
	}
	terms := transfer.Terms{ToPosting: v.Form.Get("to_posting"), Stage: v.Form.Get("stage"), Keep: v.Checked("keep")}
	if i := slices.IndexFunc(postings, func(p *posting.Posting) bool { return p.ID == terms.ToPosting }); i >= 0 {
		for _, stage := range postings[i].InProcess() {
			if stage.Name == v.Form.Get("stage") {
				terms.Stage = stage.ID
			}
		}
	}
	id, err := transfer.Start(v.ctx, v.actor, list.Everyone, transfer.Request{Request: who, Terms: terms}, "")
	return v.finish(err, ask, "/transfers/"+id+v.filteredWith("from", v.Query("from")), "")
}

// askWhereTo offers stages by their names, since the posting is chosen on the same page.
func askWhereTo(v visit, o opening, postings []*posting.Posting) error {
	d := transferFormPage{
		Posting: o, Filter: v.filtered(), Chosen: v.chosen(),
		Postings: []web.Option{{Label: v.Say(phrase.New("Choose a posting"))}},
		Stages:   []web.Option{{Label: v.Say(phrase.New("Its first stage"))}},
	}
	for _, p := range postings {
		d.Postings = append(d.Postings, web.Option{Value: p.ID, Label: p.Title})
		if !p.Accepts(v.actor.Now()) {
			d.Postings[len(d.Postings)-1].Label += " (" + v.Say(phrase.New("Closed")) + ")"
		}
		for _, stage := range p.InProcess() {
			if option := (web.Option{Value: stage.Name, Label: stage.Name}); stage.ID != posting.FirstStage && !slices.Contains(d.Stages, option) {
				d.Stages = append(d.Stages, option)
			}
		}
	}
	return v.show("transfer-form", phrase.New("Transfer to another posting"), d)
}

type transferPage struct {
	workPage
	Transfer *transfer.Report
}

func showTransfer(v visit) error {
	r, err := transfer.Get(v.ctx, v.actor, v.Path("transfer"))
	if err != nil {
		return err
	}
	d, err := v.workPage(r.Report)
	if err != nil {
		return err
	}
	return v.show("transfer", phrase.New("Transfer to another posting"), transferPage{d, r})
}

func confirmTransfer(v visit) error {
	id, err := transfer.Start(v.ctx, v.actor, list.Everyone, transfer.Request{Request: bulk.Request{Preview: v.Path("transfer")}}, "")
	return v.finish(err, showTransfer, "/transfers/"+id+v.filteredWith("from", v.Query("from")), "")
}
