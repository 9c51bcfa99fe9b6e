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
	for _, language := range []string{phrase.Korean, phrase.English} {
		text, at := map[string]announce.Text{phrase.Korean: t.Translations.Korean, phrase.English: t.Translations.English}[language], "translations."+language
		fields = append(fields, v.Track(at+".subject", phrase.New("Subject")), v.Track(at+".body", phrase.New("Body")))
		stored[at+".subject"], stored[at+".body"] = []string{text.Subject}, []string{text.Body}
	}
	return fields, stored
}

// savedTemplates lists a posting's and the company's beside the editor of one. What was typed for one
// that has been removed meanwhile can be saved as a new one.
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
		if said = removed; d.Editing != nil {
			err = v.Merge(v.savedFields(d.Editing))
		}
		if err == nil {
			err = announce.RemoveTemplate(v.ctx, v.actor, v.Query("template"))
		}
	case d.Editing != nil:
		if err, edit.Version = v.Merge(v.savedFields(d.Editing)), d.Editing.Version; err == nil {
			_, err = announce.EditTemplate(v.ctx, v.actor, d.Editing.ID, edit)
		}
	case v.Query("template") != "":
		_, err = announce.EditTemplate(v.ctx, v.actor, v.Query("template"), edit)
	default:
		_, err = announce.AddTemplate(v.ctx, v.actor, map[bool]string{false: o.ID}[v.Checked("shared")], edit, v.Form.Get("key"))
	}
	return v.finish(err, show, o.Path+"/templates", said)
}
