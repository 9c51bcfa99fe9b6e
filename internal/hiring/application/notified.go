package application

import (
	"slices"
	"time"

	"jiwon/internal/hiring/posting"
)

// Notified records the last stage that an applicant was notified of.
type Notified struct {
	Stage  string    `json:"stage,omitempty"`
	At     time.Time `json:"at,omitzero"`      // when its notice was enqueued
	By     []string  `json:"by,omitempty"`     // the effects that delivered the notice
	Before string    `json:"before,omitempty"` // restored as Stage if all of By bounce
	// Unknown says that there is no record of whether they were notified of their present stage.
	Unknown bool `json:"unknown,omitempty"`
	// Elsewhere is a final stage that they were imported into, and so were notified of outside Jiwon. The portal does not
	// show it.
	Elsewhere string `json:"elsewhere,omitempty"`
}

// NoticeState says whether an applicant has been notified of their present stage.
type NoticeState string

// The state is empty if there is no record, if no notice is owed, or if the applicant is in the first stage and was notified of no other.
const (
	NoticeGiven NoticeState = "yes"
	NoticeDue   NoticeState = "no"
)

func (a *Applicant) NoticeState() NoticeState {
	switch stage, latest := a.Interviews.Latest(); {
	case a.Notified.Unknown:
		return ""
	case a.OwedNoNotice():
		return ""
	case a.Transfer.Unannounced:
		return NoticeDue
	case stage != "" && stage != a.Stage && latest.Since.After(a.Notified.At): // their last message was about another stage's interview
		return NoticeDue
	case a.Notified.Stage == a.Stage, a.Notified.Elsewhere == a.Stage && a.Notified.Stage == "":
		return NoticeGiven
	case a.Stage == posting.FirstStage && a.Notified.Stage == "":
		return ""
	}
	return NoticeDue
}

// OwedNoNotice reports whether a notice of their stage would make no sense to them: they declined, were transferred,
// or do not know of the application.
func (a *Applicant) OwedNoNotice() bool {
	return a.ExtraCopy() || a.NeedsNoNotice && a.Notified.Stage != a.Stage
}

// holdsInterviewElsewhere reports whether they were moved away from an interview that they had booked.
func (a *Applicant) holdsInterviewElsewhere() bool {
	for stage, i := range a.Interviews {
		if stage != a.Stage && i.Booked && i.StartsAt.After(a.StageSince) {
			return true
		}
	}
	return false
}

// ByHand appears in [Notified.By] when staff notified the applicant themselves, as by phone.
const ByHand = "hand"

// earlier appears in [Notified.By] for a stage restored after a bounce, so that no later bounce undoes that stage too.
const earlier = "earlier"

// NotifiedByHand reports whether staff have notified the applicant of their present stage themselves.
func (a *Applicant) NotifiedByHand() bool {
	return a.NoticeState() == NoticeGiven && slices.Contains(a.Notified.By, ByHand)
}

// KnowsAlready reports whether the applicant knows their present stage although no notice was sent since the last move:
// staff notified them by hand, or they were moved away and back without a notice.
func (a *Applicant) KnowsAlready() bool {
	return a.NotifiedByHand() || a.NoticeState() == NoticeGiven && a.Notified.At.Before(a.StageSince)
}

// Reached returns the record once an effect has delivered a stage's notice.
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
