package careers

import (
	"cmp"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/offer"
	"jiwon/internal/platform/usererr"
)

func (h pages) answerOffer(v *web.Visit, a portalPage) error {
	form, err := web.Bind[struct {
		Answer  string `form:"answer"`
		Comment string `form:"comment"`
		Offer   string `form:"offer"`
		Version int    `form:"version"`
	}](v.Form)
	switch {
	case err != nil:
	case a.Offer == nil:
		err = offer.ErrNotFound
	case form.Answer != "accept" && form.Answer != "decline":
		err = usererr.At("answer", "required", "This is required.")
	default:
		answer := portal.Answer{Accept: form.Answer == "accept", Comment: form.Comment, ID: form.Offer, Version: form.Version}
		err = portal.AnswerOffer(v.Context(), h.public, a.Link, answer)
	}
	if err != nil {
		v.Refuse(err)
		return h.showApplication(v, a)
	}
	return v.Leave(a.Path)
}

func openEnclosure(v *web.Visit, a portalPage) error {
	link, err := files.LinkAmong(cmp.Or(a.Offer, &portal.JobOffer{}).Attachments, v.Path("upload"))
	if err != nil {
		return err
	}
	return v.Leave(link)
}
