package console

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/search"
	"jiwon/internal/platform/phrase"
)

// localTime is the form in which a datetime-local input holds a time.
const localTime = "2006-01-02T15:04"

// postingEditor is a posting's form. For a new posting, stored has no id.
type postingEditor struct {
	visit
	stored  *posting.Posting
	members []*access.Member
	answers search.AnswerCounts
	renamed map[string]*company.Template // by stage id: wordings that a new name may not suit
}

func (v visit) blankPosting() *posting.Posting {
	return &posting.Posting{
		Language: v.Company.Language, Retention: posting.UsualRetention(v.Company),
		Status: posting.Open, Markdown: true, Digest: posting.UsualDigest,
	}
}

func newPosting(v visit) error             { return runEditor(v, v.blankPosting()) }
func editPosting(v visit, o opening) error { return runEditor(v, o.Posting) }

// runEditor shows the form, or saves it.
func runEditor(v visit, p *posting.Posting) (err error) {
	e := postingEditor{visit: v, stored: p, renamed: map[string]*company.Template{}}
	if e.members, err = team.Colleagues(v.ctx, v.actor); err != nil {
		return err
	}
	if !v.Posted() {
		maps.Copy(v.Form, e.storedFields())
		v.fillRows(append(slices.Clone(p.Questions), block(v.Query("block"), v.Query("language"))...), p.Pipeline())
		v.See(e.parts(v.Form, p.Questions, p.Pipeline()))
	}
	if p.ID != "" {
		if e.answers, err = search.CountAnswers(v.ctx, v.actor, p.ID); err != nil {
			return err
		}
	}
	if !v.Posted() {
		return e.show(v)
	}
	result, err := e.save()
	if err != nil {
		return v.retry(err, e.show)
	}
	return v.done(v.opening(result).Path, saved)
}

type postingFormPage struct {
	ID                                   string
	Version                              int
	Language                             string // of the stages' names
	Plain                                bool   // the stored description is not Markdown
	Types, PartTypes, Employments, Needs []web.Option
	Digests, Rules, Outcomes             []web.Option
	Owners, Reviewers, Recruiters        []web.Option
	BlindStages, BlindFiles              []web.Option
	Answered                             map[string]string            // how many, by question id
	Renamed                              map[string]*company.Template // by stage id
}

func (e postingEditor) show(v visit) error {
	title := phrase.New("Edit the posting")
	if e.stored.ID == "" {
		title = phrase.New("New posting")
	}
	var types []web.Option
	for _, kind := range posting.QuestionTypes {
		types = append(types, web.Option{Value: string(kind), Label: v.Say(questionTypes()[kind])})
	}
	answered := map[string]string{}
	for id := range e.answers.By {
		answered[id] = e.answerCount(id)
	}
	d := postingFormPage{
		ID: e.stored.ID, Version: e.stored.Version(), Language: e.stored.Language, Plain: e.plain(),
		Types: types, PartTypes: types[:len(posting.PartTypes)], Employments: v.employments(), Needs: v.needs(),
		Digests: v.digests(), Rules: v.rules(), Outcomes: v.outcomes(), Answered: answered, Renamed: e.renamed,
	}
	d.Reviewers, d.Recruiters = e.teamOptions()
	d.Owners = append([]web.Option{{Label: v.Say(phrase.New("Nobody"))}}, d.Reviewers...)
	d.BlindStages, d.BlindFiles = e.blindOptions()
	return v.show("posting-form", title, d)
}

// plain reports whether the description is plain text, as it stays until someone ticks Markdown.
func (e postingEditor) plain() bool { return !e.stored.Markdown && e.stored.Description != "" }

