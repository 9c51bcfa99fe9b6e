package posting

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"jiwon/internal/hiring/company"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// FirstStage is where every applicant starts. Its id is fixed, so an application
// need not wait for the posting's stages to exist.
const FirstStage = "applied"

const (
	maxStages    = 30
	maxStageName = 50
)

// Stage is one step of a posting's pipeline.
type Stage struct {
	ID       string      `json:"id,omitempty" doc:"Leave it out to add a stage."`
	Name     string      `json:"name"`
	Template string      `json:"template,omitempty" doc:"The name of its notice's template, if that is not its id. Left out, it stays as it is."`
	Outcome  Outcome     `json:"outcome,omitempty" enum:"in_process,hired,not_hired" doc:"What being in it means. Left out, it stays as it is."`
	Names    *StageNames `json:"names,omitempty" doc:"For those who applied in another language than the posting's. Left out, they stay as they are unless name changes. A standard name is translated without them."`
}

// TemplateName names the template of the stage's notice.
func (s Stage) TemplateName() string { return cmp.Or(s.Template, s.ID) }

// NoticeName is [Stage.TemplateName] if the company has such a template. Otherwise the notice follows the outcome.
func (s Stage) NoticeName(own company.Templates, language string) string {
	switch {
	case own.Own(s.TemplateName(), language) != "":
		return s.TemplateName()
	case s.Means() == Hired:
		return company.HireTemplate
	case s.Means() == NotHired:
		return company.RejectionTemplate
	}
	return company.NoticeTemplate
}

// Notice is the template that tells an applicant of the stage.
func (s Stage) Notice(own company.Templates, language string) company.Template {
	return own.Notice(s.NoticeName(own, language), language)
}

// DefaultStages returns the stages that a new posting gets.
func DefaultStages(language string) []Stage {
	return []Stage{
		{ID: FirstStage, Name: phrase.New("Applied").In(language)},
		{ID: "screening", Name: phrase.New("Screening").In(language)},
		{ID: "interview", Name: phrase.New("Interview").In(language)},
		{ID: "offer", Name: phrase.New("Offer").In(language)},
		{ID: "hired", Name: phrase.New("Hired").In(language)},
		{ID: "rejected", Name: phrase.New("Rejected").In(language)},
	}
}

// Pipeline returns the posting's stages or, until they exist, those it will get.
func (p *Posting) Pipeline() []Stage {
	if len(p.Stages) == 0 {
		return DefaultStages(p.Language)
	}
	return p.Stages
}

// Stage finds a stage of the pipeline by its id. For a removed stage it reports false, but still returns the name.
func (p *Posting) Stage(id string) (Stage, bool) {
	if stages := p.Pipeline(); placeOf(stages, id) >= 0 {
		return stages[placeOf(stages, id)], true
	}
	if i := placeOf(p.RemovedStages, id); i >= 0 {
		return p.RemovedStages[i], false
	}
	return Stage{ID: id, Name: id}, false
}

// StageName is the name of a stage, even of one that has been removed.
func (p *Posting) StageName(id string) string {
	stage, _ := p.Stage(id)
	return stage.Name
}

func placeOf(stages []Stage, id string) int {
	return slices.IndexFunc(stages, func(s Stage) bool { return s.ID == id })
}

// Passed reports whether an applicant in the present stage is beyond another. An applicant in a final stage is beyond
// all others, even those listed later.
func (p *Posting) Passed(present, stage string) bool {
	stages := p.Pipeline()
	return present != stage && (p.OutcomeOf(present) != InProcess || placeOf(stages, present) > placeOf(stages, stage))
}

// RemoveStage takes a stage out with its scorecards. The caller sees to it that nobody is in it, or on their way.
func (p *Posting) RemoveStage(stage Stage) {
	isIt := func(s Stage) bool { return s.ID == stage.ID }
	p.Stages = slices.DeleteFunc(p.Pipeline(), isIt)
	p.RemovedStages = slices.Insert(slices.DeleteFunc(p.RemovedStages, isIt), 0, stage)
	p.RemovedStages = p.RemovedStages[:min(len(p.RemovedStages), maxStages)]
	delete(p.Scorecards, stage.ID)
	for _, position := range p.Positions {
		delete(position.Scorecards, stage.ID)
	}
	p.BlindStages = slices.DeleteFunc(p.BlindStages, func(id string) bool { return id == stage.ID }) // with none left, all are blind
	delete(p.OutcomesSince, stage.ID)
	delete(p.OutcomesUndone, stage.ID)
	p.Edits++
}

// editStages renames, adds and reorders stages. It removes none, since an applicant
// may be on its way there.
func (p *Posting) editStages(stages []Stage, now time.Time, problems *usererr.Fields) {
	if len(stages) > maxStages {
		problems.Add("stages", "too_many", "Give at most %s.", maxStages)
		return
	}
	stages = slices.Clone(stages)
	seen := map[string]bool{}
	for i := range stages {
		at, stage := fmt.Sprintf("stages[%d]", i), &stages[i]
		var err error
		stage.Name, err = normal.RequiredLine(stage.Name, maxStageName)
		problems.Check(at+".name", err)
		if stage.ID == "" {
			stage.ID = ident.Short()
		}
		problems.Check(at+".id", checkID(stage.ID, seen))
		problems.Check(at+".outcome", p.editOutcome(stage, now))
		old, _ := p.Stage(stage.ID)
		problems.Check(at+".names", stage.settleNames(old))
		if stage.Template == "" {
			stage.Template = old.Template
		} else {
			problems.Check(at+".template", checkID(stage.Template, map[string]bool{}))
		}
	}
	for _, old := range p.Pipeline() {
		if !seen[old.ID] {
			problems.Add("stages", "stage_removed", "The stage %s is missing. An edit cannot remove a stage: that is done apart.", old.ID)
		}
	}
	p.Stages = stages
}
