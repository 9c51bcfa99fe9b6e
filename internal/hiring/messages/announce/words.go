package announce

import (
	"cmp"
	"context"
	"strings"
	"time"

	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/table"
	"jiwon/internal/platform/usererr"
)

type Text struct {
	Subject string `json:"subject"`
	Body    string `json:"body" doc:"Plain text. Placeholders: {{name}}, {{posting}}, {{company}}, {{stage}}, {{link}}, {{interview_time}}, {{interview_place}}, {{reply_by}}, {{number}}, {{position}}, {{field.<id>}}."`
}

func (t Text) template() company.Template { return company.Template{Subject: t.Subject, Body: t.Body} }

func textOf(t company.Template) Text { return Text{t.Subject, t.Body} }

// Translations is a text in one language or in both. A single language is sent to everyone.
type Translations struct {
	Korean  Text `json:"ko,omitzero"`
	English Text `json:"en,omitzero"`
}

// In returns the text for applicants who applied in a language.
func (ts Translations) In(language string) Text {
	if ts.English == (Text{}) || language == phrase.Korean && ts.Korean != (Text{}) {
		return ts.Korean
	}
	return ts.English
}

func inBoth(text func(language string) company.Template) Translations {
	return Translations{textOf(text(phrase.Korean)), textOf(text(phrase.English))}
}

// normal skips a language that is left empty.
func (ts Translations) normal(problems *usererr.Fields) Translations {
	return Translations{ts.Korean.normal("translations.ko", problems), ts.English.normal("translations.en", problems)}
}

func (t Text) normal(location string, problems *usererr.Fields) Text {
	if t == (Text{}) {
		return t
	}
	checked, err := t.template().Normal()
	problems.Check(location, err)
	return textOf(checked)
}

func (ts Translations) need() need {
	korean, english := ts.Korean.template(), ts.English.template()
	both := company.Template{Subject: korean.Subject + "\n" + english.Subject, Body: korean.Body + "\n" + english.Body}
	return need{both.NeedsBooking(), both.NeedsInvitation(), strings.Join(both.Fields(), " ")}
}

// Words is what a message says to the applicants in one stage, with the names as they were at the request.
type Words struct {
	Translations
	Posting    string             `json:"posting"`
	Company    string             `json:"company"`
	Stage      string             `json:"stage"`
	StageNames posting.StageNames `json:"stage_names,omitzero"`
	ExpiresAt  time.Time          `json:"expires_at,omitzero"` // set only for a preview
}

// forAnyone returns the text in a language, with the placeholders that differ between applicants left in.
func (w *Words) forAnyone(language string) company.Template {
	return w.In(language).template().Fill(company.ForAnyone(w.Posting, w.Company, w.stageIn(language)))
}

func (w *Words) stageIn(language string) string { return cmp.Or(w.StageNames.In(language), w.Stage) }

// Expiry is when the words are forgotten, unless they are erased before.
func (w *Words) Expiry() time.Time { return w.ExpiresAt }

var WordsType = &table.Type[Words]{Name: "message_words"}

// wordsItem is stored with the posting or, since a text to one person is their personal data, with that applicant.
func (t Terms) wordsItem(postingID, id, stage string) table.Item[Words] {
	partition := posting.Partition(postingID)
	if t.Only != "" {
		partition = application.Partition(hiring.CompanyOf(postingID), t.Only)
	}
	return WordsType.At(partition, "words#"+id+"#"+stage)
}

// Letter returns a message's template for an applicant who was seen in a stage, and what fills it in. Its error skips an effect.
func (t Terms) Letter(
	ctx context.Context, r table.Reader, id, stage string, s application.Subject,
) (company.Template, company.Blanks, error) {
	w, err := t.wordsItem(s.Posting.ID, id, stage).Get(ctx, r)
	if w == nil {
		if err == nil {
			err = hiring.Deleted()
		}
		return company.Template{}, company.Blanks{}, err
	}
	blanks, template := s.StaffBlanks(), w.In(s.Language()).template()
	if t.Opening != "" { // their position is of the earlier posting
		blanks.Position = w.Posting
	}
	blanks.Posting, blanks.Company, blanks.Stage = w.Posting, w.Company, w.stageIn(s.Language())
	if t.Invites != "" {
		blanks.ReplyBy = s.Company.When(t.ReplyBy, s.Language())
	}
	return template, blanks, messages.Fits(template, blanks)
}

func invitation(language string) company.Template {
	return company.Template{
		Subject: phrase.New("[{{company}}] Choose a time for your interview for {{posting}}").In(language),
		Body:    phrase.New("Hello {{name}},\n\nWe would like to meet you about your application for {{posting}}. Please choose a time that suits you by {{reply_by}}.\n\n{{link}}\n\n{{company}}").In(language),
	}
}

// linked ends a text with the link, if it has none.
func (t Text) linked() Text {
	if t != (Text{}) && !t.template().Links() {
		t.Body += "\n\n{{link}}"
	}
	return t
}
