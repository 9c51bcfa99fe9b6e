package console

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/platform/phrase"
)

// snippet lists a company's openings on another site. It takes the address of the board.
const snippet = `<ul id="jiwon-openings"></ul>
<script type="module">
  let cursor = "";
  do {
    const board = await (await fetch("%s?cursor=" + cursor)).json();
    for (const opening of board.items) {
      const link = document.createElement("a");
      link.href = opening.url + "?channel=website";
      link.textContent = opening.title;
      document.getElementById("jiwon-openings").appendChild(document.createElement("li")).append(link);
    }
    cursor = board.next_cursor;
  } while (cursor);
</script>`

func onBrand(serve func(visit, brand.Look) error) func(visit) error {
	return func(v visit) error {
		look, err := brand.Get(v.ctx, v.actor)
		if err != nil {
			return err
		}
		return serve(v, look)
	}
}

func (v visit) brandFields(look brand.Look) ([]web.Tracked, url.Values) {
	return []web.Tracked{v.Track("colour", phrase.New("Colour")), v.Track("introduction", phrase.New("Introduction"))},
		url.Values{"colour": {look.Colour}, "introduction": {look.Introduction}}
}

type brandPage struct {
	Address, Snippet, Colour string
	Pictures                 []picture
}

type picture struct {
	Field web.FileField
	URL   string
}

func (v visit) picture(look brand.Look, kind application.FileKind, link string, label, help phrase.Phrase) picture {
	field := v.File(string(kind), kind, v.Say(label))
	field.Help, field.Removing = v.Say(help), slices.Contains(v.Form["remove"], string(kind))
	field.Present = picturesOf(look)[string(kind)]
	return picture{field, link}
}

func picturesOf(look brand.Look) web.Files {
	files := web.Files{}
	for _, kind := range brand.Kinds {
		for _, f := range []application.File{look.Picture(kind).Shown, look.Picture(kind).Next} {
			if f.UploadID != "" {
				files.Add(kind, "", web.File{Filename: f.Filename, Revision: f.Revision(), Status: f.Status, Reason: f.Reason})
			}
		}
	}
	return files
}

func brandForm(v visit, look brand.Look) error {
	v.Open(v.brandFields(look))
	v.SeeFiles(picturesOf(look))
	return v.show("brand", phrase.New("Careers page"), brandPage{
		Address: v.careers(), Snippet: fmt.Sprintf(snippet, v.Absolute("/v1/boards/"+v.Company.ID)), Colour: look.Colour,
		Pictures: []picture{
			v.picture(look, application.Logo, look.LogoURL, phrase.New("Logo"), phrase.New("It is shown on white, beside your name.")),
			v.picture(look, application.Cover, look.CoverURL, phrase.New("Cover picture"),
				phrase.New("Best three times as wide as it is high. A shared link shows it too.")),
		},
	})
}

func saveBrand(v visit, look brand.Look) error {
	edit := brand.Edit{
		Version: look.Version(), Colour: new(v.Form.Get("colour")), Introduction: new(v.Form.Get("introduction")),
		Logo: v.Replacement("logo"), Cover: v.Replacement("cover"),
	}
	err := cmp.Or(v.Merge(v.brandFields(look)), v.CheckFiles(picturesOf(look)))
	if err == nil {
		_, err = brand.Update(v.ctx, v.actor, edit)
	}
	return v.finish(err, with(brandForm, look), "/settings/careers", saved)
}

func uploadPicture(v visit) error { return v.Upload(v.actor, "") }
