package console

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/interview"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/pipeline/bulk"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Values of the form's field "what". Any other is a saved template's id.
const standardWords, ownWords = "standard", "own"

// toOpening comes before the id of a posting that the talent pool is invited to, in standard words.
const toOpening = "opening:"

type composePage struct {
	Posting         opening
	Filter          string
	Invites         bool
	Chosen          url.Values // the selection, to be sent again
	Sources, Stages []web.Option
	Occupied        []web.Option         // the stages that the selection is in, if it is in several
	Other           string               // the language that is not the posting's
	Panels          [][]*interview.Entry // the slots that an invitation can offer
	People          access.Directory
}

// chosen is the selection as the list's form sent it.
func (v visit) chosen() url.Values {
	chosen := url.Values{
		"id": v.Form["id"], "all": v.Form["all"], "except": v.Form["except"],
		"as_of": v.Form["as_of"], "announcing": v.Form["announcing"], "people": v.Form["people"],
	}
	for id, stage := range v.seenStages() {
		chosen.Set("seen."+id, stage)
	}
	return chosen
}

func (v visit) invites() bool { return strings.HasSuffix(v.path(), "/invitations") }

// compose asks for a message's words, and then shows its preview. There is no redirect, so that the preview can lead back to the words.
func compose(v visit, o opening) error {
	who, err := v.selected(o.ID)
	if err != nil {
		return v.retry(err, listApplicants)
	}
	if !v.Checked("composed") {
		if !v.Form.Has("what") {
			if err := v.suggestMessage(o, who); err != nil {
				return v.retry(err, listApplicants)
			}
		}
		return composeForm(v, o)
	}
	var draft announce.Draft
	var opening string
	switch what := v.Form.Get("what"); what {
	case standardWords:
	case ownWords:
		draft = announce.Draft{Subject: v.Form.Get("subject"), Body: v.Form.Get("body"), Translations: v.translations()}
	default:
		if id, invites := strings.CutPrefix(what, toOpening); invites {
			opening = id
		} else {
			draft.Template = what
		}
	}
	draft.AsTyped = v.Checked("as_typed")
	enclosing := announce.Enclosing{Attachments: v.uploads()}
	for label := range strings.Lines(v.Form.Get("asks")) {
		if label = strings.TrimSpace(label); label != "" {
			enclosing.Asks = append(enclosing.Asks, application.Ask{Label: label})
		}
	}
	var id string
	if standard := v.Form.Get("what") == standardWords; v.invites() {
		invitation := announce.Invitation{Request: who, Draft: draft, Stage: v.Form.Get("stage"), ReplyBy: v.Form.Get("reply_by")}
		invitation.Slots, invitation.Enclosing = v.Form["slots"], enclosing
		id, err = announce.Invite(v.ctx, v.actor, list.Everyone, invitation, "")
	} else {
		r := announce.Request{Request: who, Draft: draft, Notice: standard, Again: v.Checked("again"), Opening: opening, Careers: v.careers()}
		r.Enclosing, r.ReplyBy = enclosing, v.Form.Get("reply_by")
		r.Tells = (v.Checked("tells") || v.Checked("announcing")) && !standard && opening == ""
		if r.Tells {
			r.Request, err = v.ofOneStage(who)
		}
		if err == nil {
			id, err = announce.Send(v.ctx, v.actor, list.Everyone, r, "")
		}
	}
	if err != nil {
		return v.retry(err, with(composeForm, o))
	}
	v.Request.SetPathValue("message", id)
	return showMessage(v)
}

// suggestMessage fills in a new form.
func (v visit) suggestMessage(o opening, who bulk.Request) error {
	v.Form.Set("what", ownWords)
	if v.listing.Told == "false" {
		v.Form.Set("what", standardWords)
		v.Form.Set("tells", "yes")
	}
	if !v.invites() {
		return nil
	}
	v.Form.Set("what", standardWords)
	v.Form.Set("reply_by", v.actor.Now().In(v.Zone()).AddDate(0, 0, 3).Format(time.DateOnly))
	sessions, err := interview.Agenda(v.ctx, v.actor, o.ID)
	if err != nil {
		return err
	}
	// Suggest a stage with slots to come, whatever stage the selected applicants are in.
	stages := slices.DeleteFunc(slices.Clone(o.Pipeline()), func(stage posting.Stage) bool {
		return !slices.ContainsFunc(sessions, func(s *interview.Entry) bool { return s.Stage == stage.ID && s.StartsAt.After(v.actor.Now()) })
	})
	if len(stages) == 0 {
		stages = o.InProcess()
	}
	people, err := v.byStage(who)
	v.Form.Set("stage", fullest(stages, func(stage string) int { return len(people[stage]) }).ID)
	return err
}

