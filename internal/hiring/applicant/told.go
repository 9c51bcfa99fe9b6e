package applicant

import (
	"slices"
	"time"

	"jiwon/internal/hiring/posting"
)

// Told is the last stage that an applicant has heard of.
type Told struct {
	Stage  string    `json:"stage,omitempty"`
	At     time.Time `json:"at,omitzero"`      // when its notice was owed
	By     []string  `json:"by,omitempty"`     // the effects that reached them with it
	Before string    `json:"before,omitempty"` // the stage that stands again if all of those bounce
	// Unknown says that there is no record of whether they were told of their present stage.
	Unknown bool `json:"unknown,omitempty"`
	// Elsewhere is a final stage that they were imported into, and so had heard of outside Jiwon. Their page does not show it.
	Elsewhere string `json:"elsewhere,omitempty"`
}

// Heard says whether an applicant has been told of their present stage.
type Heard string

// The answers. It is empty in the first stage for someone who has heard of no other, and where it is not on record.
const (
	HeardYes Heard = "yes"
	HeardNo  Heard = "no"
)

// Heard is the applicant's.
func (a *Applicant) Heard() Heard {
	switch stage, latest := a.Interviews.Latest(); {
	case a.Told.Unknown:
		return ""
	case stage != "" && stage != a.Stage && latest.Since.After(a.Told.At): // the last that they heard was of another stage's interview
		return HeardNo
	case a.Told.Stage == a.Stage, a.Told.Elsewhere == a.Stage && a.Told.Stage == "":
		return HeardYes
	case a.Stage == posting.FirstStage && a.Told.Stage == "":
		return ""
	}
	return HeardNo
}

// ByHand stands among [Told.By] for staff having told them themselves, as by phone.
const ByHand = "hand"

// earlier stands there for whatever told them of a stage that stands again, so that no later bounce takes that back too.
const earlier = "earlier"

// ToldByHand reports whether staff have told the applicant of their present stage themselves.
func (a *Applicant) ToldByHand() bool {
	return a.Heard() == HeardYes && slices.Contains(a.Told.By, ByHand)
}

// KnowsAlready reports whether the notice of the present stage would be a second one, though none has left since the
// last move: staff have told them, or they were moved away and back without hearing of it.
func (a *Applicant) KnowsAlready() bool {
	return a.ToldByHand() || a.Heard() == HeardYes && a.Told.At.Before(a.StageSince)
}

// Reached returns the record once an effect has told of a stage.
func (t Told) Reached(stage, effectID string) Told {
	const kept = 4 // two messages, each on two channels
	if t.Stage != stage {
		t.Stage, t.By, t.Before = stage, nil, t.Stage
	}
	if !slices.Contains(t.By, effectID) {
		t.By = append(slices.Clone(t.By[max(0, len(t.By)+1-kept):]), effectID)
	}
	return t
}

// Bounced returns the record once an effect has turned out not to have reached them.
func (t Told) Bounced(effectID string) Told {
	if slices.Contains(t.By, effectID) {
		if t.By = slices.DeleteFunc(slices.Clone(t.By), func(id string) bool { return id == effectID }); len(t.By) == 0 {
			t.Stage, t.By, t.Before = t.Before, nil, ""
			if t.Stage != "" {
				t.By = []string{earlier}
			}
		}
	}
	return t
}
