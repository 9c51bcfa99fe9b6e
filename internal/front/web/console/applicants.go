package console

import (
	"net/url"
	"slices"

	"jiwon/internal/desk"
	"jiwon/internal/front/web"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
	"jiwon/internal/search"
)

// filter is the parameters that narrow the list. They travel with every link from it, so that
// "next" and "back" stay inside it.
func (v visit) filter() url.Values {
	filter := url.Values{}
	for _, name := range []string{"q", "posting_id", "stage", "duplicate", "answer"} {
		for _, value := range v.Request.URL.Query()[name] {
			if value != "" {
				filter.Add(name, value)
			}
		}
	}
	return filter
}

// filtered is the filter as the end of an address.
func (v visit) filtered() string { return web.QueryString(v.filter()) }

func (v visit) query() desk.Query {
	filter := v.filter()
	query := desk.Query{Text: filter.Get("q"), PostingID: filter.Get("posting_id"), Stage: filter.Get("stage"), Answers: filter["answer"]}
	if filter.Has("duplicate") {
		query.Duplicate = new(filter.Get("duplicate") == "true")
	}
	return query
}

// row is an applicant in the list.
type row struct {
	*search.Summary
	Posting, StageName, Picture string
	Ticked                      bool
}

// tab leads to one stage of the list or, without a stage, to all of it.
type tab struct {
	bar
	Filter string
}

func listApplicants(v visit) error {
	query := v.query()
	d := data{"Filter": v.filtered(), "Query": v.filter()}
	if query.PostingID != "" {
		o, err := v.posting(query.PostingID)
		if err != nil {
			return err
		}
		d["Posting"], d["Tabs"], d["Movable"] = o, v.tabs(o), o.Posting.Posting
		if query.Stage != "" && len(v.filter()) == 2 {
			d["OnlyStage"] = stageName(o.Posting.Posting, query.Stage)
		}
	}
	postings, err := v.staff.AllPostings(v.ctx)
	if err != nil {
		return err
	}
	list, err := v.staff.Find(v.ctx, query, v.paging())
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
		if r.Picture, err = v.picture(a.Thumbnail); err != nil {
			return err
		}
		rows, shown[a.PostingID] = append(rows, r), postings[i]
	}
	if len(shown) == 1 { // stages belong to a posting, so only applicants of one move together
		d["Movable"] = shown[rows[0].PostingID]
	}
	d["Postings"], d["Rows"], d["Next"] = postings, rows, list.Next
	return v.show("applicants", phrase.New("Applicants"), d)
}

func (v visit) picture(object string) (string, error) {
	if object == "" {
		return "", nil
	}
	return v.staff.Bucket.Link(v.ctx, object)
}

func (v visit) tabs(o opening) (tabs []tab) {
	all := bar{Stage: posting.Stage{Name: v.Say(phrase.New("All"))}, Count: o.Counts.Total()}
	for _, b := range append([]bar{all}, o.Chart()...) {
		filter := v.filter()
		if filter.Del("stage"); b.ID != "" {
			filter.Set("stage", b.ID)
		}
		tabs = append(tabs, tab{b, web.QueryString(filter)})
	}
	return tabs
}