// ofOneStage narrows a selection to the stage that the form has picked, since a text announces only one stage.
func (v visit) ofOneStage(who bulk.Request) (bulk.Request, error) {
	people, err := v.byStage(who)
	picked := v.Form.Get("only_stage")
	switch {
	case err != nil, picked == "" && len(people) <= 1:
		return who, err
	case picked == "":
		return who, usererr.At("only_stage", "several_stages", "One text can be the notice of only one stage. Select those of one.")
	case who.Filter == nil:
		who.IDs = people[picked]
		return who, nil
	}
	for stage, ids := range people {
		if stage != picked {
			who.Except = slices.Concat(who.Except, ids)
		}
	}
	return who, nil
}

// occupied offers the stages of the selection, unless it is all in one.
func (v visit) occupied(o opening) (options []web.Option, err error) {
	who, err := v.selected(o.ID)
	if err != nil {
		return nil, err
	}
	people, err := v.byStage(who)
	for _, stage := range o.Pipeline() {
		if count := len(people[stage.ID]); count > 0 && (len(people) > 1 || v.Form.Get("only_stage") != "") {
			options = append(options, web.Option{Value: stage.ID, Label: fmt.Sprintf("%s (%d)", stage.Name, count)})
		}
	}
	return options, err
}

func (v visit) translations() announce.Translations {
	text := func(language string) announce.Text {
		at := "translations." + language
		return announce.Text{Subject: strings.TrimSpace(v.Form.Get(at + ".subject")), Body: strings.TrimSpace(v.Form.Get(at + ".body"))}
	}
	return announce.Translations{Korean: text(phrase.Korean), English: text(phrase.English)}
}

func composeForm(v visit, o opening) error {
	templates, err := announce.Templates(v.ctx, v.actor, o.ID)
	if err != nil {
		return err
	}
	d := composePage{
		Posting: o, Filter: v.filtered(), Invites: v.invites(), Chosen: v.chosen(),
		Stages: stageOptions(o.Pipeline()), Other: phrase.Other(o.Language),
	}
	if d.Occupied, err = v.occupied(o); err != nil {
		return err
	}
	title, standard := phrase.New("Write to applicants"), phrase.New("The notice of each one's stage")
	if d.Invites {
		title, standard = phrase.New("Invite to an interview"), phrase.New("The standard invitation")
		if d.Panels, d.People, err = v.panels(o.ID); err != nil {
			return err
		}
	}
	d.Sources = []web.Option{{Value: standardWords, Label: v.Say(standard)}, {Value: ownWords, Label: v.Say(phrase.New("A text of my own"))}}
	for _, t := range templates {
		d.Sources = append(d.Sources, web.Option{Value: t.ID, Label: t.Name})
	}
	if !d.Invites && (v.Company.PoolDays > 0 || v.listing.Pool == "true") {
		others, err := posting.All(v.ctx, v.actor)
		if err != nil {
			return err
		}
		for _, p := range others {
			if p.ID != o.ID && p.Accepts(v.actor.Now()) && v.manages(p) {
				label := v.Say(phrase.New("Invite those in the talent pool to apply for: %s", p.Title))
				d.Sources = append(d.Sources, web.Option{Value: toOpening + p.ID, Label: label})
			}
		}
	}
	return v.show("compose", title, d)
}

func stageOptions(stages []posting.Stage) (options []web.Option) {
	for _, stage := range stages {
		options = append(options, web.Option{Value: stage.ID, Label: stage.Name})
	}
	return options
}

// composed is what a preview carries of the form that made it, or nil.
func (v visit) composed() url.Values {
	if !v.Form.Has("what") {
		return nil
	}
	carried := maps.Clone(v.Form)
	for _, name := range []string{"composed", "key", "send_at", "when"} {
		carried.Del(name)
	}
	return carried
}
