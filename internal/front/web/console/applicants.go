package console

import (
	"maps"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/files"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// row is an applicant in the list.
type row struct {
	*catalog.Summary
	Posting, StageName, Picture string
	Ticked                      bool
}

// tab leads to one stage of the list or, without a stage, to all of it.
type tab struct {
	bar
	Filter string
}

type applicantsPage struct {
	Rows      []row
	Next      string
	Filter    string     // as the end of an address
	Query     url.Values // the same
	Postings  []*posting.Posting
	Posting   *opening         // the one that is chosen, if any
	Movable   *posting.Posting // the one that all rows share, if any
	Tabs      []tab
	OnlyStage string // the name of the stage, if it is empty and nothing else narrows the posting
}

func listApplicants(v visit) error {
	query := v.filter
	d := applicantsPage{Filter: v.filtered(), Query: v.parameters}
	if query.PostingID != "" {
		o, err := v.posting(query.PostingID)
		if err != nil {
			return err
		}
		d.Posting, d.Tabs, d.Movable = &o, v.tabs(o), o.Posting
	}
	postings, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	list, err := catalog.Find(v.ctx, v.actor, query, v.paging())
	if refusal.Is(err, refusal.KindInvalid) {
		v.Refuse(err)
	} else if err != nil {
		return err
	}

	var rows []row
	shown := map[string]*posting.Posting{}
	for _, a := range list.Items {
		i := slices.IndexFunc(postings, func(p *posting.Posting) bool { return p.ID == a.PostingID })
		if i < 0 {
			continue // its posting is being erased
		}
		r := row{Summary: a, Posting: postings[i].Title, StageName: stageName(postings[i], a.Stage), Ticked: slices.Contains(v.Form["id"], a.ID)}
		if r.Picture, err = files.Thumbnail(v.ctx, v.actor, a); err != nil {
			return err
		}
		rows, shown[a.PostingID] = append(rows, r), postings[i]
	}
	if len(shown) == 1 { // stages belong to a posting, so only applicants of one move together
		d.Movable = shown[rows[0].PostingID]
	}
	d.Postings, d.Rows, d.Next = postings, rows, list.Next
	// In a large posting a page ends before it has looked at everyone, and then the count decides.
	if o := d.Posting; o != nil && query.Stage != "" && len(v.parameters) == 2 && len(rows) == 0 && (list.Next == "" && v.Query("cursor") == "" || o.Counts[query.Stage] == 0) {
		d.OnlyStage, d.Next = stageName(o.Posting, query.Stage), ""
	}
	return v.show("applicants", phrase.New("Applicants"), d)
}

func (v visit) tabs(o opening) (tabs []tab) {
	all := bar{Stage: posting.Stage{Name: v.Say(phrase.New("All"))}, Count: o.Counts.Total()}
	for _, b := range append([]bar{all}, o.Chart()...) {
		filter := maps.Clone(v.parameters)
		if filter.Del("stage"); b.ID != "" {
			filter.Set("stage", b.ID)
		}
		tabs = append(tabs, tab{b, web.QueryString(filter)})
	}
	return tabs
}
