package application

import (
	"slices"
	"time"

	"jiwon/internal/hiring/posting"
)

// Notified is the last stage that an applicant has heard of.
type Notified struct {
	Stage  string    `json:"stage,omitempty"`
	At     time.Time `json:"at,omitzero"`      // when its notice was owed
	By     []string  `json:"by,omitempty"`     // the effects that reached them with it
	Before string    `json:"before,omitempty"` // the stage that stands again if all of those bounce
	// Unknown says that there is no record of whether they were told of their present stage.
	Unknown bool `json:"unknown,omitempty"`
	// Elsewhere is a final stage that they were imported into, and so had heard of outside Jiwon. Their page does not show it.
	Elsewhere string `json:"elsewhere,omitempty"`
}

// NoticeState says whether an applicant has been told of their present stage.
type NoticeState string

// The answers. It is empty in the first stage for someone who has heard of no other, and where it is not on record.
const (
	NoticeGiven NoticeState = "yes"
	NoticeDue   NoticeState = "no"
)

// NoticeState is the applicant's.
func (a *Applicant) NoticeState() NoticeState {
	switch stage, latest := a.Interviews.Latest(); {
	case a.Notified.Unknown:
		return ""
	case stage != "" && stage != a.Stage && latest.Since.After(a.Notified.At): // the last that they heard was of another stage's interview
		return NoticeDue
	case a.Notified.Stage == a.Stage, a.Notified.Elsewhere == a.Stage && a.Notified.Stage == "":
		return NoticeGiven
	case a.Stage == posting.FirstStage && a.Notified.Stage == "":
		return ""
	}
	return NoticeDue
}

// ByHand stands among [Told.By] for staff having told them themselves, as by phone.
const ByHand = "hand"

// earlier stands there for whatever told them of a stage that stands again, so that no later bounce takes that back too.
const earlier = "earlier"

// NotifiedByHand reports whether staff have told the applicant of their present stage themselves.
func (a *Applicant) NotifiedByHand() bool {
	return a.NoticeState() == NoticeGiven && slices.Contains(a.Notified.By, ByHand)
}

// KnowsAlready reports whether the notice of the present stage would be a second one, though none has left since the
// last move: staff have told them, or they were moved away and back without hearing of it.
func (a *Applicant) KnowsAlready() bool {
	return a.NotifiedByHand() || a.NoticeState() == NoticeGiven && a.Notified.At.Before(a.StageSince)
}

// Reached returns the record once an effect has told of a stage.
func (t Notified) Reached(stage, effectID string) Notified {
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
func (t Notified) Bounced(effectID string) Notified {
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
