package console

import (
	"net/url"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

type positionsPage struct {
	Posting            opening
	Questions, Members []web.Option
	Positions          []string
}

// positionField names a form field of one position, as a user error does.
func positionField(position, setting string) string { return "positions." + position + "." + setting }

// editPositions shows a posting's position question and each position's settings, or saves them.
func editPositions(v visit, o opening) error {
	members, err := team.Colleagues(v.ctx, v.actor)
	if err != nil {
		return err
	}
	d, words := positionsPage{Posting: o, Positions: o.PositionNames(), Questions: []web.Option{{}}}, access.NamesOf(members)
	for _, m := range members {
		d.Members = append(d.Members, web.Option{Value: m.ID, Label: words[m.ID]})
	}
	for _, q := range o.Questions {
		if words[q.ID] = q.Label; q.NamesPositions() {
			d.Questions = append(d.Questions, web.Option{Value: q.ID, Label: q.Label})
		}
	}
	fields, stored := v.positionFields(o.Posting)
	fields = worded(words, fields...)
	form := func(v visit) error { return v.show("positions", phrase.New("Positions"), d) }
	if v.Open(fields, stored); !v.Posted() {
		return form(v)
	}
	if err = v.Merge(fields, stored); err == nil {
		err = v.savePositions(o, members)
	}
	return v.finish(err, form, o.Path+"/positions", saved)
}

func (v visit) positionFields(p *posting.Posting) ([]web.Tracked, url.Values) {
	fields := []web.Tracked{v.Track("position_question", phrase.New("The question that gives the position"))}
	stored := url.Values{"position_question": {p.PositionQuestion}}
	for _, name := range p.PositionNames() {
		target, reviewers := positionField(name, "target"), positionField(name, "reviewers")
		fields = append(fields,
			v.Track(target, phrase.New("%s: %s", name, v.Say(phrase.New("Target")))),
			v.Track(reviewers, phrase.New("%s: %s", name, v.Say(phrase.New("Reviewers")))))
		stored[target], stored[reviewers] = []string{emptyIfZero(p.Positions[name].Target)}, p.ByPosition[name]
	}
	return fields, stored
}

func (v visit) savePositions(o opening, members []*access.Member) error {
	question := v.Form.Get("position_question")
	edit := posting.Edit{Version: o.Version(), PositionQuestion: &question, Positions: map[string]posting.PositionEdit{}}
	for _, name := range o.PositionNames() {
		if question == o.PositionQuestion {
			edit.Positions[name] = posting.PositionEdit{
				Target: whole(v.Form.Get(positionField(name, "target"))), Reviewers: new(v.Form[positionField(name, "reviewers")]),
				Remove: v.Checked(positionField(name, "remove")),
			}
		}
	}
	next, err := o.With(edit, v.actor.Now())
	if err != nil {
		return err
	}
	for _, doubt := range next.Repositioned(o.Posting) {
		v.Warn("positions", doubt.Message, doubt.Message.Args...)
	}
	for _, m := range members {
		if m.SeesThrough(next.PostingTeam) && next.HasReviewer(m.ID) && !o.HasReviewer(m.ID) {
			v.Warn("positions", m.SeesThroughWarning(), m.ID)
		}
	}
	if v.Unaccepted() {
		return errAskFirst
	}
	_, err = posting.Update(v.ctx, v.actor, o.ID, edit)
	return err
}

func positionOptions(p *posting.Posting) (options []web.Option) {
	for _, name := range p.PositionNames() {
		options = append(options, web.Option{Value: name, Label: name})
	}
	return options
}

// withPositions adds to a reviewer's name the positions that they are named for.
func withPositions(name string, p *posting.Posting, memberID string) string {
	if positions := p.PositionsOf(memberID); len(positions) > 0 {
		return name + " (" + strings.Join(positions, ", ") + ")"
	}
	return name
}

// positionTab leads to one position of a list or a report or, without a position, to all of it.
type positionTab struct {
	Position      string
	Count, Target int
	Filter        string // a query string
}

func (v visit) positionTabs(p *posting.Posting, counts map[string]int) (tabs []positionTab) {
	only := v.actor.Who().LimitedTo(p.PostingTeam)
	for _, name := range p.PositionNames() {
		if only == nil || slices.Contains(only, name) {
			tabs = append(tabs, positionTab{name, counts[name], p.Positions[name].Target, v.filteredWith("position", name)})
		}
	}
	if len(tabs) < 2 {
		return nil
	}
	return slices.Insert(tabs, 0, positionTab{Filter: v.filteredWith("position", "")})
}
