package proof

import (
	"net/http"
	"slices"

	"jiwon/internal/front/api"
	"jiwon/internal/front/api/applicants"
	"jiwon/internal/front/api/staff"
	"jiwon/internal/hiring/application"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

func (w *world) self(id string) (me stacktest.Self) {
	w.locked(func() { me = stacktest.Self{Company: w.Company, ApplicantID: id}.Showing(w.tokens[id]) })
	return me
}

// correct changes an applicant's answer, and any more fields. One applicant's corrections never
// overlap. A 404 may follow a try that committed, if the link has ended since, and a 409 that they were told of a later stage.
func (w *world) correct(id string, resume bool, fields ...J) {
	secret, me := "answer-"+ident.Short(), w.self(id)
	body := stacktest.With(J{"answers": J{"why": secret}}, fields...)
	if resume {
		body["resume"] = w.upload(application.Resume, "new.pdf", pdf)
	}
	var app applicants.OwnApplication
	acknowledged := w.insistAs(me.Company, me.Route("PATCH"), body, &app, http.StatusNotFound, http.StatusConflict)
	w.locked(func() {
		if w.personal[id] = append(w.personal[id], secret); acknowledged {
			w.answers[id], w.evidence[id] = []string{secret}, append(w.evidence[id], secret)
		} else if w.answers[id] != nil {
			w.answers[id] = append(w.answers[id], secret)
		}
		if app.Token != "" {
			w.tokens[id] = string(app.Token)
		}
	})
}

// withdraw cannot tell a dead link from its own lost answer, so it asks staff. Someone who was told of their hire is erased later.
func (w *world) withdraw(id string) {
	me := w.self(id)
	w.locked(func() { w.erased[id] = true })
	acknowledged := w.insistAs(me.Company, me.Route("DELETE"), nil, nil, http.StatusNotFound)
	var offers api.List[staff.Offer]
	found := w.insist("GET /v1/applicants/"+id+"/offers", nil, &offers, http.StatusNotFound)
	hired := slices.ContainsFunc(offers.Items, func(o staff.Offer) bool { return o.State == application.Accepted })
	w.locked(func() {
		if acknowledged && hired {
			w.waiting = append(w.waiting, id)
		} else if acknowledged || !found {
			w.deleted[id] = true
		}
	})
}

// editStale edits an applicant twice from one view of them.
func (w *world) editStale(id string) {
	var seen struct{ Version int }
	if !w.insist("PATCH /v1/applicants/"+id, J{}, &seen, gone) {
		return
	}
	w.edit(id, J{"tags": []string{ident.Short()}})
	overwrote := w.insist("PATCH /v1/applicants/"+id, J{"version": seen.Version, "tags": []string{"stale"}}, nil, gone, http.StatusConflict)
	w.locked(func() { w.seen.unless(!overwrote, "G11", "a stale edit of %s was taken", id) })
}

func (w *world) checkCorrections(f *findings, s state) {
	for id, possible := range w.answers {
		a := s.live[id]
		f.unless(a == nil || slices.Contains(possible, a.Answers["why"][0]), "G11", "a correction of %s was lost", id)
	}
}
