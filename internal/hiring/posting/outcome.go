package posting

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Outcome is what being in a stage means for an applicant.
type Outcome string

// Hired and NotHired are final.
const (
	InProcess Outcome = "in_process"
	Hired     Outcome = "hired"
	NotHired  Outcome = "not_hired"
)

var Outcomes = []Outcome{InProcess, Hired, NotHired}

// Label names the outcome to people. It is zero for an unknown outcome.
func (o Outcome) Label() phrase.Phrase {
	return map[Outcome]phrase.Phrase{InProcess: phrase.New("In process"), Hired: phrase.New("Hired"), NotHired: phrase.New("Not hired")}[o]
}

// Check refuses an outcome that is not known.
func (o Outcome) Check() error {
	if o.Label().Format == "" {
		return usererr.Invalid("unknown_value", "Choose one of: %s.", "in_process, hired, not_hired")
	}
	return nil
}

// Means is the stage's outcome. Only the stages hired and rejected start with a final one.
func (s Stage) Means() Outcome {
	switch {
	case s.Outcome != "":
		return s.Outcome
	case s.ID == "hired":
		return Hired
	case s.ID == "rejected":
		return NotHired
	}
	return InProcess
}

// InProcess returns the stages that are not final, in which applicants are reviewed and interviewed.
func (p *Posting) InProcess() []Stage {
	return slices.DeleteFunc(slices.Clone(p.Pipeline()), func(s Stage) bool { return s.Means() != InProcess })
}

// HiredStage is the id of the first stage that means hired, or "".
func (p *Posting) HiredStage() string { return p.firstMeaning(Hired) }

// NotHiredStage is the id of the first stage that means not hired, or "".
func (p *Posting) NotHiredStage() string { return p.firstMeaning(NotHired) }

func (p *Posting) firstMeaning(outcome Outcome) string {
	for _, stage := range p.Pipeline() {
		if stage.Means() == outcome {
			return stage.ID
		}
	}
	return ""
}

// OutcomeOf is what a stage means, by its id.
func (p *Posting) OutcomeOf(id string) Outcome {
	if i := placeOf(p.Stages, id); i >= 0 {
		return p.Stages[i].Means()
	}
	return Stage{ID: id}.Means()
}

// Decision is when someone, or a whole stage, came to count as not hired.
type Decision struct {
	At       time.Time `json:"at"`
	UndoneAt time.Time `json:"undone_at,omitzero"`
}

// undoDays is how long a decision may be undone, as by mistake, and still keep its date when it is made again.
const undoDays = 7

// Returns reports whether a decision made now restores this undone decision, and so keeps its date.
func (d Decision) Returns(now time.Time) bool {
	return !d.UndoneAt.IsZero() && !now.After(d.UndoneAt.AddDate(0, 0, undoDays))
}

// editOutcome settles an edited stage's outcome. If the stage becomes final, its applicants count as decided now,
// unless that restores a recently undone decision.
func (p *Posting) editOutcome(stage *Stage, now time.Time) error {
	old, _ := p.Stage(stage.ID)
	switch outcome := cmp.Or(stage.Outcome, old.Means()); {
	case outcome == old.Means():
		stage.Outcome = old.Outcome
		return nil
	case stage.ID == FirstStage:
		return usererr.Invalid("first_stage", "Every applicant starts in %s, so it cannot be a final decision.", stage.Name)
	}
	since, undone := map[string]time.Time{}, map[string]Decision{}
	maps.Copy(since, p.OutcomesSince)
	maps.Copy(undone, p.OutcomesUndone)
	since[stage.ID] = now
	if old.Means() == NotHired {
		undone[stage.ID] = Decision{p.OutcomesSince[stage.ID], now}
	} else if stage.Outcome == NotHired && undone[stage.ID].Returns(now) {
		since[stage.ID] = undone[stage.ID].At
	}
	p.OutcomesSince, p.OutcomesUndone = since, undone
	return stage.Outcome.Check()
}

// RenamedFinals warns of each final stage that an edit renamed without changing its outcome, which may no longer fit.
func (p *Posting) RenamedFinals(before *Posting) (doubts usererr.Fields) {
	for i, stage := range p.Stages {
		at := fmt.Sprintf("stages[%d].outcome", i)
		switch was, found := before.Stage(stage.ID); {
		case !found || was.Name == stage.Name || was.Means() != stage.Means():
		case was.Means() == Hired:
			doubts.Add(at, "outcome_kept", "Whoever is in “%s” counted as hired. Does that still hold for “%s”?", was.Name, stage.Name)
		case was.Means() == NotHired:
			doubts.Add(at, "outcome_kept",
				"Whoever is in “%s” counted as not hired, and retention can erase them. Does that still hold for “%s”?", was.Name, stage.Name)
		}
	}
	return doubts
}
