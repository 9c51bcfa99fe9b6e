package careers

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/messages/conversation"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/usererr"
)

func (h pages) reply(v *web.Visit, a portalPage) error {
	r := portal.Reply{Text: v.Form.Get("text"), Files: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(v.Form)) {
		switch ask, handsIn := strings.CutPrefix(name, "files."); {
		case v.Form.Get(name) == "" || !v.Form.Has(name+"_filename"): // it names no upload
		case handsIn:
			r.Files[ask] = v.Form.Get(name)
		case name == "upload1" || name == "upload2" || name == "upload3":
			r.Attachments = append(r.Attachments, v.Form.Get(name))
		}
	}
	_, err := portal.SendReply(v.Context(), h.public, a.Link, r, v.Form.Get("key"))
	if errors.Is(err, once.ErrKeyReused) {
		v.Form.Del("key")
		err = usererr.Conflict("key_reused", "This form was sent before with other entries, and those were saved. Send it again to add these as well.")
	}
	if err != nil {
		v.Refuse(err)
		return h.showApplication(v, a)
	}
	return v.Leave(a.Path + "?replied=yes")
}

func (h pages) openAttachment(v *web.Visit, a portalPage) error {
	c, err := portal.GetConversation(v.Context(), h.public, a.Link)
	if err != nil {
		return err
	}
	link, err := conversation.LinkAmong(c.Entries, v.Path("upload"))
	if err != nil {
		return err
	}
	return v.Leave(link)
}
