package console

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/review"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

type scorecardPage struct {
	Posting  opening
	Stage    posting.Stage
	Position string       // empty for the stage's own card
	Answers  []web.Option // that can earn a bonus
	Filter   string
}

// editScorecard shows the card of the address's stage and position, or saves it.
func editScorecard(v visit, o opening) error {
	stage, known := o.Stage(cmp.Or(v.listing.Stage, posting.FirstStage))
	d := scorecardPage{Posting: o, Stage: stage, Position: v.listing.Position, Filter: v.filteredWith("stage", stage.ID)}
	if !known {
		return usererr.NotFound("stage_not_found", "The posting has no such stage.")
	} else if d.Position != "" && !o.HasPosition(d.Position) {
		return o.CheckPosition(d.Position)
	}
	for _, q := range o.Questions {
		for _, option := range q.Options {
			d.Answers = append(d.Answers, web.Option{Value: q.ID + ":" + option, Label: q.Label + ": " + option})
		}
	}
	form := func(v visit) error { return v.show("scorecard", phrase.New("Scorecard"), d) }
	stored := o.StoredCard(stage.ID, d.Position)
	if !v.Posted() {
		v.Form.Set("seen", stored.Revision())
		if d.Position != "" && !o.HasOwnCard(stage.ID, d.Position) {
			stored.Bonuses = nil // it goes on getting the stage's
		}
		v.fillScorecard(stored)
		return form(v)
	}
	err := v.saveScorecard(d, stored, v.readScorecard())
	if refused := usererr.As(err); refused != nil {
		for i, f := range refused.Fields {
			_, at, _ := strings.Cut(f.Location, "scorecards."+stage.ID+".")
			refused.Fields[i].Location = strings.NewReplacer(".percent", ".points", ".equals", ".question").Replace(cmp.Or(at, f.Location))
		}
	}
	return v.finish(err, form, o.Path+"/reviews"+v.filteredWith("position", ""), saved)
}

func (v visit) saveScorecard(d scorecardPage, stored, card posting.Scorecard) error {
	o := d.Posting
	if v.Form.Get("seen") != stored.Revision() {
		v.Form.Set("seen", stored.Revision())
		v.Changes = []web.Change{{Label: v.Say(phrase.New("Scorecard")), Theirs: v.wordCard(stored), Mine: v.wordCard(card), Both: true}}
		return usererr.Conflict("stale", "Someone else has changed this scorecard since you opened it, so nothing was saved. Save again to replace theirs with yours.")
	}
	cards := map[string]posting.Scorecard{d.Stage.ID: card}
	edit := posting.Edit{Version: o.Version(), Scorecards: cards}
	if d.Position != "" {
		edit.Scorecards, edit.Positions = nil, map[string]posting.PositionEdit{d.Position: {Scorecards: cards}}
	}
	next, err := o.With(edit, v.actor.Now())
	if err != nil {
		return err
	}
	outdated, err := review.Outdated(v.ctx, v.actor, list.Everyone, o.Posting, next)
	if err != nil {
		return err
	}
	if said, has := outdated[d.Stage.ID]; has {
		v.Warn("criteria", said)
		if v.Unaccepted() {
			return errAskFirst
		}
	}
	_, err = posting.Update(v.ctx, v.actor, o.ID, edit)
	return err
}

func (v visit) wordCard(card posting.Scorecard) string {
	var lines []string
	for _, c := range card.Criteria {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s ×%v\n%s", c.Label, c.Weight, c.Guidance)))
	}
	for _, b := range card.Bonuses {
		lines = append(lines, b.Equals+" "+b.String())
	}
	return strings.Join(append(lines, v.Say(phrase.New("Scores from 1 to %s", card.Scale.Top()))), "\n")
}

func (v visit) fillScorecard(card posting.Scorecard) {
	v.Form.Set("scale", strconv.Itoa(card.Scale.Top()))
	for _, c := range card.Criteria {
		v.addRow("criterion", "criteria", map[string]string{"id": c.ID, "label": c.Label, "weight": fmt.Sprint(c.Weight), "guidance": c.Guidance})
	}
	for _, b := range card.Bonuses {
		v.addRow("bonus", "bonus", map[string]string{"question": b.Question + ":" + b.Equals, "points": strings.TrimPrefix(b.String(), "+")})
	}
}

// addRow names a row's fields after its place in a list, as [visit.fillRows] does. The field kind has the rows' names.
func (v visit) addRow(kind, list string, values map[string]string) {
	row := fmt.Sprintf("%s[%d]", list, len(v.Form[kind]))
	v.Form.Add(kind, row)
	for name, value := range values {
		v.Form.Set(row+"."+name, value)
	}
}

// readScorecard takes what is no number for 0, which the command refuses as out of range.
func (v visit) readScorecard() (card posting.Scorecard) {
	sent := maps.Clone(v.Form)
	card.Scale = posting.Scale(*whole(sent.Get("scale")))
	v.Form["criterion"], v.Form["bonus"] = nil, nil
	for _, row := range sent["criterion"] {
		typed := strings.TrimSpace(sent.Get(row + ".weight"))
		c := posting.Criterion{ID: sent.Get(row + ".id"), Label: sent.Get(row + ".label"), Guidance: sent.Get(row + ".guidance")}
		c.Weight, _ = strconv.ParseFloat(strings.TrimSuffix(cmp.Or(typed, "1"), "%"), 64)
		card.Criteria = append(card.Criteria, c)
		v.addRow("criterion", "criteria", map[string]string{"id": c.ID, "label": c.Label, "weight": typed, "guidance": c.Guidance})
	}
	for _, row := range sent["bonus"] {
		var b posting.Bonus
		b.Question, b.Equals, _ = strings.Cut(sent.Get(row+".question"), ":")
		typed, isPercent := strings.CutSuffix(strings.TrimSpace(sent.Get(row+".points")), "%")
		if b.Points, _ = strconv.ParseFloat(strings.TrimSpace(typed), 64); isPercent {
			b.Points, b.Percent = 0, b.Points
		}
		card.Bonuses = append(card.Bonuses, b)
		v.addRow("bonus", "bonus", map[string]string{"question": sent.Get(row + ".question"), "points": sent.Get(row + ".points")})
	}
	return card
}
