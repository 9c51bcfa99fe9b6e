package console

import (
	"strings"

	"jiwon/internal/hiring/search/views"
)

// savedView is a link to a saved view.
type savedView struct {
	views.View
	Filter  string // its query string
	Current bool
}

// viewQuery is the list's parameters as a view keeps them.
func (v visit) viewQuery() string {
	return strings.TrimPrefix(v.filteredWith("posting_id", "", "cursor", "", "at", "", "view", "", "as", ""), "?")
}

func (v visit) savedViews(postingID string) (links []savedView, err error) {
	all, err := views.Of(v.ctx, v.actor, postingID)
	for _, view := range all {
		filter := strings.TrimSuffix("?posting_id="+postingID+"&"+view.Query, "&")
		links = append(links, savedView{view, filter, view.Query == v.viewQuery()})
	}
	return links, err
}

// changeViews saves the list as a view, or removes one.
func changeViews(v visit, o opening) (err error) {
	said := saved
	if id := v.Form.Get("remove"); id != "" {
		err, said = views.Remove(v.ctx, v.actor, o.ID, id), removed
	} else {
		_, err = views.Add(v.ctx, v.actor, o.ID, v.Form.Get("name"), v.viewQuery(), v.Form.Get("key"))
	}
	return v.finish(err, listApplicants, "/applicants"+v.filteredWith("posting_id", o.ID), said)
}
