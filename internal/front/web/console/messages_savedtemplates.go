package console

import (
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/messages/announce"
	"jiwon/internal/platform/phrase"
)

type savedPage struct {
	Posting   opening
	Templates []*announce.SavedTemplate
	Editing   *announce.SavedTemplate // nil for a new one
}

func (v visit) savedFields(t *announce.SavedTemplate) ([]web.Tracked, url.Values) {
	fields, stored := []web.Tracked{v.Track("name", phrase.New("Name"))}, url.Values{"name": {t.Name}}
	texts := map[string]announce.Text{phrase.Korean: t.Translations.Korean, phrase.English: t.Translations.English}
	for _, language := range []string{phrase.Korean, phrase.English} {
		text, at := texts[language], "translations."+language
		fields = append(fields, v.Track(at+".subject", phrase.New("Subject")), v.Track(at+".body", phrase.New("Body")))
		stored[at+".subject"], stored[at+".body"] = []string{text.Subject}, []string{text.Body}
	}
	return fields, stored
}

// savedTemplates lists the posting's and the company's templates beside an editor. If the edited
// template has been removed meanwhile, its text can be saved as a new template.
func savedTemplates(v visit, o opening) (err error) {
	d := savedPage{Posting: o}
	if d.Templates, err = announce.Templates(v.ctx, v.actor, o.ID); err != nil {
		return err
	}
	if i := slices.IndexFunc(d.Templates, func(t *announce.SavedTemplate) bool { return t.ID == v.Query("template") }); i >= 0 {
		d.Editing = d.Templates[i]
		v.Open(v.savedFields(d.Editing))
	}
	show := func(v visit) error { return v.show("saved-templates", phrase.New("Templates"), d) }
	edit, said := announce.TemplateEdit{Name: v.Form.Get("name"), Translations: v.translations()}, saved
	switch {
	case !v.Posted():
		return show(v)
	case v.Checked("remove"):
		said = removed
		if d.Editing != nil {
			err = v.Merge(v.savedFields(d.Editing))
		}
		if err == nil {
			err = announce.RemoveTemplate(v.ctx, v.actor, v.Query("template"))
		}
	case d.Editing != nil:
		edit.Version = d.Editing.Version
		if err = v.Merge(v.savedFields(d.Editing)); err == nil {
			_, err = announce.EditTemplate(v.ctx, v.actor, d.Editing.ID, edit)
		}
	case v.Query("template") != "":
		_, err = announce.EditTemplate(v.ctx, v.actor, v.Query("template"), edit)
	case v.Checked("shared"):
		_, err = announce.AddTemplate(v.ctx, v.actor, "", edit, v.Form.Get("key"))
	default:
		_, err = announce.AddTemplate(v.ctx, v.actor, o.ID, edit, v.Form.Get("key"))
	}
	return v.finish(err, show, o.Path+"/templates", said)
}
