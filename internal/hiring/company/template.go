package company

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// The templates that every company has. A template that a stage names, by its id unless
// it says otherwise, replaces the general notice for that stage.
const (
	ReceiptTemplate   = "receipt"
	NoticeTemplate    = "notice"
	RejectionTemplate = "rejected"
	HireTemplate      = "hired"
)

const maxTemplates = 20 // at their longest, they still fit one table item

// Template is the wording of a plain-text mail.
type Template struct {
	Subject        string `json:"subject"`
	Body           string `json:"body" doc:"Placeholders: {{name}}, {{posting}}, {{company}}, {{stage}}, {{link}}, {{interview_time}}, {{interview_place}}, {{reply_by}}, {{number}}, {{position}}, {{field.<id>}}."`
	ExceptRejected bool   `json:"except_rejected,omitempty" doc:"Of the general notice: it is not sent as the rejection."`
	AsTyped        bool   `json:"as_typed,omitempty" doc:"Words that look like a placeholder, such as [name], are meant as they are."`
}

// Templates holds a company's own wordings by name. A name that ends in ".ko" or
// ".en" serves only those who applied in that language.
type Templates map[string]Template

// Receipt is the template that acknowledges an application.
func (ts Templates) Receipt(language string) Template {
	if own, found := ts[ts.Own(ReceiptTemplate, language)]; found {
		return own
	}
	return Template{
		Subject: phrase.New("[{{company}}] We received your application for {{posting}}").In(language),
		Body:    phrase.New("Hello {{name}},\n\nThank you for applying for {{posting}}. We have received your application and will be in touch after reviewing it.\n\n{{company}}").In(language),
	}
}

// Notice returns the named template for notifying an applicant of a move, falling back on the general notice and then
// on the built-in wording.
func (ts Templates) Notice(name, language string) Template {
	if own, found := ts[cmp.Or(ts.Own(name, language), ts.general(name, language))]; found {
		return own
	}
	body := phrase.New("Hello {{name}},\n\nYour application for {{posting}} has moved to this stage: {{stage}}.\n\n{{company}}")
	switch name {
	case HireTemplate:
		body = phrase.New("Hello {{name}},\n\nCongratulations! We are pleased to tell you that your application for {{posting}} was successful. We will be in touch about the next steps.\n\n{{company}}")
	case RejectionTemplate:
		body = phrase.New("Hello {{name}},\n\nThank you for applying for {{posting}}. After careful review, we are sorry to say that we will not be moving forward with your application this time.\n\n{{company}}")
	}
	return Template{Subject: phrase.New("[{{company}}] An update on your application for {{posting}}").In(language), Body: body.In(language)}
}

// Serving returns the name of the template that [Templates.Notice] uses: the given name, or the general notice's.
func (ts Templates) Serving(name, language string) string {
	if ts.Own(name, language) != "" || (name == RejectionTemplate || name == HireTemplate) && ts.general(name, language) == "" {
		return name
	}
	return NoticeTemplate
}

// Own returns the key of the company's template of that name for a language, or "".
func (ts Templates) Own(name, language string) string {
	for _, key := range []string{name + "." + language, name} {
		if _, found := ts[key]; found {
			return key
		}
	}
	return ""
}

// general returns the key of the company's general notice that may stand in for a name, or "".
func (ts Templates) general(name, language string) string {
	for _, key := range []string{NoticeTemplate + "." + language, NoticeTemplate} {
		if t, found := ts[key]; found && (name != RejectionTemplate || !t.ExceptRejected) {
			return key
		}
	}
	return ""
}

// With returns the templates with the edited ones put in. An empty template is removed.
func (ts Templates) With(edited Templates) (Templates, error) {
	next := Templates{}
	maps.Copy(next, ts)
	var problems usererr.Fields
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		t := edited[name]
		if !ident.Choosable(strings.TrimSuffix(strings.TrimSuffix(name, ".ko"), ".en")) {
			problems.Add(name, "bad_id", "Use up to 64 letters, digits, hyphens and underscores.")
		}
		if t.Subject == "" && t.Body == "" {
			delete(next, name)
			continue
		}
		t, err := t.Normal()
		switch base, _, _ := strings.Cut(name, "."); {
		case err != nil, base != ReceiptTemplate:
		case t.NeedsBooking(), t.NeedsInvitation():
			err = usererr.At("body", "unknown_placeholder", "A receipt cannot speak of an interview.")
		case len(t.Fields()) > 0:
			err = usererr.At("body", "unknown_placeholder", "A receipt cannot quote a staff field.")
		}
		if err == nil && t != ts[name] {
			err = t.CheckGaps()
		}
		problems.Check(name, err)
		next[name] = t
	}
	if len(next) > maxTemplates {
		return nil, usererr.Invalid("too_many", "Give at most %s.", maxTemplates)
	}
	return next, problems.Err()
}
