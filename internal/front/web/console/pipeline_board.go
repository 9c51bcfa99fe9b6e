package console

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
)

const cardsPerPage = 25

type lane struct {
	posting.Stage
	Total int
	Cards []card
	More  string // the query string of its next page
}

type card struct {
	*list.Item
	Path    string
	Days    int
	Waits   search.Wait
	Stuck   bool
	Reason  string
	Targets []posting.Stage // that the viewer can move it to
}

type boardPage struct {
	Posting      opening
	Columns      []lane
	PositionTabs []positionTab
	Filter       string
	Decides      bool
}

// showBoard shows the first cards of every stage or, with a cursor, further ones of one stage.
func showBoard(v visit) error {
	v.parameters.Set("posting_id", cmp.Or(v.Path("posting"), v.listing.PostingID))
	o, err := v.posting(v.parameters.Get("posting_id"))
	if err != nil {
		return err
	}
	f := search.Filter{PostingID: o.ID, Position: v.listing.Position, Search: v.listing.Search, InRound: "true", Sort: "-stage_changed_at"}
	v.parameters = url.Values{"posting_id": {o.ID}}
	d := boardPage{Posting: o, Filter: v.filteredWith("position", f.Position, "q", f.Search), Decides: v.decides(o.Posting)}
	pages := map[string]*list.Page{}
	if v.listing.Cursor == "" {
		pages, err = list.Columns(v.ctx, v.actor, f, cardsPerPage)
	} else {
		f.Stage = v.listing.Stage
		pages[f.Stage], err = list.Find(v.ctx, v.actor, list.Query{Filter: f}, page.Request{Cursor: v.listing.Cursor, Limit: cardsPerPage})
	}
	if err != nil {
		return err
	}
	for _, stage := range o.Pipeline() {
		if found := pages[stage.ID]; found != nil {
			d.Columns, d.PositionTabs = append(d.Columns, v.lane(o.Posting, stage, f, found)), v.positionTabs(o.Posting, found.Positions)
		}
	}
	return v.show("board", phrase.New("Board"), d)
}

func (v visit) lane(p *posting.Posting, stage posting.Stage, f search.Filter, found *list.Page) lane {
	c, now, targets := lane{Stage: stage, Total: found.Total}, v.actor.Now(), v.targets(p, stage.ID)
	narrowed := []string{"stage", stage.ID, "position", f.Position, "q", f.Search}
	if found.Next != "" {
		c.More = v.filteredWith(append(narrowed, "cursor", found.Next)...)
	}
	for _, item := range found.Items {
		c.Cards = append(c.Cards, card{
			Item: item, Path: "/applicants/" + item.ID + v.filteredWith(append(narrowed, "sort", f.Sort, "at", item.At)...),
			Days: int(now.Sub(item.StageChangedAt()) / (24 * time.Hour)), Waits: item.WaitsFor(p, now),
			Stuck: item.Stuck(p, now, v.dayOf(now)), Reason: v.reason(item.Reason), Targets: targets,
		})
	}
	return c
}

func (v visit) decides(p *posting.Posting) bool {
	return v.actor.CheckIn(access.Decide, p.ID, p.PostingTeam) == nil
}

// targets returns the stages to which the viewer can move someone. A hiring manager neither hires nor changes a final decision.
func (v visit) targets(p *posting.Posting, from string) []posting.Stage {
	return slices.DeleteFunc(slices.Clone(p.Pipeline()), func(to posting.Stage) bool {
		return to.ID == from || !v.decides(p) || !v.manages(p) && (to.Means() == posting.Hired || p.OutcomeOf(from) != posting.InProcess)
	})
}

type decisionForm struct {
	Stage            string `form:"stage"`
	Seen             string `form:"seen"`
	Reason           string `form:"reason"`
	Asked            bool   `form:"asked"`
	CancelInterviews bool   `form:"cancel_interviews"`
}

type declinePage struct {
	applicantPage
	Stage   string // its name
	Reasons []reasonGroup
	Origin  string
}

// decide moves one applicant without mail, from the board or from their review page. A rejection first asks why.
func decide(v visit, form decisionForm) error {
	a, err := profile.View(v.ctx, v.actor, v.Path("applicant"))
	back, origin := onApplicant(showApplicant), v.applicantPath()
	if v.Checked("board") {
		back, origin = showBoard, "/postings/"+v.listing.PostingID+"/board"+v.filteredWith("moved", v.Path("applicant"))
	}
	if err != nil {
		return v.retry(err, back)
	}
	edit := profile.Edit{ExpectStage: form.Seen, Stage: &form.Stage, CancelInterviews: form.CancelInterviews}
	switch turnsDown := a.Posting.OutcomeOf(form.Stage) == posting.NotHired; {
	case form.Seen == "":
		return v.retry(application.ErrStale, back)
	case turnsDown && !form.Asked && form.Seen == a.Stage && v.decides(a.Posting):
		d := applicantPage{Applicant: a, Filter: v.filtered(), Manages: v.manages(a.Posting), Now: v.actor.Now()}
		return v.show("decline", phrase.New("Turn down %s", a.Name), declinePage{d, a.Posting.StageName(form.Stage), v.reasons(""), origin})
	case turnsDown && form.Reason != "":
		edit.Reason = &form.Reason
	}
	return v.finish(profile.Update(v.ctx, v.actor, a.ID, edit), back, origin, moved)
}