func (e postingEditor) fields() []web.Tracked {
	fields := []web.Tracked{
		e.Track("title", phrase.New("Title")), e.Track("description", phrase.New("Description")), e.Track("location", phrase.New("Location")),
		e.Track("language", phrase.New("Language")), e.Track("closes_at", phrase.New("Deadline")), e.Track("followers", phrase.New("Followers")),
		e.Track("team", phrase.New("Team")), e.Track("target", phrase.New("Target")),
	}
	words := map[string]string{"yes": e.Say(phrase.New("On"))}
	for _, option := range slices.Concat(e.employments(), e.needs(), e.digests(), e.rules()) {
		words[option.Value] = option.Label
	}
	fields = append(fields, worded(words,
		e.Track("digest", phrase.New("Mail to followers")),
		e.Track("employment_type", phrase.New("Type of employment")),
		e.Track("opens_at", phrase.New("Opens")), e.Track("markdown", phrase.New("Markdown")),
		e.Track("remote", phrase.New("Remote work")), e.Track("fields.phone", phrase.New("Phone")),
		e.Track("fields.photo", phrase.New("Photo")), e.Track("fields.resume", phrase.New("Résumé")))...)
	if e.actor.Check(access.SetRetention, e.stored.ID) == nil {
		fields = append(fields, e.Track("retention_days", phrase.New("Retention in days")))
		fields = append(fields, worded(words, e.Track("retention_rule", phrase.New("Retention counts from")))...)
	}
	return append(fields, e.teamFields()...)
}

func (e postingEditor) storedFields() url.Values {
	p, needs := e.stored, e.stored.Fields.Spelled()
	stored := url.Values{
		"digest": {string(p.Digest)}, "team": {p.Team}, "target": {emptyIfZero(p.Target)}, "employment_type": {string(p.Employment)},
		"fields.phone": {string(needs.Phone)}, "fields.photo": {string(needs.Photo)},
		"fields.resume": {string(needs.Resume)}, "title": {p.Title}, "description": {p.Description},
		"location": {p.Location}, "language": {p.Language}, "followers": {strings.Join(p.Followers, "\n")},
		"retention_days": {emptyIfZero(p.RetentionDays + p.DecisionDays)}, "retention_rule": {fromDecision},
	}
	maps.Copy(stored, storedTeam(p.PostingTeam))
	if p.RetentionDays > 0 {
		stored.Set("retention_rule", fromClosing)
	}
	if p.Remote {
		stored.Set("remote", "yes")
	}
	if !e.plain() {
		stored.Set("markdown", "yes")
	}
	for name, at := range map[string]time.Time{"opens_at": p.OpensAt, "closes_at": p.ClosesAt} {
		if !at.IsZero() {
			stored.Set(name, at.In(e.Zone()).Format(localTime))
		}
	}
	return stored
}

func (e postingEditor) parts(form url.Values, questions []posting.Question, stages []posting.Stage) []web.Part {
	return slices.Concat(web.PartsOf(e.fields(), form), e.questionRows().parts(questions), e.stageRows().parts(stages))
}

// mergeAll is [web.Visit.Merge] with the questions and the stages.
func (e postingEditor) mergeAll(questions []posting.Question, stages []posting.Stage) error {
	p, stored := e.stored, e.storedFields()
	_, seen := e.Seen()
	onlyTheirs := e.Compare(e.parts(e.Form, questions, stages), e.parts(stored, p.Questions, p.Pipeline()))
	questions = e.questionRows().merge(e.visit, questions, p.Questions, seen, onlyTheirs)
	stages = e.stageRows().merge(e.visit, stages, p.Pipeline(), seen, onlyTheirs)
	e.fillRows(questions, stages)
	return e.Adopt(onlyTheirs, e.fields(), stored)
}

func (e postingEditor) save() (*posting.Counted, error) {
	questions, stages := e.readRows()
	e.fillRows(questions, stages)
	if e.stored.ID != "" {
		if err := e.mergeAll(questions, stages); err != nil {
			return nil, err
		}
	}
	edit, err := e.edit(questions, stages)
	if err != nil {
		return nil, err
	}
	e.warnOfStageNames(stages)
	if err := e.askFirst(edit); err != nil {
		return nil, err
	}
	if e.stored.ID != "" {
		return posting.Update(e.ctx, e.actor, e.stored.ID, edit)
	}
	if slices.EqualFunc(stages, e.stored.Pipeline(), func(a, b posting.Stage) bool {
		return a.ID == b.ID && a.Name == b.Name && a.Means() == b.Means() && *a.Names == posting.StageNames{}
	}) {
		edit.Stages = nil // so that they are named in the posting's language
	}
	return posting.Create(e.ctx, e.actor, edit, e.Form.Get("key"))
}
