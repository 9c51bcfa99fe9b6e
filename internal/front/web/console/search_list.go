package console

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/hiring/search/texts"
	"jiwon/internal/platform/page"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// listing is the list that a page is in. Its parameters travel with every link from there, so
// that "next" and "back" stay inside it.
type listing struct {
	list.Query
	View   string `query:"view"`
	As     string `query:"as"`
	Cursor string `query:"cursor"` // of the page on which some work began
	At     string `query:"at"`     // the place that the list gave the applicant whose page it is
}

// asReviewer is a listing's As in the viewer's own queue.
const asReviewer = "reviewer"

// filtered is the listing as a query string.
func (v visit) filtered() string { return web.QueryString(v.parameters) }

// filteredWith is filtered with some parameters, given as names and values in turn, set or, for "", left out.
func (v visit) filteredWith(changes ...string) string {
	parameters := maps.Clone(v.parameters)
	for i := 0; i < len(changes); i += 2 {
		parameters.Del(changes[i])
		if changes[i+1] != "" {
			parameters.Set(changes[i], changes[i+1])
		}
	}
	return web.QueryString(parameters)
}

// towards leads to an applicant's page. The address keeps its place if an edit or a move could change that.
func (v visit) towards(item *list.Item) string {
	switch {
	case item == nil:
		return ""
	case v.listing.Sort == "" && v.listing.Search == "":
		return "/applicants/" + item.ID + v.filteredWith("at", "", "cursor", "")
	}
	return "/applicants/" + item.ID + v.filteredWith("at", item.At, "cursor", "")
}

type row struct {
	*list.Item
	Path, Posting, StageName, Picture string
	Found                             []found
	Others                            []other
	ReasonLabel                       string
	OfferNow                          application.OfferState
	Blind, Held, Pooled               bool
	Ticked, Unreachable               bool
	Notice, Invitation                *announce.Plan
}

// found is a snippet, with the name of its source.
type found struct {
	list.Snippet
	Label string
}

// tab leads to one stage of the list or, without a stage, to all of it.
type tab struct {
	posting.Stage
	Count  int
	Filter string
}

type applicantsPage struct {
	*list.Page
	controls
	Rows                []row
	First, Last         int        // the numbers of the page's rows
	Filter              string     // a query string
	Query               url.Values // the same, without the page
	List                string     // the same, without the order either
	Postings            []*posting.Posting
	Posting             *opening         // the one that is chosen, if any
	Movable             *posting.Posting // the one that all rows share, if any
	Tabs                []tab
	PositionTabs        []positionTab
	Views               []savedView
	OnlyStage           string // the name of the stage, if nothing else narrows the posting
	Earlier, Later      string // the query strings of the pages beside this one
	Refused             bool   // the filter could not be read
	MaxSelected         int
	Manages, Blind      bool   // of the viewer, in the chosen posting
	ByPlain, ByAdjusted string // the query strings that rank by either score
	WholeTie, NoTie     string // the query strings that take all of a tie, and none of it
}

// Span is how many columns a row has after its tick.
func (d applicantsPage) Span() int { return 7 + len(d.Columns) }

// Adjusted reports whether any row has an adjusted score.
func (d applicantsPage) Adjusted() bool {
	return slices.ContainsFunc(d.Rows, func(r row) bool { return r.Adjusted != nil })
}

