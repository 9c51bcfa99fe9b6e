package careers

import (
	"errors"
	"strings"
	"time"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/ident"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// receiptCookie carries the applicant's secret link to the confirmation page, which shows it once. In the URL, the link
// would stay in the history of a shared computer.
const receiptCookie = "jiwon_receipt"

var (
	errClosedMeanwhile = usererr.Conflict("posting_closed",
		"The posting has closed, so your application was not sent. What you entered is still here.")
	errAnew = usererr.Conflict("not_sent_yet", "Nothing has been sent yet. Check the form, and send it as an application of its own.")
)

func (h pages) apply(v *web.Visit, o opening) error {
	if v.Checked("anew") {
		v.Form.Del("key")
		v.Refuse(errAnew)
		return h.form(v, o)
	}
	receipt, err := h.submit(v, o.Posting)
	switch {
	case err == nil:
		return confirm(v, o, receipt, "")
	case errors.Is(err, once.ErrKeyReused): // the answer to the first try was lost, and the form edited since
		return h.sentBefore(v, o, receipt)
	case errors.Is(err, intake.ErrErasedSince):
		v.Form.Del("key")
	case errors.Is(err, posting.ErrClosed), errors.Is(err, posting.ErrNotFound):
		err = errClosedMeanwhile
	}
	v.Refuse(err)
	return h.form(v, o)
}

// applyToUnavailable still tries the form, since it may have arrived before its posting was hidden.
func (h pages) applyToUnavailable(v *web.Visit) error {
	if language := v.Form.Get("language"); language == phrase.English || language == phrase.Korean {
		v.Prefer(language)
	}
	receipt, err := h.submit(v, &posting.Posting{ID: v.Path("posting")})
	page := receivedPage{Earlier: errors.Is(err, once.ErrKeyReused)}
	switch {
	case err != nil && usererr.As(err) == nil:
		return err
	case err != nil && !page.Earlier:
		return showUnavailable(v)
	case receipt.ID != "":
		page.Number, page.Link = receipt.Number, v.Local(receipt.Token.Page(receipt.ID))
	}
	return page.show(v)
}

// isOwnKey reports whether an idempotency key looks like those of [web.Visit.Key]. A form on another server may send any
// key.
func isOwnKey(key string) bool {
	return len(key) == len(ident.Secret()) && strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

func (h pages) submit(v *web.Visit, p *posting.Posting) (intake.Receipt, error) {
	// Feigning success would lose the application of anyone whose browser filled the field in.
	if v.Checked(honeypot) {
		return intake.Receipt{}, usererr.Invalid("honeypot",
			"Your application was not sent, since a hidden field was filled in. Please send it again without autofill.")
	}
	in, err := web.Bind[struct {
		Consent   bool   `form:"consent"`
		Version   *int   `form:"consent_version"`
		Periods   string `form:"periods"`
		Pool      bool   `form:"talent_pool"`
		Sensitive bool   `form:"sensitive_consent"`
		Language  string `form:"language"`
		Key       string `form:"key"`
	}](v.Form)
	if err != nil || in.Version == nil {
		return intake.Receipt{}, usererr.At("consent", "consent_required", "Consent is required to apply.")
	}
	return intake.Apply(v.Context(), h.public, intake.Application{
		PostingID: p.ID, Candidate: v.Candidate(p), Consent: in.Consent, ConsentVersion: *in.Version,
		Periods: in.Periods, Pool: in.Pool, Language: in.Language, Channel: channelOf(v), WhileItStands: true,
		SensitiveConsent: in.Sensitive, Key: in.Key, SecretKey: isOwnKey(in.Key),
	})
}

// confirm redirects to the confirmation page, with more added to its query.
func confirm(v *web.Visit, o opening, receipt intake.Receipt, more string) error {
	v.SetCookie(receiptCookie, receipt.Number+"."+receipt.ID+"."+string(receipt.Token), time.Minute)
	return v.Redirect(o.Path + "/received?number=" + receipt.Number + more)
}

type receivedPage struct {
	Posting      *posting.Posting // nil if it is hidden by now
	Number, Link string
	Earlier      bool // what arrived is an earlier try, which differed
}

func (page receivedPage) show(v *web.Visit) error {
	return v.Show("received", v.Say(phrase.New("We received your application")), page)
}

func received(v *web.Visit, o opening) error {
	page := receivedPage{Posting: o.Posting, Earlier: v.Query("earlier") != ""}
	if number := v.Query("number"); ident.Valid(number) && len(number) == application.CodeLength {
		page.Number = number
	}
	link, isOfNumber := strings.CutPrefix(v.TakeCookie(receiptCookie), page.Number+".")
	if id, token, _ := strings.Cut(link, "."); isOfNumber && ident.Valid(id) && ident.Valid(token) {
		page.Link = v.Local(application.Token(token).Page(id))
	}
	return page.show(v)
}
