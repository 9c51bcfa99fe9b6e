package console

import (
	"strings"

	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type pastedPage struct {
	Posting opening
	Movable *posting.Posting
	Found   *list.Page // nil until a list has been pasted
	Tags    []list.Tag
	Filter  string
}

// pastePeople selects the people in a pasted column of emails or numbers. The column travels in forms, since it would
// not fit an address.
func pastePeople(v visit, o opening) error {
	d := pastedPage{Posting: o, Movable: o.Posting, Filter: "?posting_id=" + o.ID}
	if pasted := v.Form.Get("people"); v.Posted() && strings.TrimSpace(pasted) == "" {
		v.Refuse(usererr.At("people", "required", "This is required."))
	} else if v.Posted() {
		found, err := list.Find(v.ctx, v.actor, list.Query{Filter: search.Filter{PostingID: o.ID, People: pasted}}, v.paging())
		switch {
		case usererr.Is(err, usererr.KindInvalid):
			v.Refuse(err)
		case err != nil:
			return err
		default:
			d.Found, d.Tags = found, found.Tags()
		}
	}
	return v.show("pasted", phrase.New("Select from a pasted list"), d)
}
