package company

import (
	"strings"
	"time"

	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// Consent is one version of the text that applicants agree to. Versions are kept
// for good: they are what an applicant's consent refers to.
type Consent struct {
	Version int       `json:"version"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
}

// StandardConsent is the text that a company starts with, in both languages.
func StandardConsent() string {
	text := func(period string) phrase.Phrase {
		return phrase.New("Purpose: to review your application, and to contact you about it.\nItems: your name, email, phone, answers and files.\nKept for: %s.\nYou may refuse, but then we cannot take your application. You can withdraw it at any time.", period)
	}
	return text("{{보유기간}}").In(phrase.Korean) + "\n\n" + text("{{period}}").In(phrase.English)
}

// FirstConsent is [StandardConsent] as version 1.
func FirstConsent(now time.Time) *Consent {
	return &Consent{Version: 1, Text: StandardConsent(), At: now}
}

// For returns the text with a rule's period in place of {{period}}, and of {{보유기간}} in Korean.
func (c *Consent) For(r Retention) string { return c.Stating(r.Words().In) }

// Stating is [Consent.For] with any words for the period.
func (c *Consent) Stating(period func(language string) string) string {
	return strings.NewReplacer("{{period}}", period(phrase.English), "{{보유기간}}", period(phrase.Korean)).Replace(c.Text)
}

// Next returns the version that holds the text, which is c if nothing changed.
func (c *Consent) Next(text string, now time.Time) (*Consent, error) {
	text, err := normal.Paragraphs(text, 20_000)
	switch {
	case err != nil:
		return c, err
	case text == "":
		return c, usererr.Invalid("required", "This is required.")
	case text == c.Text:
		return c, nil
	}
	return &Consent{Version: c.Version + 1, Text: text, At: now}, nil
}
