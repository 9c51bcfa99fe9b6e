package careers

import (
	"errors"
	"slices"

	"jiwon/internal/front/web"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/intake"
	"jiwon/internal/hiring/application/portal"
	"jiwon/internal/hiring/posting"
	"jiwon/internal/platform/once"
	"jiwon/internal/platform/phrase"
)

// earlier is an application that this form already made, though the reply was lost, compared with what the form holds
// now.
type earlier struct {
	portalPage
	Differences []difference
	OtherPool   bool // the form now has the other choice about the talent pool, which no correction changes
}

type difference struct{ Label, Stored, Entered string }

// sentBefore answers a form that was changed after it made an application. It shows the differences and, on request,
// saves them as a correction. Only the form's secret key opens the application, and only while the applicant's first
// link works.
func (h pages) sentBefore(v *web.Visit, o opening, receipt intake.Receipt) error {
	app, err := portal.Get(v.Context(), h.public, portal.Link{ID: receipt.ID, Token: receipt.Token})
	if errors.Is(err, application.ErrNotFound) || err == nil && app.Posting.ID != o.ID {
		return v.Redirect(o.Path + "/received?earlier=yes")
	} else if err != nil {
		return err
	}
	to := v.Candidate(o.Posting)
	patch := application.Patch{Name: &to.Name, Email: &to.Email, Phone: &to.Phone, Answers: to.Answers}
	first := &earlier{portalPage: applicationOf(v, app), OtherPool: v.Checked("talent_pool") == app.PooledUntil.IsZero()}
	first.compare(v, patch)

	switch seen := v.Form.Get("earlier"); {
	case len(first.Differences) == 0 && first.OtherPool && seen == "":
		return confirm(v, o, receipt, "&earlier=yes")
	case len(first.Differences) == 0:
		return confirm(v, o, receipt, "")
	case seen == "":
		v.Refuse(once.ErrKeyReused)
		v.Alert = "" // the form says it in an applicant's words
	default:
		correction := portal.Correction{Patch: patch, Photo: &to.Photo, Resume: &to.Resume, Revision: seen, Shown: to.Shown}
		correction.SensitiveConsent = v.Checked("sensitive_consent")
		if app, err = portal.Correct(v.Context(), h.public, app.Link, correction); err == nil {
			return confirm(v, o, intake.Receipt{ID: app.ID, Token: app.Token, Number: app.Number}, "&saved=yes")
		}
		v.Refuse(err)
	}
	return h.formAfter(v, o, first)
}

// compare lists where the form differs from the application.
func (e *earlier) compare(v *web.Visit, patch application.Patch) {
	entered := e.With(patch)
	if normal, err := e.Corrected(entered, application.Self, e.Posting, e.Company.Region); err == nil {
		entered = normal
	}
	add := func(label, stored, entered string) {
		if stored != entered {
			e.Differences = append(e.Differences, difference{label, stored, entered})
		}
	}
	add(v.Say(phrase.New("Name")), e.Name, entered.Name)
	add(v.Say(phrase.New("Email")), e.Email, entered.Email)
	add(v.Say(phrase.New("Phone")), v.Phone(e.Phone), v.Phone(entered.Phone))
	for _, q := range e.Posting.Questions {
		if stored, given := e.Answers[q.ID], entered.Answers[q.ID]; q.Type == posting.File {
			e.compareFile(v, q.Label, "answers."+q.ID)
		} else if !slices.Equal(stored, given) {
			d := difference{q.Label, application.Line(e.Posting, q.ID, stored), application.Line(e.Posting, q.ID, given)}
			e.Differences = append(e.Differences, d)
		}
	}
	e.compareFile(v, v.Say(phrase.New("Résumé")), "resume")
	e.compareFile(v, v.Say(phrase.New("Photo")), "photo")
}

func (e *earlier) compareFile(v *web.Visit, label, field string) {
	upload, files := v.Form.Get(field), e.Sent[field]
	isUpload := func(f web.File) bool { return f.Revision == application.File{UploadID: upload}.Revision() }
	if upload == "" && len(files) == 0 || slices.ContainsFunc(files, isUpload) {
		return
	}
	d := difference{Label: label, Entered: v.Form.Get(field + "_filename")}
	if len(files) > 0 {
		d.Stored = files[0].Filename
	}
	e.Differences = append(e.Differences, d)
}
