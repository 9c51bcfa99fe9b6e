package proof

import (
	"math"
	"net/http"
	"slices"

	"jiwon/internal/front/api"
	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/application/history"
	"jiwon/internal/hiring/company/access"
	"jiwon/internal/hiring/messages"
	"jiwon/internal/local/stacktest"
	"jiwon/internal/platform/ident"
)

// addReviewers must come before any disturbance.
func (w *world) addReviewers() {
	w.reviewers = w.NewReviewers(w.posting, "Rae", "Sam", "Tam")
	w.Settle()
}

// review submits a score for the first stage. One reviewer's reviews never overlap, so that the last is known.
func (w *world) review(reviewer int, id string, score int) {
	secret, m := "comment-"+ident.Short(), w.reviewers[reviewer]
	w.locked(func() { w.personal[id] = append(w.personal[id], secret) })
	if w.insistAs(m.Company, "PUT /v1/applicants/"+id+"/reviews/applied", J{"scores": J{"overall": score}, "comment": secret}, nil,
		http.StatusNotFound, http.StatusForbidden, http.StatusConflict) { // they are gone, another's, or past the stage
		w.locked(func() { w.scores[[2]string{id, m.MemberID}], w.evidence[id] = score, append(w.evidence[id], secret) })
	}
}

func (w *world) assign(perApplicant int) {
	w.onMatches(
		"POST /v1/assignments",
		J{"stage": "applied"},
		J{"stage": "applied", "reviewers": stacktest.IDs(w.reviewers...), "per_applicant": perApplicant},
	)
}

func (w *world) addFile(id string, kind application.FileKind) (slot string) {
	secret := "file-" + ident.Short()
	var added api.Created
	if w.insist("POST /v1/applicants/"+id+"/files", J{"upload": w.upload(kind, secret+".pdf", pdf)}, &added, http.StatusNotFound) {
		w.locked(func() { w.personal[id] = append(w.personal[id], secret) })
	}
	return added.ID
}

// checkReviews compares scores with what reviewers were told, and assignments with the mails about them.
func (w *world) checkReviews(f *findings, s state) {
	for _, item := range w.Find("score_stage", "applied") {
		var sum, count float64
		for _, m := range w.reviewers {
			if score, given := w.scores[[2]string{item.ID, m.MemberID}]; given {
				sum, count = sum+float64(score), count+1
			}
		}
		f.unless(
			item.Reviews == int(count) && (count == 0 && item.Score == nil || item.Score != nil && math.Abs(*item.Score-sum/count) < 1e-9),
			"G10",
			"the score of %s is wrong",
			item.ID,
		)
	}
	mailed, given := 0, 0
	for _, row := range s.rows {
		if row.Kind == messages.Assigned.Name {
			args, err := messages.Assigned.Args(row)
			w.Must(err)
			mailed += args.Count
		}
	}
	for _, a := range s.live {
		assignments := slices.DeleteFunc(
			slices.Clone(a.Reviews["applied"].Assignments),
			func(s application.Assignment) bool { return !s.Assigned || s.Booked },
		) // an interviewer hears otherwise
		f.unless(len(assignments) <= 2, "G6", "%s has %d reviewers", a.ID, len(assignments))
		given += len(assignments)
	}
	f.unless(mailed == given || mailed > given && len(w.deleted) > 0, "G4", "reviewers were told of %d of %d", mailed, given)
}

// checkStrangers asks for applicants as another company, and as a reviewer of other postings. The
// posting's own reviewers may know a score only once they have given theirs, or the applicant has gone on.
func (w *world) checkStrangers(f *findings, s state) {
	if len(w.reviewers) == 0 {
		return
	}
	for guarantee, who := range map[string]stacktest.Company{
		"G9": w.NewCompany("Other"), "G12": w.NewMember("Out"+ident.Short(), access.Reviewer).Company,
	} {
		f.unless(len(who.Find()) == 0, guarantee, "a stranger's list has applicants")
		for id := range s.live {
			status, _ := who.Client.Do(w.T.Context(), "POST /v1/applicants/"+id+"/notes", J{"text": "A"}, nil)
			f.unless(status == http.StatusNotFound, guarantee, "a stranger's note on %s was answered with %d", id, status)
		}
	}
	for _, m := range w.reviewers {
		for _, item := range m.Find("score_stage", "applied") {
			_, given := w.scores[[2]string{item.ID, m.MemberID}]
			f.unless(given || item.Stage != "applied" || item.Score == nil, "G12", "a reviewer knows the score of %s before giving one", item.ID)
		}
	}
	w.Settle()
}

// checkHistories follows each applicant's moves from the first stage to the present one.
func (w *world) checkHistories(f *findings, s state) {
	for id, a := range s.live {
		if a.Version == 1 || a.PoolOnly() { // whose history is erased
			continue
		}
		stage := "applied"
		for _, change := range w.History(id) {
			if change.Type == history.Moved {
				f.unless(change.From == stage && (change.By != "" || change.ByApplicant), "G1", "the history of %s lacks a move", id)
				stage = change.To
			}
		}
		f.unless(stage == a.Stage, "G1", "the history of %s ends in %s", id, stage)
	}
}
