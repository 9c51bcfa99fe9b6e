package console

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/catalog"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/hiring/team"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// localTime is the form in which a datetime-local input holds a time.
const localTime = "2006-01-02T15:04"

// postingEditor is the form of a posting as it is stored, which for a new one has no id.
type postingEditor struct {
	visit
	stored  *posting.Posting
	members []*access.Member
	answers catalog.AnswerCounts
	renamed map[string]*company.Template // by stage id: wordings that a new name may not suit
}

func (v visit) blankPosting() *posting.Posting {
	return &posting.Posting{Language: v.Company.Language, RetentionDays: v.Company.RetentionDays, Status: posting.Open}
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
		v.fillRows(p.Questions, p.Pipeline())
		v.see(e.parts(v.Form, p.Questions, p.Pipeline()))
	}
	if p.ID != "" {
		if e.answers, err = catalog.CountAnswers(v.ctx, v.actor, p.ID); err != nil {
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
	ID                           string
	Types, Reviewers, Recruiters []web.Option
	Answered                     map[string]string            // how many, by question id
	Renamed                      map[string]*company.Template // by stage id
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
	d := postingFormPage{ID: e.stored.ID, Types: types, Answered: answered, Renamed: e.renamed}
	d.Reviewers, d.Recruiters = e.circleOptions()
	return v.show("posting-form", title, d)
}

func (e postingEditor) fields() []field {
	fields := []field{
		e.field("title", phrase.New("Title")), e.field("description", phrase.New("Description")), e.field("location", phrase.New("Location")),
		e.field("language", phrase.New("Language")), e.field("closes_at", phrase.New("Deadline")), e.field("followers", phrase.New("Followers")),
	}
	if e.actor.Check(access.SetRetention, e.stored.ID) == nil {
		fields = append(fields, e.field("retention_days", phrase.New("Retention in days")))
	}
	return append(fields, e.circleFields()...)
}

func (e postingEditor) storedFields() url.Values {
	p := e.stored
	stored := url.Values{
		"title": {p.Title}, "description": {p.Description}, "location": {p.Location}, "language": {p.Language},
		"followers": {strings.Join(p.Followers, "\n")}, "retention_days": {strconv.Itoa(p.RetentionDays)},
	}
	maps.Copy(stored, storedCircle(p.Circle))
	if !p.ClosesAt.IsZero() {
		stored.Set("closes_at", p.ClosesAt.In(e.Zone()).Format(localTime))
	}
	return stored
}

func (e postingEditor) parts(form url.Values, questions []posting.Question, stages []posting.Stage) []part {
	return slices.Concat(partsOf(e.fields(), form), e.questionRows().parts(questions), e.stageRows().parts(stages))
}

// mergeAll is [visit.merge] with the questions and the stages.
func (e postingEditor) mergeAll(questions []posting.Question, stages []posting.Stage) error {
	p, stored := e.stored, e.storedFields()
	_, seen := e.seen()
	onlyTheirs := e.compare(e.parts(e.Form, questions, stages), e.parts(stored, p.Questions, p.Pipeline()))
	e.fillRows(e.questionRows().merge(e.visit, questions, p.Questions, seen, onlyTheirs), e.stageRows().merge(e.visit, stages, p.Pipeline(), seen, onlyTheirs))
	return e.adopt(onlyTheirs, e.fields(), stored)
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
	if err := e.askFirst(edit); err != nil {
		return nil, err
	}
	if e.stored.ID != "" {
		return posting.Update(e.ctx, e.actor, e.stored.ID, edit)
	}
	if slices.Equal(stages, e.stored.Pipeline()) {
		edit.Stages = nil // so that they are named in the posting's language
	}
	return posting.Create(e.ctx, e.actor, edit, e.Form.Get("key"))
}

type postingFields struct {
	Title         string   `form:"title"`
	Description   string   `form:"description"`
	Location      string   `form:"location"`
	Language      string   `form:"language"`
	ClosesAt      string   `form:"closes_at"`
	Followers     string   `form:"followers"`
	RetentionDays *string  `form:"retention_days"` // only an admin's form has it
	Reviewers     []string `form:"reviewers"`
	Recruiters    []string `form:"recruiters"`
	Blind         bool     `form:"blind"`
	Restricted    bool     `form:"restricted"`
}

func (e postingEditor) edit(questions []posting.Question, stages []posting.Stage) (posting.Edit, error) {
	form, err := web.Bind[postingFields](e.Form)
	if err != nil {
		return posting.Edit{}, err
	}
	edit := posting.Edit{
		Version: e.stored.Version(), Title: &form.Title, Description: &form.Description, Location: &form.Location, Language: &form.Language,
		Questions: &questions, Stages: &stages, Followers: new(items(form.Followers, "\n,; ")),
		Reviewers: &form.Reviewers, Recruiters: &form.Recruiters, Blind: &form.Blind, Restricted: &form.Restricted,
	}
	if form.RetentionDays != nil {
		edit.RetentionDays = days(*form.RetentionDays)
	}
	// An untouched deadline keeps its seconds.
	if entered := form.ClosesAt; entered != e.storedFields().Get("closes_at") {
		at, err := time.ParseInLocation(localTime, entered, e.Zone())
		if err != nil && entered != "" {
			return edit, refusal.At("closes_at", "bad_time", "Enter a date that exists, and a time. Or clear all of it.")
		}
		edit.ClosesAt = &at
	}
	return edit, nil
}

// days reads a retention. What is no number becomes one that the domain refuses, with its range.
func days(text string) *int {
	if text = strings.TrimSpace(text); text == "" {
		return new(0)
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		n = -1
	}
	return &n
}
