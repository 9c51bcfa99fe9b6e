package posting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Audience says who among staff reads a note, a file or the answers to a question.
type Audience string

// Admins count as recruiters.
const (
	Team       Audience = "team"
	Recruiters Audience = "recruiters"
)

func AudienceOf(private bool) Audience {
	if private {
		return Recruiters
	}
	return Team
}

// Check refuses an audience that is not known. It may be left empty.
func (a Audience) Check() error {
	if a != "" && a != Team && a != Recruiters {
		return usererr.At("audience", "unknown_value", "Choose one of: %s.", "team, recruiters")
	}
	return nil
}

// Identifies reports whether a blind posting hides the question's answers.
func (q Question) Identifies() bool { return normal.Given(q.Identifying, q.Type != LongText) }

// IsSensitive reports whether an answer needs a consent of its own.
func (q Question) IsSensitive() bool { return normal.Given(q.Sensitive, false) }

// Private reports whether only recruiters read the question's answers.
func (q Question) Private() bool { return q.Audience == Recruiters || q.IsSensitive() }

// Sensitive returns the questions whose answers need a consent of their own.
func (p *Posting) Sensitive() []Question {
	return slices.DeleteFunc(slices.Clone(p.Questions), func(q Question) bool { return !q.IsSensitive() })
}

// ForReviewers reports whether reviewers read the question's answers, blind or not.
func (q Question) ForReviewers(blind bool) bool { return !q.Private() && (!blind || !q.Identifies()) }

// settleAudience keeps the privacy fields that an edit leaves out, so that a client that does not know of them reveals
// nothing. decider is the question that q's condition depends on.
func (q *Question) settleAudience(was, decider Question) error {
	err := q.Audience.Check()
	q.Identifying, q.Audience = cmp.Or(q.Identifying, was.Identifying), cmp.Or(q.Audience, was.Audience)
	q.Sensitive = cmp.Or(q.Sensitive, was.Sensitive)
	if q.Identifying == nil && was.Type != "" && was.Identifies() && !q.Identifies() {
		q.Identifying = new(true) // the type became long text, but the earlier answers still identify
	}

	// A file's name can identify its sender, and answering a conditional question reveals the answer that it depends on.
	if q.Type == File || q.ShowIf != nil && decider.Identifies() && !q.Identifies() {
		q.Identifying = new(true)
	}
	if decider.Audience == Recruiters {
		q.Audience = Recruiters
	}
	if decider.IsSensitive() {
		q.Sensitive = new(true)
	} else if q.IsSensitive() && q.Required {
		err = usererr.At("required", "sensitive_required", "Consent to a sensitive question is optional, so its answer cannot be required.")
	}

	if q.Audience == Team {
		q.Audience = ""
	}
	if !q.IsSensitive() {
		q.Sensitive = nil
	}
	return err
}

// Revealed lists what reviewers see after an edit that they did not before, or all that they see once it is blind.
func (p *Posting) Revealed(before *Posting) (revealed usererr.Fields) {
	var shown []string
	revealed = append(p.revealedFields(before), p.unblinded(before)...)
	for i, q := range p.Questions {
		was, asked := FindQuestion(slices.Concat(before.Questions, before.Removed), q.ID)
		switch at := fmt.Sprintf("questions[%d]", i); {
		case !q.ForReviewers(p.AlwaysBlind()) && q.ID != p.BlindFile:
			continue
		case asked && was.Private():
			revealed.Add(at+".audience", "answers_revealed", "Reviewers will see every answer to “%s” at once.", phrase.Excerpt(q.Label))
		case asked && p.Blind && q.ForReviewers(true) && !was.ForReviewers(before.Blind):
			revealed.Add(at+".identifying", "answers_revealed",
				"Reviewers of this blind posting will see every answer to “%s” at once.", phrase.Excerpt(q.Label))
		}
		if q.ForReviewers(true) || q.ID == p.BlindFile {
			shown = append(shown, "“"+phrase.Excerpt(q.Label)+"”")
		}
	}
	for _, f := range p.StaffFields {
		if f.ForReviewers(true) {
			shown = append(shown, "“"+phrase.Excerpt(f.Label)+"”")
		}
	}
	switch {
	case !p.Blind || before.Blind:
	case len(shown) == 0:
		revealed.Add("blind", "blind_shows", "Blind reviewers will see a code, the stage and the dates, and no answer or file.")
	default:
		revealed.Add("blind", "blind_shows",
			"Blind reviewers will see a code, the stage, the dates, and only these answers: %s.", strings.Join(shown, ", "))
	}
	return revealed
}
