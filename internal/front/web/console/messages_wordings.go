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

func (v visit) message(w wordings) mailText {
	m := mailText{cmp.Or(v.Query("name"), company.ReceiptTemplate), v.Query("language")}
	if m.Language != phrase.Korean && m.Language != phrase.English {
		if m.Language = v.Company.Language; w.Posting.Counted != nil {
			m.Language = w.Posting.Language
		}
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

// wordings is the receipt and the notices of the company, or of one posting.
type wordings struct {
	Path       string
	Posting    opening           // zero for the company's
	own, inUse company.Templates // a posting uses the company's too
	postings   []*posting.Posting
	save       func(company.Templates) error
}

func companyWordings(v visit, settings company.Settings) error {
	postings, err := posting.All(v.ctx, v.actor)
	if err != nil {
		return err
	}
	save := func(edit company.Templates) error {
		_, err := company.EditSettings(v.ctx, v.actor, company.Edit{Version: settings.Company.Version(), Templates: edit})
		return err
	}
	return editWording(v, wordings{"/settings/templates", opening{}, settings.Templates, settings.Templates, postings, save})
}

func postingWordings(v visit, o opening) error {
	settings, settingsErr := company.GetSettings(v.ctx, v.actor)
	own, err := posting.GetNotices(v.ctx, v.actor, o.ID)
	if err = cmp.Or(settingsErr, err); err != nil {
		return err
	}
	save := func(edit company.Templates) error {
		_, err := posting.EditNotices(v.ctx, v.actor, o.ID, posting.Notices{Templates: edit, Version: own.Version})
		return err
	}
	return editWording(v, wordings{o.Path + "/notices", o, own.Templates, own.Over(settings.Templates), []*posting.Posting{o.Posting}, save})
}

type templatesPage struct {
	wordings
	Message   mailText
	Options   []web.Option
	Own       string // the key of the wording that can be removed here, if there is one
	Senders   []sender
	Borrowed  bool // the general notice stands in for it
	Rejecting bool // it is the general notice, and stands in for the rejection too
}

func showWording(v visit, w wordings) error {
	m := v.message(w)
	v.Open(v.templateFields(m, w.inUse))
	return v.show("templates", phrase.New("Mail wordings"), templatesPage{
		wordings: w, Message: m, Options: v.messages(w.postings), Own: w.own.Own(m.Name, m.Language), Senders: m.senders(w.postings, w.inUse),
		Borrowed:  m.Name != company.ReceiptTemplate && w.inUse.Serving(m.Name, m.Language) != m.Name,
		Rejecting: m.Name == company.NoticeTemplate && m.sentBy(posting.Stage{ID: company.RejectionTemplate}, w.inUse),
	})
}

// editWording never lets the general notice go to rejected applicants, whom its good news would mislead.
func editWording(v visit, w wordings) error {
	if !v.Posted() {
		return showWording(v, w)
	}
	m := v.message(w)
	err := v.Merge(v.templateFields(m, w.inUse))
	if err == nil {
		edit := company.Templates{m.Key(): {
			Subject: v.Form.Get("templates." + m.Key() + ".subject"), Body: v.Form.Get("templates." + m.Key() + ".body"),
			ExceptRejected: m.Name == company.NoticeTemplate, AsTyped: v.Checked("templates." + m.Key() + ".as_typed"),
		}}
		if name := v.Form.Get("remove"); name != "" {
			edit = company.Templates{name: {}}
		}
		err = w.save(edit)
	}
	return v.finish(err, with(showWording, w), w.Path+web.QueryString(url.Values{"name": {m.Name}, "language": {m.Language}}), saved)
}
