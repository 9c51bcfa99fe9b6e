package application

import (
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/usererr"
)

// Sourcing is what staff record of how they came by an applicant, beside the channel.
type Sourcing struct {
	Referrer   string `json:"referrer,omitempty"`
	FollowUpOn string `json:"follow_up_on,omitempty"` // a date
}

// SourcePatch is a change to where an applicant came from. A nil field is left as it is.
type SourcePatch struct {
	Channel    *string `json:",omitempty"`
	Referrer   *string `json:",omitempty"`
	FollowUpOn *string `json:",omitempty"`
}

// SetSource applies a patch, or returns a user error that lists every bad field.
func (a *Applicant) SetSource(patch SourcePatch) (err error) {
	var problems usererr.Fields
	a.Channel, err = normal.Line(normal.Given(patch.Channel, a.Channel), MaxChannel)
	problems.Check("channel", err)
	a.Referrer, err = normal.Line(normal.Given(patch.Referrer, a.Referrer), MaxName)
	problems.Check("referrer", err)
	if a.FollowUpOn, err = normal.Line(normal.Given(patch.FollowUpOn, a.FollowUpOn), MaxName); a.FollowUpOn != "" {
		a.FollowUpOn, err = normal.Date(a.FollowUpOn)
	}
	problems.Check("follow_up_on", err)
	return problems.Err()
}
