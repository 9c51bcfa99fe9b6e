package console

import (
	"jiwon/internal/desk"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/posting"
)

// opening is a posting as pages show it.
type opening struct {
	*desk.Posting
	Open bool   // it takes applications now
	Path string // below the console's root
}

func (v visit) opening(p *desk.Posting) opening {
	return opening{p, p.Accepts(v.staff.DB.Now()), "/postings/" + p.ID}
}

func (v visit) posting(id string) (opening, error) {
	p, err := v.staff.Posting(v.ctx, id)
	if err != nil {
		return opening{}, err
	}
	return v.opening(p), nil
}

func onPosting(serve func(visit, opening) error) func(visit) error {
	return func(v visit) error {
		o, err := v.posting(v.Path("posting"))
		if err != nil {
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

// Chart returns the pipeline's bars. A stage with anyone in it has a visible one.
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

func stageName(p *posting.Posting, id string) string {
	stage, _ := p.Stage(id)
	return stage.Name
}

func listPostings(v visit) error {
	list, err := v.staff.Postings(v.ctx, v.paging())
	if err != nil {
		return err
	}
	var openings []opening
	for _, p := range list.Items {
		openings = append(openings, v.opening(p))
	}
	return v.show("postings", phrase.New("Postings"), data{"Postings": openings, "Next": list.Next, "Careers": v.careers()})
}

func (v visit) careers() string { return v.Absolute("/careers/" + v.Company.ID) }

func showPosting(v visit, o opening) error {
	return v.Show("posting", o.Title, data{"Posting": o, "Address": v.careers() + "/" + o.ID})
}

func setStatus(v visit, o opening) error {
	_, err := v.staff.EditPosting(v.ctx, o.ID, posting.Edit{Status: new(posting.Status(v.Form.Get("status")))})
	return v.finish(err, with(showPosting, o), o.Path, saved)
}

func erasePosting(v visit, o opening) error {
	return v.finish(v.staff.ErasePosting(v.ctx, o.ID, v.Checked("force")), with(showPosting, o), "", erasing)
}

func upload(v visit, o opening) error { return v.Upload(v.staff.Intake, v.staff.CompanyID, o.ID) }
