package proof

import (
	"net/http"
	"slices"
	"time"

	"jiwon/internal/hiring/pipeline/job"
	"jiwon/internal/hiring/privacy/erasure"
	"jiwon/internal/local/stacktest"
)

func (w *world) hold(id string, d time.Duration) {
	w.insist("PUT /v1/applicants/"+id+"/hold", J{"reason": "A dispute", "until": w.Now().Add(d)}, nil, http.StatusNotFound)
}

// resistDeletion holds someone whom no other caller knows of, tries to delete them, and ends the hold.
func (w *world) resistDeletion(id string) {
	w.hold(id, time.Hour)
	deleted := w.insist("DELETE /v1/applicants/"+id, nil, nil, http.StatusConflict)
	w.locked(func() { w.seen.unless(!deleted, "G8", "%s was deleted while on hold", id) })
	w.insist("DELETE /v1/applicants/"+id+"/hold", nil, nil)
}

// sweepAfter lets time pass under the disturbance.
func (w *world) sweepAfter(d time.Duration) {
	w.Settle()
	w.Advance(d)
	_ = w.Sweep(w.T.Context(), "") // it may be the call that fails
}

// checkErasures holds the records against who is gone.
func (w *world) checkErasures(f *findings, s state) {
	records, people := stacktest.Values[erasure.Record](w.Stack, s.items, erasure.Type.Name), 0
	for _, r := range records {
		people += r.People
	}
	running := slices.ContainsFunc(records, func(r *erasure.Record) bool { return r.State != job.Done })
	f.unless(
		!running && people == len(w.deleted),
		"G8",
		"the records count %d of %d erased, and running is %v",
		people,
		len(w.deleted),
		running,
	)
}
