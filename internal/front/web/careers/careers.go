// Package careers is the pages that applicants see: a company's open postings, and the form.
// They call intake exactly as the JSON routes do.
package careers

import (
	"embed"
	"errors"
	"net/http"
	"strconv"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/access"
	"jiwon/internal/hiring/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
)

//go:embed templates assets
var embedded embed.FS

// honeypot is a field that people never see, and that bots fill in.
const honeypot = "leave_empty"

// Mount serves the pages below /careers.
func Mount(mux *http.ServeMux, gate access.Gate) {
	site, h := web.Mount(mux, "/careers", gate, embedded), pages{gate.Public()}
	site.Handle("GET /{company}", h.board)
	site.Handle("GET /{company}/{posting}", h.opening(h.form))
	site.Handle("POST /{company}/{posting}", h.opening(h.apply))
	site.Handle("GET /{company}/{posting}/received", h.opening(received))
	site.Handle("POST /{company}/{posting}/uploads", h.opening(func(v *web.Visit, o opening) error { return v.Upload(h.public, o.ID) }))
}

type pages struct{ public access.Actor }

func (h pages) board(v *web.Visit) error {
	board, err := intake.GetBoard(v.Context(), h.public, v.Path("company"))
	if err != nil {
		return err
	}
	v.For(board.Company)
	return v.Show("board", v.Say(phrase.New("Open positions")), board.Postings)
}

// opening is a posting as its pages show it.
type opening struct {
	*posting.Posting
	Board intake.Board
	Path  string // below the site's root
}

func (h pages) opening(handle func(*web.Visit, opening) error) func(*web.Visit) error {
	return func(v *web.Visit) error {
		if hiring.CompanyOf(v.Path("posting")) != v.Path("company") {
			return posting.ErrNotFound
		}
		board, err := intake.GetOpening(v.Context(), h.public, v.Path("posting"))
		if err != nil {
			return err
		}
		p := board.Postings[0]
		v.For(board.Company)
		v.Prefer(p.Language)
		return handle(v, opening{p, board, "/" + board.Company.ID + "/" + p.ID})
	}
}

type postingPage struct {
	Posting       opening
	Open, Expired bool
	Honeypot      string
	Schema        thing
}

func (h pages) form(v *web.Visit, o opening) error {
	if v.Form.Get("consent_version") != strconv.Itoa(o.Board.Consent.Version) {
		v.Form.Del("consent") // it was given to another text
	}
	now := h.public.Now()
	return v.Show("posting", o.Title, postingPage{
		Posting: o, Open: o.Accepts(now), Expired: !o.ClosesAt.IsZero() && !now.Before(o.ClosesAt),
		Honeypot: honeypot, Schema: jobPosting(o, v.Absolute("/careers"+o.Path)),
	})
}

func (h pages) apply(v *web.Visit, o opening) error {
	switch err := h.submit(v, o); {
	case err == nil:
		return v.Redirect(o.Path + "/received")
	case errors.Is(err, once.ErrKeyReused): // the answer to the first try was lost, and the form edited since
		return v.Redirect(o.Path + "/received?earlier=yes")
	default:
		v.Refuse(err)
		return h.form(v, o)
	}
}

func (h pages) submit(v *web.Visit, o opening) error {
	// Feigning success would lose the application of anyone whose browser filled the field in.
	if v.Checked(honeypot) {
		return refusal.Invalid("honeypot", "Your application was not sent, since a hidden field was filled in. Please send it again without autofill.")
	}
	in, err := web.Bind[struct {
		Consent bool   `form:"consent"`
		Version *int   `form:"consent_version"`
		Key     string `form:"key"`
	}](v.Form)
	if err != nil || in.Version == nil {
		return refusal.At("consent", "consent_required", "Consent is required to apply.")
	}
	_, err = intake.Apply(v.Context(), h.public, intake.Application{
		PostingID: o.ID, Candidate: v.Candidate(o.Posting), Consent: in.Consent, ConsentVersion: *in.Version, Key: in.Key,
	})
	return err
}

func received(v *web.Visit, o opening) error {
	return v.Show("received", v.Say(phrase.New("We received your application")), o)
}
