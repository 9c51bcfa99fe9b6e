package posting

import (
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// BlindAt reports whether an applicant in a stage is hidden from a reviewer. Before a blind stage, only a reviewer who is
// assigned to the applicant in the present stage sees who they are: anyone else may be asked to review them blind later.
func (p *Posting) BlindAt(stage string, assigned bool) bool {
	if len(p.BlindStages) == 0 {
		return p.Blind
	}
	ahead := slices.ContainsFunc(p.BlindStages, func(blind string) bool { return !p.Passed(stage, blind) })
	return slices.Contains(p.BlindStages, stage) || p.OutcomeOf(stage) == NotHired || ahead && !assigned
}

// AlwaysBlind reports whether the posting's reviewers never see who an applicant is.
func (p *Posting) AlwaysBlind() bool { return p.Blind && len(p.BlindStages) == 0 }

// PassesBlind reports whether a question could be the one whose file blind reviewers get.
func (q Question) PassesBlind() bool { return q.Type == File && !q.Private() }

// editBlindness makes a posting blind when it is given blind stages. One that stops being blind loses them, and its file.
func (p *Posting) editBlindness(edit Edit, problems *usererr.Fields) {
	given := normal.Given(edit.BlindStages, nil)
	if p.Blind = normal.Given(edit.Blind, p.Blind) || len(given) > 0; !p.Blind {
		p.BlindStages, p.BlindFile = nil, ""
	}
	p.BlindStages = distinct("blind_stages", normal.Given(edit.BlindStages, p.BlindStages), problems)
	for i, id := range given {
		if _, known := p.Stage(id); !known {
			problems.Add(fmt.Sprintf("blind_stages[%d]", i), "unknown_stage", "The posting has no such stage.")
		}
	}
	was := p.BlindFile
	p.BlindFile = normal.Given(edit.BlindFile, was)
	switch q, _ := p.Question(p.BlindFile); {
	case p.BlindFile == "":
	case !p.Blind:
		problems.Add("blind_file", "not_blind", "This is only for a blind posting.")
	case !q.PassesBlind() && p.BlindFile == was:
		p.BlindFile = "" // its question was removed, or kept from reviewers
	case !q.PassesBlind():
		problems.Add("blind_file", "unknown_question", "Choose a question for a file that reviewers may read.")
	}
}

// unblinded lists who and what a blind posting shows its reviewers after an edit, and did not before.
func (p *Posting) unblinded(before *Posting) (revealed usererr.Fields) {
	var stages []string
	for _, stage := range p.Pipeline() {
		if p.Blind && (before.BlindAt(stage.ID, true) || !before.Blind) && !p.BlindAt(stage.ID, true) {
			stages = append(stages, stage.Name)
		}
	}
	if len(stages) > 0 {
		revealed.Add("blind_stages", "stages_revealed", "Reviewers will see names, contacts and files in: %s.", strings.Join(stages, ", "))
	}
	if p.BlindFile != "" && p.BlindFile != before.BlindFile {
		revealed.Add("blind_file", "file_revealed", "Blind reviewers will get the file of “%s” without its name. What is in it can still identify its sender.",
			phrase.Excerpt(p.Answered(p.BlindFile).Label))
	}
	return revealed
}
