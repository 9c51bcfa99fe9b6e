package console

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/search"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

var errAskFirst = usererr.Conflict("needs_confirming", "Nothing has been saved yet. Check what is marked, and save again.")

// askFirst refuses an edit that is allowed but may be a mistake, until its warnings have been shown.
func (e postingEditor) askFirst(edit posting.Edit) error {
	now := e.actor.Now()
	next, err := e.stored.With(edit, now)
	if err != nil {
		return err
	}
	e.warnOfEnd(next, now)
	e.warnOfAnswers(next)
	e.warnOfDuplicates(next)
	e.warnOfTeam(next)
	for _, caution := range next.Cautions(e.stored) {
		e.Warn(caution.Location, caution.Message, caution.Location)
	}
	for _, doubt := range next.RenamedFinals(e.stored) {
		e.Warn(doubt.Location, doubt.Message, doubt.Message.Args...)
	}
	if err := cmp.Or(e.warnOfOptions(next), e.warnOfRule(next)); err != nil {
		return err
	}
	settled, err := e.settleWordings(*edit.Stages, next)
	if err == nil && (!settled || e.Unaccepted()) {
		return errAskFirst
	}
	return err
}

func (e postingEditor) warnOfEnd(next *posting.Posting, now time.Time) {
	switch {
	case !e.stored.Accepts(now) || next.Accepts(now):
	case !next.Published(now) && e.stored.ID != "":
		e.Warn("opens_at", phrase.New("The posting is open now. It will be hidden until %s.", e.Time(next.OpensAt)), next.OpensAt.String())
	case !next.ClosesAt.IsZero() && !now.Before(next.ClosesAt):
		warning := phrase.New("%s has passed, so the posting will be closed at once. Check the year.", e.Time(next.ClosesAt))
		e.Warn("closes_at", warning, next.ClosesAt.String())
	}
	switch at := next.EraseAt(); {
	case at.IsZero() || at.Equal(e.stored.EraseAt()):
	case next.Over(now):
		e.Warn("retention_days", phrase.New("That time is over, so the posting and all its applicants will be erased at once."), at.String())
	case at.Equal(next.SparesUntil):
		e.Warn("retention_days", phrase.New("It will be erased with its applicants on %s.", e.Date(at)), fmt.Sprint(next.Retention))
	}
}

// warnOfRule says how many the edit erases sooner, and when.
func (e postingEditor) warnOfRule(next *posting.Posting) error {
	if e.stored.ID == "" {
		return nil
	}
	sooner, err := privacy.SoonerAfter(e.ctx, e.actor, list.Everyone, e.stored, next)
	at := "retention_days"
	if next.Retention == e.stored.Retention && !maps.Equal(next.OutcomesSince, e.stored.OutcomesSince) {
		at = "stages"
	}
	if len(sooner.IDs) > 0 {
		e.Warn(at, sooner.Warning(e.Date), fmt.Sprint(next.Retention), strconv.Itoa(len(sooner.IDs)))
	}
	return err
}

func (e postingEditor) answerCount(questionID string) string {
	return e.counted(e.answers.By[questionID])
}

// counted writes a count of applicants, as a lower bound if not all were read.
func (e postingEditor) counted(n int) string {
	if e.answers.Partial {
		return e.Say(phrase.New("%s or more", n))
	}
	return strconv.Itoa(n)
}

// warnOfOptions warns of each option that was chosen, and is renamed or removed.
func (e postingEditor) warnOfOptions(next *posting.Posting) error {
	var gone []search.Option
	locations, before := map[string]string{}, posting.WithParts(e.stored.Questions)
	look := func(id string, q posting.Question, row string) {
		was, _ := posting.FindQuestion(before, id)
		for _, option := range was.Options {
			if q.HasOptions() && !slices.Contains(q.Options, option) && e.answers.Any(id) {
				gone, locations[id] = append(gone, search.Option{Question: id, Text: option}), row+".options"
			}
		}
	}
	for i, q := range next.Questions {
		look(q.ID, q, fmt.Sprintf("questions[%d]", i))
		for j, part := range q.Questions {
			look(posting.PartID(q.ID, part.ID), part, fmt.Sprintf("questions[%d].questions[%d]", i, j))
		}
	}
	if len(gone) == 0 {
		return nil
	}
	counts, err := search.CountOptions(e.ctx, e.actor, next.ID, gone)
	for _, option := range gone {
		if counts[option] > 0 || e.answers.Partial {
			e.Warn(locations[option.Question], phrase.New(
				"Applicants who chose “%s”: %s. Their answers keep these words, so a filter on another option will not find them.",
				option.Text, e.counted(counts[option])), option.Question, option.Text)
		}
	}
	return err
}

