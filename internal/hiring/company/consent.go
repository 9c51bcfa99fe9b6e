package company

import (
	"time"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

// Consent is one version of the text that applicants agree to. Versions are kept
// for good: they are what an applicant's consent refers to.
type Consent struct {
	Version int       `json:"version"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
}

// FirstConsent is the text that a company starts with, in both languages.
func FirstConsent(now time.Time) *Consent {
	text := phrase.New("I agree that my name, contact details, answers and files are collected and used to review my application, and are erased when they are no longer needed. I may refuse, but then I cannot apply.")
	return &Consent{Version: 1, Text: text.In(phrase.Korean) + "\n\n" + text.In(phrase.English), At: now}
}

// Next returns the version that holds the text, which is c if nothing changed.
func (c *Consent) Next(text string, now time.Time) (*Consent, error) {
	text, err := normal.Paragraphs(text, 20_000)
	switch {
	case err != nil:
		return c, err
	case text == "":
		return c, refusal.Invalid("required", "This is required.")
	case text == c.Text:
		return c, nil
	}
	return &Consent{Version: c.Version + 1, Text: text, At: now}, nil
}