func listApplicants(v visit) (err error) {
	for _, name := range []string{"at", "view", "cursor"} {
		v.parameters.Del(name)
	}
	v.listing.View = ""
	v = v.reviewing()
	if v.Form.Has("people") { // some work on a pasted list was refused
		v.Request.SetPathValue("posting", v.listing.PostingID)
		return onPosting(pastePeople)(v)
	}
	if form := v.Request.URL.Query(); !v.Posted() && (v.addConditions(form) || form.Has("find") || form.Has("searched")) {
		return submitSearch(v, form)
	}
	d := applicantsPage{
		Filter: v.filteredWith("cursor", v.listing.Cursor), List: v.filteredWith("sort", ""),
		Query: v.parameters, MaxSelected: bulk.MaxSize, Manages: v.actor.Check(access.Move, "") == nil,
	}
	if v.listing.Top != "" { // the order then says who is in the list
		d.List = v.filtered()
	}
	var chosen *posting.Posting
	if v.listing.PostingID != "" {
		o, err := v.posting(v.listing.PostingID)
		if err != nil {
			return err
		}
		d.Posting, chosen, d.Manages, d.Blind = &o, o.Posting, o.Managed, v.actor.Who().BlindIn(o.PostingTeam) && o.AlwaysBlind()
	}
	if d.Posting != nil && d.Manages {
		if d.Views, err = v.savedViews(chosen.ID); err != nil {
			return err
		}
	}
	if d.Postings, err = posting.All(v.ctx, v.actor); err != nil {
		return err
	}
	if d.Page, err = v.findPage(); usererr.Is(err, usererr.KindInvalid) {
		v.Refuse(err)
		d.Page, d.Refused = &list.Page{}, true
	} else if err != nil {
		return err
	}
	if d.Rows, d.Movable, err = v.rows(d.Items, d.Postings); err != nil {
		return err
	}
	people, err := access.Names(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d.First, d.Last, d.controls = d.Offset+1, d.Offset+len(d.Rows), v.controls(chosen, people)
	d.link(v)
	if chosen != nil && !d.Refused {
		d.Tabs, d.PositionTabs = v.tabs(chosen, d.Stages), v.positionTabs(chosen, d.Positions)
		if len(d.Chips) == 0 && v.listing.Stage != "" {
			d.OnlyStage = chosen.StageName(v.listing.Stage)
		}
	}
	return v.show("applicants", phrase.New("Applicants"), d)
}

// link fills in the query strings of the lists next to this one.
func (d *applicantsPage) link(v visit) {
	if d.Tie != nil && v.listing.TopPer == "" {
		d.WholeTie = v.filteredWith("top", strconv.Itoa(d.Total+d.Tie.Outside))
		if d.Total > d.Tie.Inside {
			d.NoTie = v.filteredWith("top", strconv.Itoa(d.Total-d.Tie.Inside))
		}
	}
	if d.Previous != "" {
		d.Earlier = v.filteredWith("cursor", d.Previous)
	}
	if d.Next != "" {
		d.Later = v.filteredWith("cursor", d.Next)
	}
	d.ByPlain, d.ByAdjusted = v.filteredWith("sort", "-score"), v.filteredWith("sort", "-adjusted_score")
}

// findPage gives the nearest page in place of one that has emptied since its link was made.
func (v visit) findPage() (*list.Page, error) {
	found, err := list.Find(v.ctx, v.actor, v.listing.Query, v.paging())
	if err != nil || len(found.Items) > 0 || found.Total == 0 {
		return found, err
	}
	return list.Find(v.ctx, v.actor, v.listing.Query, page.Request{Cursor: found.Previous, Limit: pageSize})
}

// rows also returns the posting that all rows share, if any. Only applicants of one posting can be moved together.
func (v visit) rows(items []*list.Item, postings []*posting.Posting) (rows []row, shared *posting.Posting, err error) {
	summaries, ids := make([]*search.Summary, len(items)), make([]string, len(items))
	for i, item := range items {
		summaries[i], ids[i] = item.Summary, item.ID
	}
	others, othersErr := v.othersOf(ids...)
	schedule, err := announce.ScheduleOf(v.ctx, v.actor, summaries...)
	if err = cmp.Or(othersErr, err); err != nil {
		return nil, nil, err
	}
	for _, item := range items {
		i := slices.IndexFunc(postings, func(p *posting.Posting) bool { return p.ID == item.PostingID })
		if i < 0 {
			continue // its posting was made or erased a moment ago
		}
		p := postings[i]
		r := row{
			Item: item, Path: v.towards(item), Posting: p.Title,
			StageName: p.StageName(item.Stage), Ticked: slices.Contains(v.Form["id"], item.ID),
			Others: standing(elsewhere(others[item.ID], p.ID)), ReasonLabel: v.reason(item.Reason), OfferNow: item.OfferState(v.actor.Now()),
		}
		r.Blind = application.ViewerAt(v.actor.Who(), p, item.Stage, item.Reviews) == application.BlindReviewers
		r.Held, r.Pooled = item.Held(v.actor.Now()), item.Pooled(v.actor.Now())
		r.Notice, r.Invitation, r.Unreachable = schedule.Notice(item.Summary), schedule.Invitation(item.Summary), item.Unreachable(v.actor.Now())
		if r.Picture, err = files.Thumbnail(v.ctx, v.actor, item.Summary); err != nil {
			return nil, nil, err
		}
		for _, snippet := range item.Snippets {
			label := map[texts.Kind]string{
				texts.Resume: v.Say(phrase.New("Résumé")), texts.Note: v.Say(phrase.New("Note")), texts.Answer: p.Answered(snippet.Of).Label,
			}
			r.Found = append(r.Found, found{snippet, label[snippet.Kind]})
		}
		if len(rows) == 0 {
			shared = p
		} else if shared != p {
			shared = nil
		}
		rows = append(rows, r)
	}
	return rows, shared, nil
}

func (v visit) tabs(p *posting.Posting, counts posting.Counts) []tab {
	tabs := []tab{{posting.Stage{Name: v.Say(phrase.New("All"))}, counts.Total(), v.filteredWith("stage", "", "top", "", "top_per", "")}}
	for _, stage := range p.Pipeline() {
		tabs = append(tabs, tab{stage, counts[stage.ID], v.filteredWith("stage", stage.ID, "top", "", "top_per", "")})
	}
	return tabs
}
