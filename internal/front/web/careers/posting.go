package careers

import (
	"errors"
	"strconv"

	"jiwon/internal/front/web"
	"jiwon/internal/front/web/markdown"
	"jiwon/internal/hiring"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
)

// honeypot is a field that people never see, and that bots fill in.
const honeypot = "leave_empty"

// opening is a posting as its pages show it.
type opening struct {
	*posting.Posting
	Board intake.Board
	Path  string // below the site's root
	frame *frame
}

// Periods identifies the retention periods that the form's consents state.
func (o opening) Periods() string { return intake.Periods(o.Board.Company, o.Posting) }

func open(v *web.Visit, board intake.Board) opening {
	p := board.Postings[0]
	o := opening{p, board, "/" + board.Company.ID + "/" + p.ID, applyBrand(v, board)}
	v.Prefer(p.Language)
	return o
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
		return handle(v, open(v, board))
	}
}

// openingOr is [pages.opening], but calls unavailable for a posting that is hidden or does not exist. That handler
// cannot tell which.
func (h pages) openingOr(handle func(*web.Visit, opening) error, unavailable func(*web.Visit) error) func(*web.Visit) error {
	return func(v *web.Visit) error {
		err := h.opening(handle)(v)
		if errors.Is(err, posting.ErrNotFound) && hiring.CompanyOf(v.Path("posting")) == v.Path("company") {
			return h.company(unavailable)(v)
		}
		return err
	}
}

// showUnavailable shows nothing of the posting, only the visitor's own form or draft.
func showUnavailable(v *web.Visit) error {
	v.Refuse(posting.ErrNotFound)
	title := v.Alert
	v.Alert = ""
	if v.Posted() {
		title = v.Say(phrase.New("Your application was not sent"))
	}
	return v.Show("unavailable", title, nil)
}

type postingPage struct {
	Posting                opening
	Open, Expired, Preview bool
	Honeypot               string
	Schema                 thing
	Earlier                *earlier // the application that this form has made already, if any
}

func (h pages) form(v *web.Visit, o opening) error { return h.formAfter(v, o, nil) }

func (h pages) formAfter(v *web.Visit, o opening, first *earlier) (err error) {
	if v.Form.Get("consent_version") != strconv.Itoa(o.Board.Consent.Version) || v.Form.Get("periods") != o.Periods() {
		v.Form.Del("consent") // the consent was given to another text
		v.Form.Del("talent_pool")
		v.Form.Del("sensitive_consent")
	}
	now := h.public.Now()
	page := postingPage{Posting: o, Open: o.Accepts(now), Expired: !o.ClosesAt.IsZero() && !now.Before(o.ClosesAt), Honeypot: honeypot}
	page.Earlier = first
	words := o.Description
	if o.Markdown {
		words = markdown.Plain(words)
	}
	o.frame.Card = cardOf(v, o.Board, "/"+o.ID, o.Title, words, v.Say(phrase.New("Work at %s", o.Board.Company.Name)))
	o.frame.Card.Listed = page.Open && !o.Restricted
	if page.Schema, err = jobPosting(o, o.frame.Card); err != nil {
		return err
	}
	return v.Show("posting", o.Title, page)
}

// Previewer returns a page that shows staff a posting as applicants will see it, with a form that cannot be sent.
func Previewer(gate access.Gate) func(*web.Visit, intake.Board) error {
	site := web.NewSite(root, gate, embedded)
	return func(v *web.Visit, board intake.Board) error {
		v.Within(site)
		o := open(v, board)
		return v.Show("posting", o.Title, postingPage{Posting: o, Open: true, Preview: true})
	}
}
