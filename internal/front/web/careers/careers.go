// Package careers is the pages that applicants see: a company's open postings, and the form.
// They call intake exactly as the JSON routes do.
package careers

import (
	"embed"
	"errors"
	"net/http"
	"strconv"

	"jiwon/internal/front/web"
	"jiwon/internal/intake"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/refusal"
	"jiwon/internal/posting"
)

//go:embed templates assets
var files embed.FS

// honeypot is a field that people never see, and that bots fill in.
const honeypot = "leave_empty"

// Mount serves the pages below /careers.
func Mount(mux *http.ServeMux, in *intake.Intake) {
	site, h := web.Mount(mux, "/careers", in.Bucket, files), pages{in}
	site.Handle("GET /{company}", h.board)
	site.Handle("GET /{company}/{posting}", h.opening(h.form))
	site.Handle("POST /{company}/{posting}", h.opening(h.apply))
	site.Handle("GET /{company}/{posting}/received", h.opening(received))
	site.Handle("POST /{company}/{posting}/uploads", h.opening(func(v *web.Visit, o opening) error { return v.Upload(in, "", o.ID) }))
}

type pages struct{ *intake.Intake }

func (h pages) board(v *web.Visit) error {
	board, err := h.Board(v.Context(), v.Path("company"))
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
		if posting.CompanyOf(v.Path("posting")) != v.Path("company") {
			return posting.ErrNotFound
		}
		board, err := h.Opening(v.Context(), v.Path("posting"))
		if err != nil {
			return err
		}
		p := board.Postings[0]
		v.For(board.Company)
		v.Prefer(p.Language)
		return handle(v, opening{p, board, "/" + board.Company.ID + "/" + p.ID})
	}
}

func (h pages) form(v *web.Visit, o opening) error {
	if v.Form.Get("consent_version") != strconv.Itoa(o.Board.Consent.Version) {
		v.Form.Del("consent") // it was given to another text
	}
	now := h.DB.Now()
	return v.Show("posting", o.Title, map[string]any{
		"Posting": o, "Open": o.Accepts(now), "Expired": !o.ClosesAt.IsZero() && !now.Before(o.ClosesAt),
		"Honeypot": honeypot, "Schema": jobPosting(o, v.Absolute("/careers"+o.Path)),
	})
}

func (h pages) apply(v *web.Visit, o opening) error {
	switch err := h.submit(v, o); {
	case err == nil:
		return v.Redirect(o.Path + "/received")
	case errors.Is(err, intake.ErrKeyReused): // the answer to the first try was lost, and the form edited since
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
	version, err := strconv.Atoi(v.Form.Get("consent_version"))
	if err != nil {
		return refusal.At("consent", "consent_required", "Consent is required to apply.")
	}
	_, err = h.Apply(v.Context(), intake.Application{
		PostingID: o.ID, Candidate: v.Candidate(o.Posting), Consent: v.Checked("consent"), ConsentVersion: version, Key: v.Form.Get("key"),
	})
	return err
}

func received(v *web.Visit, o opening) error {
	return v.Show("received", v.Say(phrase.New("We received your application")), o)
}