func (e postingEditor) warnOfAnswers(next *posting.Posting) {
	for _, was := range e.stored.Questions {
		if q, asked := next.Question(was.ID); asked && q.Type == was.Type {
			e.warnOfParts(was, q)
		}
		switch i := slices.IndexFunc(next.Questions, func(q posting.Question) bool { return q.ID == was.ID }); {
		case !e.answers.Any(was.ID):
		case i < 0:
			e.Warn("questions", phrase.New("Answers given to “%s”: %s. They stay on the applicants' pages and in exports. Nobody else will be asked.", was.Label, e.answerCount(was.ID)), was.ID)
		case next.Questions[i].Label != was.Label:
			e.Warn(fmt.Sprintf("questions[%d].label", i), phrase.New("Answers given to “%s”: %s. They will show under the new wording. To ask something else, remove this question and add a new one.",
				was.Label, e.answerCount(was.ID)), was.ID, next.Questions[i].Label)
		case next.Questions[i].Type != was.Type:
			e.Warn(fmt.Sprintf("questions[%d].type", i),
				phrase.New("Answers given to “%s”: %s. They stay as they were given, and may not suit the new kind.",
					was.Label, e.answerCount(was.ID)), was.ID)
		}
	}
}

func (e postingEditor) warnOfParts(was, group posting.Question) {
	for _, old := range was.Questions {
		id := posting.PartID(was.ID, old.ID)
		switch part, asked := posting.FindQuestion(group.Questions, old.ID); {
		case !e.answers.Any(id):
		case !asked:
			e.Warn("questions", phrase.New("Answers given to “%s”: %s. They stay on the applicants' pages and in exports. Nobody else will be asked.", old.Label, e.answerCount(id)), id)
		case part.Label != old.Label:
			e.Warn("questions", phrase.New("Answers given to “%s”: %s. They will show under the new wording. To ask something else, remove this question and add a new one.", old.Label, e.answerCount(id)), id, part.Label)
		}
	}
}

// warnOfDuplicates warns of the second of two rows with one name, unless both had it before.
func (e postingEditor) warnOfDuplicates(next *posting.Posting) {
	for i, q := range next.Questions {
		kept := func(q posting.Question) bool { was, _ := e.stored.Question(q.ID); return was.Label == q.Label }
		if slices.ContainsFunc(next.Questions[:i], func(other posting.Question) bool {
			return strings.EqualFold(other.Label, q.Label) && (!kept(other) || !kept(q))
		}) {
			e.Warn(fmt.Sprintf("questions[%d].label", i), phrase.New("Another question is also called “%s”.", q.Label), q.Label)
		}
	}
	for i, s := range next.Stages {
		kept := func(s posting.Stage) bool { was, found := e.stored.Stage(s.ID); return found && was.Name == s.Name }
		if slices.ContainsFunc(next.Stages[:i], func(other posting.Stage) bool {
			return strings.EqualFold(other.Name, s.Name) && (!kept(other) || !kept(s))
		}) {
			e.Warn(fmt.Sprintf("stages[%d].name", i), phrase.New("Another stage is also called “%s”.", s.Name), s.Name)
		}
	}
}

// settleWordings reports whether the editor has said, for each renamed stage that has a wording of
// its own, what it should send. A stage that is to send the general notice gets a template name that
// no other posting has, so that it can be given its own wording later.
func (e postingEditor) settleWordings(stages []posting.Stage, next *posting.Posting) (settled bool, err error) {
	settings, err := company.GetSettings(e.ctx, e.actor)
	if err != nil {
		return false, err
	}
	settled = true
	for i, stage := range next.Stages {
		was, found := e.stored.Stage(stage.ID)
		if !found || was.Name == stage.Name || settings.Templates.Own(was.TemplateName(), next.Language) == "" {
			continue
		}
		e.renamed[stage.ID] = new(settings.Templates.Notice(was.TemplateName(), next.Language))
		switch e.Form.Get("notice." + stage.ID) {
		case "general":
			stages[i].Template = ident.Hash(e.Key(), stage.ID)[:12]
		case "keep":
		default:
			settled = false
		}
	}
	return settled, nil
}
