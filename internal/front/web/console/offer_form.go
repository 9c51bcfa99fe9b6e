package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/company"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/team"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/hiring/pipeline/profile"
	"jiwon/internal/hiring/search/list"
	"jiwon/internal/platform/normal"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// offerEditor is an offer's form. For a new offer, stored has no id.
type offerEditor struct {
	visit
	applicant *profile.Profile
	stored    *offer.Offer
}

func newOffer(v visit, a *profile.Profile) error {
	blank := &offer.Version{ReplyBy: v.actor.Now().AddDate(0, 0, 7), Wording: offer.UsualLetter(a.LanguageIn(a.Posting))}
	if region, err := language.ParseRegion(v.Company.Region); err == nil {
		if unit, has := currency.FromRegion(region); has {
			blank.Terms.Currency = unit.String()
		}
	}
	return offerEditor{v, a, &offer.Offer{Version: blank}}.run()
}

func reviseOffer(v visit, o *offer.Offer) error {
	a, err := profile.View(v.ctx, v.actor, o.ApplicantID)
	if err != nil {
		return err
	}
	return offerEditor{v, a, o}.run()
}

func (e offerEditor) fields() ([]web.Tracked, url.Values) {
	o := e.stored
	stored := url.Values{
		"terms.currency": {o.Terms.Currency}, "terms.starts_on": {o.Terms.StartsOn}, "terms.text": {o.Terms.Text},
		"reply_by": {e.dayOf(o.ReplyBy)}, "approver": {o.Approver}, "letter.subject": {o.Wording.Subject}, "letter.body": {o.Wording.Body},
	}
	if o.Terms.Salary != 0 {
		stored.Set("terms.salary", o.Terms.Amount())
	}
	filenames := map[string]string{}
	for _, f := range o.Attachments {
		stored["attachments"], filenames[f.UploadID] = append(stored["attachments"], f.UploadID), f.Filename
	}
	return append(worded(filenames, e.Track("attachments", phrase.New("Attachments"))),
		e.Track("terms.salary", phrase.New("Salary")), e.Track("terms.currency", phrase.New("Currency")),
		e.Track("terms.starts_on", phrase.New("Start date")), e.Track("terms.text", phrase.New("Other terms")),
		e.Track("reply_by", phrase.New("Answer by")), e.Track("approver", phrase.New("Approver")),
		e.Track("letter.subject", phrase.New("Subject")), e.Track("letter.body", phrase.New("Body")),
	), stored
}

func (e offerEditor) run() error {
	if err := e.actor.CheckIn(access.Offer, e.applicant.PostingID, e.applicant.Posting.PostingTeam); err != nil {
		return err
	}
	if e.Open(e.fields()); !e.Posted() {
		return e.show(e.visit)
	}
	id, err := e.save()
	return e.finish(err, e.show, "/offers/"+id, saved)
}

func (e offerEditor) save() (string, error) {
	if e.stored.ID != "" {
		if err := e.Merge(e.fields()); err != nil {
			return "", err
		}
	}
	typed := func(name string) *string { return new(e.Form.Get(name)) }
	salary, err := amount(e.Form.Get("terms.salary"))
	if err != nil {
		return "", err
	}
	uploads := slices.Concat(e.Form["attachments"], e.uploads())
	d := offer.Draft{
		Version: e.stored.Number, Approver: typed("approver"), Template: e.Form.Get("template"), Attachments: &uploads,
		Terms: offer.TermsPatch{Salary: &salary, Currency: typed("terms.currency"), StartsOn: typed("terms.starts_on"),
			Text: typed("terms.text")},
	}
	if e.stored.ID == "" || e.Form.Get("reply_by") != e.dayOf(e.stored.ReplyBy) { // an untouched date keeps its time
		d.ReplyBy = typed("reply_by")
	}
	if d.Template == "" {
		d.Letter = &company.Template{Subject: e.Form.Get("letter.subject"), Body: e.Form.Get("letter.body"),
			AsTyped: e.Checked("letter.as_typed")}
	}
	if e.stored.ID == "" {
		return offer.Create(e.ctx, e.actor, e.applicant.ID, d, e.Form.Get("key"))
	}
	return e.stored.ID, offer.Revise(e.ctx, e.actor, e.stored.ID, d)
}

// amount reads a salary as it is typed. It is 0 if the field is empty.
func amount(typed string) (float64, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return 0, nil
	}
	var problems usererr.Fields
	number, err := normal.Number(typed)
	if problems.Check("terms.salary", err); err != nil {
		return 0, problems.Err()
	}
	return strconv.ParseFloat(number, 64)
}

type offerFormPage struct {
	Applicant                         *profile.Profile
	Offer                             *offer.Offer
	Approvers, Templates, Attachments []web.Option
	Target                            phrase.Phrase
}

func (e offerEditor) show(v visit) error {
	a, d := e.applicant, offerFormPage{Applicant: e.applicant, Offer: e.stored}
	members, membersErr := team.Colleagues(v.ctx, v.actor)
	templates, templatesErr := announce.Templates(v.ctx, v.actor, a.PostingID)
	var err error
	d.Target, err = offer.TargetWarning(v.ctx, v.actor, list.Everyone, a.Posting, a.Position, a.ID)
	if err = cmp.Or(membersErr, templatesErr, err); err != nil {
		return err
	}
	d.Approvers = []web.Option{{Label: v.Say(phrase.New("Nobody"))}}
	names := access.NamesOf(members)
	for _, m := range members {
		if m.ID == e.stored.Approver || m.ID != v.me() && offer.MayApprove(m.Identity(v.Company.ID), a.Applicant, a.Posting) {
			d.Approvers = append(d.Approvers, web.Option{Value: m.ID, Label: names[m.ID]})
		}
	}
	d.Templates = []web.Option{{Label: v.Say(phrase.New("The letter below"))}}
	for _, t := range templates {
		d.Templates = append(d.Templates, web.Option{Value: t.ID, Label: t.Name})
	}
	for _, f := range e.stored.Attachments {
		d.Attachments = append(d.Attachments, web.Option{Value: f.UploadID, Label: f.Filename})
	}
	return v.show("offer-form", phrase.New("Offer to %s", a.Name), d)
}
