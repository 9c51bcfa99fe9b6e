package careers

import (
	"errors"
	"net/http"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/files"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/phrase"
	"jiwon/internal/platform/usererr"
)

// portalRoot begins every [application.Token.Page].
const portalRoot = "/application"

// MountPortal serves each applicant's own pages.
func MountPortal(mux *http.ServeMux, gate access.Gate) {
	site, h := web.Mount(mux, portalRoot, gate, embedded), pages{gate.Public()}
	site.Secret = true
	site.Handle("GET /{id}/{token}", h.application(h.showApplication))
	site.Handle("GET /{id}/{token}/edit", h.application(correctionForm))
	site.Handle("POST /{id}/{token}/edit", h.application(h.correct))
	site.Handle("POST /{id}/{token}/uploads", h.application(func(v *web.Visit, a portalPage) error {
		return v.UploadBy(func(r files.UploadRequest) (files.Ticket, error) {
			return portal.RequestUpload(v.Context(), h.public, a.Link, r, "")
		})
	}))
	site.Handle("GET /{id}/{token}/interview", h.application(h.offers))
	site.Handle("POST /{id}/{token}/interview", h.application(h.book))
	site.Handle("POST /{id}/{token}/offer", h.application(h.answerOffer))
	site.Handle("GET /{id}/{token}/offer/{upload}", h.application(openEnclosure))
	site.Handle("POST /{id}/{token}/replies", h.application(h.reply))
	site.Handle("GET /{id}/{token}/letters/{upload}", h.application(h.openAttachment))
	site.Handle("GET /{id}/{token}/withdraw", h.application(withdrawalForm))
	site.Handle("POST /{id}/{token}/withdraw", h.application(h.withdraw))
	site.Handle("GET /{id}/{token}/erase", h.application(erasureForm))
	site.Handle("POST /{id}/{token}/erase", h.application(h.erase))
	site.Handle("POST /{id}/{token}/leave-pool", h.application(h.leavePool))
	site.Handle("GET /withdrawn/{company}", h.company(func(v *web.Visit) error {
		return v.Show("withdrawn", v.Say(phrase.New("Your application is erased")), nil)
	}))
	site.Handle("GET /lost/{company}", h.company(lostForm))
	site.Handle("POST /lost/{company}", h.company(h.mailLinks))
}

type portalPage struct {
	*portal.Application
	Path  string
	Sent  web.Files
	Given []web.Answer
	Offer *portal.JobOffer // nil until one is sent
	portal.Conversation
}

func applicationOf(v *web.Visit, app *portal.Application) portalPage {
	a := portalPage{Application: app, Path: v.Local(app.Token.Page(app.ID)), Sent: web.Files{}}
	for _, f := range app.Files {
		a.Sent.Add(f.Kind, f.Question, web.File{Filename: f.Filename, Revision: f.Revision, Status: f.Status, Reason: f.Reason})
	}
	a.Given = web.Answers(app.Posting, app.Answers, a.Sent)
	return a
}

func (h pages) company(handle func(*web.Visit) error) func(*web.Visit) error {
	return func(v *web.Visit) error {
		board, err := intake.GetCompany(v.Context(), h.public, v.Path("company"))
		if err != nil {
			return err
		}
		applyBrand(v, board)
		return handle(v)
	}
}

func (h pages) application(handle func(*web.Visit, portalPage) error) func(*web.Visit) error {
	return func(v *web.Visit) error {
		link := portal.Link{ID: v.Path("id"), Token: application.Token(v.Path("token"))}
		v.Request.SetPathValue("company", link.Token.CompanyID())
		return h.company(func(v *web.Visit) error {
			app, err := portal.Get(v.Context(), h.public, link)
			if errors.Is(err, application.ErrNotFound) {
				v.Refuse(err)
				v.Alert = ""
				return v.Show("no-application", v.Say(phrase.New("This link does not work")), nil)
			} else if err != nil {
				return err
			}
			v.Prefer(app.Language)
			page := applicationOf(v, app)
			if app.Offered {
				if page.Offer, err = portal.GetOffer(v.Context(), h.public, link); err != nil {
					return err
				}
			}
			return handle(v, page)
		})(v)
	}
}

func (h pages) showApplication(v *web.Visit, a portalPage) (err error) {
	if a.Conversation, err = portal.GetConversation(v.Context(), h.public, a.Link); err != nil {
		return err
	}
	const shown = 30
	a.Entries = a.Entries[max(0, len(a.Entries)-shown):]
	return v.Show("own", v.Say(phrase.New("My application")), a)
}

