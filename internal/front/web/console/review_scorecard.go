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
	Posting opening
	Stage   posting.Stage
}

// editScorecard shows the card of the address's stage, or saves it.
func editScorecard(v visit, o opening) error {
	stage, known := o.Stage(cmp.Or(v.listing.Stage, posting.FirstStage))
	if !known {
		return usererr.NotFound("stage_not_found", "The posting has no such stage.")
	}
	form := func(v visit) error { return v.show("scorecard", phrase.New("Scorecard"), scorecardPage{o, stage}) }
	stored := o.Scorecards[stage.ID]
	if !v.Posted() {
		v.fillCriteria(stored)
		v.Form.Set("seen", stored.Revision())
		return form(v)
	}
	err := v.saveScorecard(o, stage.ID, v.readCriteria())
	if refused := usererr.As(err); refused != nil {
		for i, f := range refused.Fields {
			refused.Fields[i].Location = strings.TrimPrefix(f.Location, "scorecards."+stage.ID+".")
		}
	}
	return v.finish(err, form, v.roundPath(o), saved)
}

func (v visit) saveScorecard(o opening, stage string, card posting.Scorecard) error {
	if stored := o.Scorecards[stage]; v.Form.Get("seen") != stored.Revision() {
		v.Form.Set("seen", stored.Revision())
		v.Changes = []web.Change{{Label: v.Say(phrase.New("Scorecard")), Theirs: listCriteria(stored), Mine: listCriteria(card), Both: true}}
		return usererr.Conflict("stale", "Someone else has changed this scorecard since you opened it, so nothing was saved. Save again to replace theirs with yours.")
	}
	edit := posting.Edit{Version: o.Version(), Scorecards: map[string]posting.Scorecard{stage: card}}
	if _, err := o.With(edit, v.actor.Now()); err != nil {
		return err
	}
	outdated, err := review.Outdated(v.ctx, v.actor, list.Everyone, o.ID, edit.Scorecards)
	if err != nil {
		return err
	}
	if said, has := outdated[stage]; has {
		v.Warn("criteria", said)
		if v.Unaccepted() {
			return errAskFirst
		}
	}
	_, err = posting.Update(v.ctx, v.actor, o.ID, edit)
	return err
}

func listCriteria(card posting.Scorecard) string {
	var lines []string
	for _, c := range card.Criteria {
		lines = append(lines, fmt.Sprintf("%s ×%v", c.Label, c.Weight))
	}
	return strings.Join(lines, "\n")
}

func (v visit) fillCriteria(card posting.Scorecard) {
	for _, c := range card.Criteria {
		v.addCriterion(c.ID, c.Label, fmt.Sprint(c.Weight))
	}
}

// addCriterion names a row's fields after its place, as [visit.fillRows] does.
func (v visit) addCriterion(id, label, weight string) {
	row := fmt.Sprintf("criteria[%d]", len(v.Form["criterion"]))
	v.Form.Add("criterion", row)
	v.Form[row+".id"], v.Form[row+".label"], v.Form[row+".weight"] = []string{id}, []string{label}, []string{weight}
}

func (v visit) readCriteria() (card posting.Scorecard) {
	sent := maps.Clone(v.Form)
	v.Form.Del("criterion")
	for _, row := range sent["criterion"] {
		typed := strings.TrimSpace(sent.Get(row + ".weight"))
		weight, _ := strconv.ParseFloat(strings.TrimSuffix(cmp.Or(typed, "1"), "%"), 64) // what is no number is refused as out of range
		card.Criteria = append(card.Criteria, posting.Criterion{ID: sent.Get(row + ".id"), Label: sent.Get(row + ".label"), Weight: weight})
		v.addCriterion(sent.Get(row+".id"), sent.Get(row+".label"), typed)
	}
	return card
}
