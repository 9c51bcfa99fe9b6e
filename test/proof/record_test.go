package proof

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"jiwon/internal/hiring/application"
	"jiwon/internal/hiring/privacy"
	"jiwon/internal/hiring/reports"
	"jiwon/internal/hiring/reports/overview"
	"jiwon/internal/local"
)

// checkEvidence looks for every answer and review that was ever acknowledged, among the items of its applicant.
func (w *world) checkEvidence(f *findings, s state) {
	for id, texts := range w.evidence {
		if a := s.live[id]; a == nil || a.PoolOnly() {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(s.items), func(item local.Item) bool { return !strings.Contains(item.Text("pk"), id) })
		for _, text := range texts {
			kept := slices.ContainsFunc(own, func(item local.Item) bool { return strings.Contains(item.Text("doc"), strconv.Quote(text)) })
			f.unless(kept, "G15", "%s of %s is no longer on record", text, id)
		}
	}
}

// checkReport counts everyone but those whom staff deleted unasked. Of a race between the two, either may have won.
func (w *world) checkReport(f *findings, s state) {
	least, most := len(s.live), len(s.live)
	for id := range w.told {
		if s.live[id] == nil && !w.removed[id] {
			least++
		}
		if s.live[id] == nil && (!w.removed[id] || w.erased[id]) {
			most++
		}
	}
	var funnel reports.Funnel
	var company overview.Report
	w.Do("GET /v1/postings/"+w.posting+"/funnel", nil, &funnel)
	w.Do("GET /v1/report", nil, &company)
	for _, total := range []int{funnel.Total + len(w.copies), company.Total.Applied - w.elsewhere} {
		f.unless(least <= total && total <= most, "G16", "a report counts %d, not %d to %d", total, least, most)
	}
}

// recordFlows are those that keep what a decision rested on.
var recordFlows = map[string]flow{
	"withdraw from an interview, and delete another": func(w *world) func() {
		ids := []string{w.apply(0, false), w.apply(1, false)}
		w.addSlots()
		for _, id := range ids {
			w.Do("PUT /v1/applicants/"+id+"/booking", J{"slot_id": w.slots[0]}, nil)
		}
		return func() {
			me := w.self(ids[0])
			w.insistAs(me.Company, me.Route("POST")+"/withdrawal", J{"comment": "Took another"}, nil)
			w.delete(ids[1])
			w.sweepAfter(time.Hour)
			w.has(1, "applicant", "Took another")
			w.has(1, "effect", kind(privacy.WithdrawalMail.Spec))
			w.has(0, application.CancellationType.Name, "")
		}
	},
	"reopen a review, share a file and choose a duplicate": func(w *world) func() {
		id, duplicate := w.apply(0, false), w.apply(0, false)
		w.addReviewers()
		w.review(0, id, 2)
		file := w.addFile(id, application.Attachment)
		w.edit(id, J{"stage": "offer"})
		w.edit(duplicate, J{"stage": "rejected"})
		return func() {
			at := "/v1/applicants/" + id
			w.insist("PUT "+at+"/reviews/applied/"+w.reviewers[0].MemberID+"/reopened", nil, nil)
			w.review(0, id, 4)
			w.insist("PATCH "+at+"/files/"+file, J{"audience": "team"}, nil)
			w.insist("PUT "+at+"/stands", nil, nil)
			w.has(1, "review", `"changed":true`)
			w.has(0, "applicant", `"private"`)
			w.has(1, "applicant", string(application.Superseded))
		}
	},
}