// Decided reports whether the applicant has been notified of a final stage.
func (a portalPage) Decided() bool {
	return a.Notified != nil && a.Notified.Means() != posting.InProcess
}

// MayWithdraw reports whether there is still something to withdraw from, as far as the applicant knows.
func (a portalPage) MayWithdraw() bool {
	return a.WithdrawnAt.IsZero() && !a.PoolOnly && (a.Notified == nil || a.Notified.Means() != posting.NotHired)
}

// edit prepares the correction form, and returns its template's name. A full form that was opened before the application
// was locked stays full, so that nothing typed is lost.
func (a portalPage) edit(v *web.Visit) string {
	if a.Locked && (!v.Posted() || v.Checked("contacts")) {
		v.Edit(&web.Stored{Details: application.Details{Name: a.Name, Email: a.Email, Phone: a.Phone}, Posting: &posting.Posting{}})
		return "contacts"
	}
	v.Edit(&web.Stored{Details: a.Details, Posting: a.Posting, Files: a.Sent})
	return "correction"
}

// correctionForm shows a sent form again even after the posting has closed, so that nothing typed is lost.
func correctionForm(v *web.Visit, a portalPage) error {
	if !a.Open && !v.Posted() {
		return v.Leave(a.Path)
	}
	return v.Show(a.edit(v), v.Say(phrase.New("Correct your application")), a)
}

var errClosedToChanges = usererr.Conflict("posting_closed",
	"The posting has closed, so your changes were not saved. What you entered is still here.")

func (h pages) correct(v *web.Visit, a portalPage) error {
	a.edit(v)
	patch, err := v.Patch()
	var app *portal.Application
	if !a.Open {
		err = posting.ErrClosed
	} else if err == nil {
		app, err = portal.Correct(v.Context(), h.public, a.Link, portal.Correction{
			Patch: patch, Photo: v.Replacement("photo"), Resume: v.Replacement("resume"), Revision: a.Revision(),
			Shown: v.Candidate(a.Posting).Shown, SensitiveConsent: v.Checked("sensitive_consent"),
		})
	}
	if errors.Is(err, posting.ErrClosed) {
		err = errClosedToChanges
	}
	if err != nil {
		v.Refuse(err)
		return correctionForm(v, a)
	}
	saved := "?saved=yes"
	if app.Token != a.Token {
		saved = "?saved=address"
	}
	return v.Leave(v.Local(app.Token.Page(app.ID)) + saved)
}

func withdrawalForm(v *web.Visit, a portalPage) error {
	if !a.MayWithdraw() && !v.Posted() {
		return v.Leave(a.Path)
	}
	return v.Show("withdrawal", v.Say(phrase.New("Withdraw your application?")), a)
}

func (h pages) withdraw(v *web.Visit, a portalPage) error {
	if err := portal.Withdraw(v.Context(), h.public, a.Link, v.Form.Get("comment")); err != nil {
		v.Refuse(err)
		return withdrawalForm(v, a)
	}
	return v.Leave(a.Path)
}

func erasureForm(v *web.Visit, a portalPage) error {
	return v.Show("erasure", v.Say(phrase.New("Erase your application?")), a)
}

func (h pages) erase(v *web.Visit, a portalPage) error {
	if waits, err := portal.Erase(v.Context(), h.public, a.Link); err != nil {
		v.Refuse(err)
		return erasureForm(v, a)
	} else if !waits.IsZero() {
		return v.Leave(a.Path)
	}
	return v.Redirect("/withdrawn/" + a.Company.ID + "?lang=" + v.Language)
}

func (h pages) leavePool(v *web.Visit, a portalPage) error {
	if erased, err := portal.LeavePool(v.Context(), h.public, a.Link, v.Form.Get("pool_only") != "false"); err != nil {
		v.Refuse(err)
		return h.showApplication(v, a)
	} else if !erased {
		return v.Leave(a.Path + "?left=yes")
	}
	return v.Redirect("/withdrawn/" + a.Company.ID + "?lang=" + v.Language)
}

func lostForm(v *web.Visit) error {
	return v.Show("lost", v.Say(phrase.New("Find your application")), nil)
}

func (h pages) mailLinks(v *web.Visit) error {
	if err := portal.MailLinks(v.Context(), h.public, v.Company.ID, v.Form.Get("email")); err != nil {
		v.Refuse(err)
		return lostForm(v)
	}
	return v.Redirect("/lost/" + v.Company.ID + "?sent=yes")
}
