package web

import (
	"slices"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
)

// Warning is input that is allowed, but is probably a mistake. Sending the form again after the warning accepts it.
type Warning struct {
	Location, Message string
	Token             string // identifies the warning in the form's field "accepted"
}

// Warn adds a warning beside a field. Accepting it applies only to the values in about.
func (v *Visit) Warn(location string, message phrase.Phrase, about ...string) {
	v.warnings = append(v.warnings, Warning{location, v.Say(message), ident.Hash(append(about, message.Format)...)[:12]})
}

// Warnings returns the warnings at a location or, for "", all of them.
func (v *Visit) Warnings(location string) []Warning {
	return slices.DeleteFunc(slices.Clone(v.warnings), func(w Warning) bool { return location != "" && w.Location != location })
}

// Unaccepted reports whether there is a warning that the form has not shown.
func (v *Visit) Unaccepted() bool {
	return slices.ContainsFunc(v.warnings, func(w Warning) bool { return !slices.Contains(v.Form["accepted"], w.Token) })
}

// Change is a part of a record that someone else has changed while its form was open.
type Change struct {
	Label, Theirs, Mine string
	Both                bool // the form has changed it too, and keeps its own value
}
