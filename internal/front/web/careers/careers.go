// Package careers is the pages that applicants see: a company's open postings, the form, and each
// applicant's own page. They call the same commands as the JSON routes.
package careers

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/company/brand"
	"jiwon/internal/platform/normal"
)

//go:embed templates assets
var embedded embed.FS

const root = "/careers"

// Mount serves the pages below /careers.
func Mount(mux *http.ServeMux, gate access.Gate) {
	site, h := web.Mount(mux, root, gate, embedded), pages{gate.Public()}
	site.Handle("GET /{company}", h.board)
	// A route of its own for each of these files would conflict with the assets' route.
	named := map[string]func(*web.Visit) error{"sitemap.xml": h.sitemap, "logo.jpg": h.picture, "cover.jpg": h.picture}
	site.Handle("GET /{company}/{posting}", func(v *web.Visit) error {
		if serve := named[v.Path("posting")]; serve != nil {
			return serve(v)
		}
		return h.openingOr(h.form, showUnavailable)(v)
	})
	site.Handle("POST /{company}/{posting}", h.openingOr(h.apply, h.applyToUnavailable))
	site.Handle("GET /{company}/{posting}/received", h.opening(received))
	site.Handle("POST /{company}/{posting}/uploads", func(v *web.Visit) error {
		upload := func(v *web.Visit) error { return v.Upload(h.public, v.Path("posting")) }
		return h.openingOr(func(v *web.Visit, _ opening) error { return upload(v) }, upload)(v)
	})
}

type pages struct{ public access.Actor }

// frame is what the layout shows around a company's page.
type frame struct {
	brand.Look
	Style   template.CSS
	Home    string // the path of the company's openings
	Lost    string // the path of the page that mails a link again
	Channel string // where the visitor came from
	Passed  string // Channel as a query string, for links
	Card    *card  // nil for a page that search engines are to leave out
}

// applyBrand gives the page a company's logo and colours.
func applyBrand(v *web.Visit, board intake.Board) *frame {
	f := &frame{
		Look: board.Look,
		Home: v.Local(root + "/" + board.Company.ID),
		Lost: v.Local(application.LostLinkPage(board.Company.ID)), Channel: channelOf(v),
	}
	if f.Channel != "" {
		f.Passed = web.QueryString(url.Values{"channel": {f.Channel}})
	}
	if board.Look.Colour != "" {
		f.Style = paletteOf(board.Look.Colour).css()
		v.AllowStyle(f.Style)
	}
	v.For(board.Company)
	v.Frame = f
	return f
}

// channelOf truncates a long channel instead of refusing it: it came with a link, so the applicant cannot correct it.
func channelOf(v *web.Visit) string {
	given := strings.ToValidUTF8(cmp.Or(v.Form.Get("channel"), v.Query("channel"), v.Query("utm_source")), "")
	channel, err := normal.Line(fmt.Sprintf("%.*s", application.MaxChannel, given), application.MaxChannel)
	if err != nil {
		return ""
	}
	return channel
}
