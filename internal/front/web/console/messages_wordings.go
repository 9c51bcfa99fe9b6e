package console

import (
	"cmp"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// mailText is one mail to applicants, in one language.
type mailText struct{ Name, Language string }

func (v visit) message() mailText {
	m := mailText{cmp.Or(v.Query("name"), company.ReceiptTemplate), v.Query("language")}
	if m.Language != phrase.Korean && m.Language != phrase.English {
		m.Language = v.Company.Language
	}
	return m
}

// Key is the name of the template that serves only this message.
func (m mailText) Key() string { return m.Name + "." + m.Language }

func (m mailText) wording(templates company.Templates) company.Template {
	if m.Name == company.ReceiptTemplate {
		return templates.Receipt(m.Language)
	}
	return templates.Notice(m.Name, m.Language)
}

// sentBy reports whether a stage sends the message, or would once it had a wording.
func (m mailText) sentBy(stage posting.Stage, templates company.Templates) bool {
	name := stage.NoticeName(templates, m.Language)
	return name == m.Name || stage.TemplateName() == m.Name || m.Name == company.NoticeTemplate &&
		templates.Serving(name, m.Language) == m.Name && templates.Notice(name, m.Language) == m.wording(templates)
}

// messages lists the receipt, the general notice, and a notice for each stage of any posting.
func (v visit) messages(postings []*posting.Posting) []web.Option {
	options := []web.Option{
		{Value: company.ReceiptTemplate, Label: v.Say(phrase.New("Receipt mail"))},
		{Value: company.NoticeTemplate, Label: v.Say(phrase.New("General notice"))},
		{Value: company.RejectionTemplate, Label: v.Say(phrase.New("Rejection"))},
		{Value: company.HireTemplate, Label: v.Say(phrase.New("Congratulations to a hire"))},
	}
	for _, p := range slices.Concat([]*posting.Posting{{Language: v.Language}}, postings) {
		for _, stage := range p.Pipeline() {
			if !slices.ContainsFunc(options, func(o web.Option) bool { return o.Value == stage.TemplateName() }) {
				options = append(options, web.Option{Value: stage.TemplateName(), Label: v.Say(phrase.New("Notice for the stage %s", stage.Name))})
			}
		}
	}
	return options
}

// sender is the stages of one name that send a message.
type sender struct {
	Name     string
	Postings []string // their titles
}

// senders looks at the postings in the message's language or, without any, at a new one.
func (m mailText) senders(postings []*posting.Posting, templates company.Templates) (senders []sender) {
	postings = slices.DeleteFunc(slices.Clone(postings), func(p *posting.Posting) bool { return p.Language != m.Language })
	if len(postings) == 0 {
		postings = []*posting.Posting{{Language: m.Language}}
	}
	for _, p := range postings {
		for _, stage := range p.Pipeline() {
			if !m.sentBy(stage, templates) {
				continue
			}
			i := slices.IndexFunc(senders, func(s sender) bool { return s.Name == stage.Name })
			if i < 0 {
				i, senders = len(senders), append(senders, sender{Name: stage.Name})
			}
			senders[i].Postings = append(senders[i].Postings, p.Title)
		}
	}
	return senders
}

func (v visit) templateFields(m mailText, templates company.Templates) ([]web.Tracked, url.Values) {
	subject, body, current := "templates."+m.Key()+".subject", "templates."+m.Key()+".body", m.wording(templates)
	fields := []web.Tracked{v.Track(subject, phrase.New("Subject")), v.Track(body, phrase.New("Body"))}
	return fields, url.Values{subject: {current.Subject}, body: {current.Body}}
}

type templatesPage struct {
	Message   mailText
	Options   []web.Option
	Own       string // the key of the company's wording, if it has one
	Senders   []sender
	Borrowed  bool // the general notice stands in for it
	Rejecting bool // it is the general notice, and stands in for the rejection too
}

func templateForm(v visit, settings company.Settings) error {
	postings, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	m, templates := v.message(), settings.Templates
	v.Open(v.templateFields(m, templates))
	return v.show("templates", phrase.New("Mail wordings"), templatesPage{
		Message: m, Options: v.messages(postings), Own: templates.Own(m.Name, m.Language), Senders: m.senders(postings, templates),
		Borrowed:  m.Name != company.ReceiptTemplate && templates.Serving(m.Name, m.Language) != m.Name,
		Rejecting: m.Name == company.NoticeTemplate && m.sentBy(posting.Stage{ID: company.RejectionTemplate}, templates),
	})
}

// saveTemplate never lets the general notice go to rejected applicants, whom its good news would mislead.
func saveTemplate(v visit, settings company.Settings) error {
	m := v.message()
	err := v.Merge(v.templateFields(m, settings.Templates))
	if err == nil {
		edit := company.Templates{m.Key(): {
			Subject: v.Form.Get("templates." + m.Key() + ".subject"), Body: v.Form.Get("templates." + m.Key() + ".body"),
			ExceptRejected: m.Name == company.NoticeTemplate, AsTyped: v.Checked("templates." + m.Key() + ".as_typed"),
		}}
		if name := v.Form.Get("remove"); name != "" {
			edit = company.Templates{name: {}}
		}
		_, err = company.EditSettings(v.ctx, v.actor, company.Edit{Version: settings.Company.Version(), Templates: edit})
	}
	query := web.QueryString(url.Values{"name": {m.Name}, "language": {m.Language}})
	return v.finish(err, with(templateForm, settings), "/settings/templates"+query, saved)
}
