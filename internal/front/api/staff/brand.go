package staff

import (
	"context"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
)

// Brand is the look of a company's careers page.
type Brand struct {
	Version      int      `json:"version" doc:"Send it with an edit, to get 409 if someone else has made one since."`
	Colour       string   `json:"colour"`
	Introduction string   `json:"introduction" doc:"Markdown."`
	Logo         *picture `json:"logo,omitempty"`
	Cover        *picture `json:"cover,omitempty"`
}

type picture struct {
	Status   application.FileStatus `json:"status" enum:"processing,ready,rejected" doc:"Of the latest that was sent."`
	Filename string                 `json:"filename"`
	Reason   string                 `json:"reason,omitempty"`
	Code     string                 `json:"code,omitempty" doc:"Of the reason."`
	URL      string                 `json:"url,omitempty" doc:"Of the one that is shown. Good for 5 minutes."`
}

func showPicture(p brand.Picture, link string) *picture {
	latest := p.Next
	if latest.UploadID == "" {
		latest = p.Shown
	}
	if latest.UploadID == "" {
		return nil
	}
	return &picture{latest.Status, latest.Filename, latest.Reason.String(), latest.Reason.Code, link}
}

func replyBrand(l brand.Look, err error) (*api.Reply[Brand], error) {
	return reply(Brand{l.Version(), l.Colour, l.Introduction, showPicture(l.Logo, l.LogoURL), showPicture(l.Cover, l.CoverURL)}), err
}

func getBrand(ctx context.Context, actor access.Actor, _ *none) (*api.Reply[Brand], error) {
	return replyBrand(brand.Get(ctx, actor))
}

type brandEdit struct {
	Version      int                   `json:"version,omitempty"`
	Colour       api.Clearable[string] `json:"colour,omitzero" doc:"As #rrggbb. Text and buttons get a darker shade where they need one."`
	Introduction api.Clearable[string] `json:"introduction,omitzero"`
	Logo         api.Clearable[string] `json:"logo,omitzero" doc:"The id of an upload of kind logo. Null removes it."`
	Cover        api.Clearable[string] `json:"cover,omitzero" doc:"The same, of kind cover."`
}

func editBrand(ctx context.Context, actor access.Actor, in *struct{ Body brandEdit }) (*api.Reply[Brand], error) {
	e := in.Body
	return replyBrand(brand.Update(ctx, actor, brand.Edit{
		Version: e.Version, Colour: e.Colour.Value, Introduction: e.Introduction.Value,
		Logo: e.Logo.Value, Cover: e.Cover.Value,
	}))
}
